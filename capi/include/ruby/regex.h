#include "ruby/re.h"
