/* The functions are declared in ruby/declarations/, which is generated from their definitions. */
#ifndef RUBY_RUBY_H
#define RUBY_RUBY_H 1
#define RUBY_INTERN_H 1

#ifndef PYROPE_BUILDING_CAPI
#pragma GCC system_header
#endif

#include "ruby/defines.h"
#include "ruby/pyrope/types.h"
#include "ruby/pyrope/waiting.h"

#include "ruby/declarations/ruby.h"
#include "ruby/st.h"

#include "ruby/pyrope/values.h"

#include "ruby/pyrope/calls.h"
#include "ruby/pyrope/characters.h"
#include "ruby/pyrope/collections.h"
#include "ruby/pyrope/data.h"
#include "ruby/pyrope/events.h"
#include "ruby/pyrope/memory.h"
#include "ruby/pyrope/numbers.h"
#include "ruby/pyrope/strings.h"

#include "ruby/pyrope/macro_names.h"

#endif
