#define OUT_OF_LINE(name) extern typeof(name) name##_out_of_line __attribute__((alias(#name)));
#include "native/compact.h"
