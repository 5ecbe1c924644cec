/* Regexps. Their functions are in ruby.h, and the engine's own structures are not shown. */
#ifndef RUBY_RE_H
#define RUBY_RE_H 1

#include "ruby/encoding.h"

#define ONIG_OPTION_NONE 0U
#define ONIG_OPTION_IGNORECASE 1U
#define ONIG_OPTION_EXTEND 2U
#define ONIG_OPTION_MULTILINE 4U

#endif
