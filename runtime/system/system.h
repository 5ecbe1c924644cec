/* What the system-call primitives share. Each returns a negated errno on failure, and Ruby raises. */
#pragma once

#include <alloca.h>
#include <errno.h>
#include <limits.h>

#include "collection/array.h"
#include "string/bytes.h"

static inline long checked(long result) { return result < 0 ? -errno : result; }

static inline VALUE last_error(void) { return box_fixnum(-errno); }

static inline VALUE binary_string(const char *text) { return (VALUE)string_from_c(text, ENCODING_BINARY); }

#define ARRAY_OF(...) \
  ({ \
    const VALUE items_[] = {__VA_ARGS__}; \
    (VALUE)array_from(items_, sizeof items_ / sizeof(VALUE)); \
  })
