/* Of Onigmo there are only the encodings. */
#include "ruby/encoding.h"
