/* Chilled strings: literals in a file with no `frozen_string_literal` comment, and results of `Symbol#to_s`.
 *
 * One is mutable, but `+string` copies it as if it were frozen. Its first change makes it an ordinary String, with a
 * warning if deprecation warnings are on. The flag is tested together with FLAG_FROZEN, so other objects pay nothing.
 */
#pragma once

#include "string/string.h"

extern bool is_chilled_warning_on;

PRIMITIVE(writes) void set_chilled_warning(bool is_on);

/* Gaining a singleton class counts as a change. */
PRIMITIVE(reads, touches = everything) static inline bool string_is_chilled(String *string) {
  return (string->header.flags & FLAG_CHILLED) && string->header.class_id == CLASS_String;
}

/* These two are for a String that was just made. */
PRIMITIVE(writes) static inline void string_chill(String *string) { string->header.flags |= FLAG_CHILLED; }
PRIMITIVE(writes) static inline void string_chill_like(String *string, String *original) {
  if (string_is_chilled(original)) string->header.flags |= original->header.flags & (FLAG_CHILLED | FLAG_FROM_SYMBOL);
}

/* Prepares a heap object for a change. False if that takes `check_frozen`, to raise or to warn. */
static inline bool try_allow_change(Header *header) {
  if (LIKELY(!(header->flags & (FLAG_FROZEN | FLAG_CHILLED)))) return true;
  if ((header->flags & FLAG_FROZEN) || is_chilled_warning_on) return false;
  header->flags &= ~FLAG_CHILLED;
  return true;
}

/* The rest of `check_frozen`, where `try_allow_change` fails. */
VALUE check_frozen_slowly(Frame *frame, VALUE value) COLD;

/* A chilled copy of a Symbol's name. */
PRIMITIVE(allocates) String *string_from_symbol_name(String *name);
