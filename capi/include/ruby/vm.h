/* Its names are all in ruby.h. */
#include "ruby/ruby.h"
