#include "string/chilled.h"

#include "pyrope.h"
#include "string/bytes.h"

bool is_chilled_warning_on;

void set_chilled_warning(bool is_on) { is_chilled_warning_on = is_on; }

VALUE check_frozen_slowly(Frame *frame, VALUE value) {
  if (is_frozen(value)) return raise_frozen(frame, value);
  Header *header = header_of(value);
  header->flags &= ~FLAG_CHILLED;
  VALUE is_from_symbol = box_bool(header->flags & FLAG_FROM_SYMBOL);
  if (CALL_RUNTIME(frame, "chilled_string_warning", value, is_from_symbol) == UNWIND) return UNWIND;
  /* `Warning.warn` can do anything. */
  return is_frozen(value) ? raise_frozen(frame, value) : NIL;
}

String *string_from_symbol_name(String *name) {
  String *string = string_copy(name);
  string->header.flags |= FLAG_CHILLED | FLAG_FROM_SYMBOL;
  return string;
}
