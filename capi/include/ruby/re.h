/* Regexps. Their functions are in ruby.h, and the engine's own structures are not shown. */
#ifndef RUBY_RE_H
#define RUBY_RE_H 1

#include "ruby/encoding.h"

#endif
