/* StringScanner's usual searches, each in one step, since a lexer makes several for every token. */
#include "pyrope.h"
#include "regexp/program.h"
#include "string/shortcuts.h"
#include "vm/shortcut.h"

/* The first slots of a StringScanner, as lib/strscan.rb declares them. */
enum { SUBJECT, POSITION, PREVIOUS, OFFSETS, REGEXP, BASE, SPARE_OFFSETS, LAST_REGEXP };

static inline void store(Object *scanner, long slot, VALUE value) { store_reference(scanner, &scanner->slots[slot], value); }

static inline VALUE match_regexp(Object *scanner, VALUE regexp, long anchoring) {
  static SlotCache cache;
  VALUE *slots = scanner->slots, programs = ivar_get_cached(regexp, SYMBOL("@%programs"), &cache);
  VALUE offsets = regexp_search_into(programs, (String *)slots[SUBJECT], unbox_fixnum(slots[POSITION]),
                                     anchoring | unbox_fixnum(slots[BASE]), (Array *)slots[SPARE_OFFSETS]);
  if (UNLIKELY(offsets == UNANSWERED)) return offsets;
  store(scanner, REGEXP, regexp);
  store(scanner, LAST_REGEXP, offsets == NIL ? NIL : regexp);
  return offsets;
}

static inline VALUE match_text(Object *scanner, String *text) {
  String *subject = (String *)scanner->slots[SUBJECT];
  long start = unbox_fixnum(scanner->slots[POSITION]);
  if (start > subject->length || !string_is_compatible(subject, text)) return UNANSWERED;
  scanner->slots[REGEXP] = NIL;
  if (!string_has_bytes_at(subject, start, text)) return NIL;
  Array *offsets = (Array *)scanner->slots[SPARE_OFFSETS];
  array_truncate(offsets, 0);
  array_push(offsets, box_fixnum(start));
  array_push(offsets, box_fixnum(start + text->length));
  return (VALUE)offsets;
}

static ALWAYS_INLINE bool try_match(Object *scanner, VALUE pattern, long anchoring, bool advances, VALUE *result) {
  VALUE *slots = scanner->slots, offsets = UNANSWERED;
  if (UNLIKELY(slots[LAST_REGEXP] == UNDEFINED)) return false;
  if (has_type(pattern, TYPE_OBJECT)) offsets = match_regexp(scanner, pattern, anchoring);
  else if (is_string(pattern) && anchoring == SEARCH_ANCHORED) offsets = match_text(scanner, (String *)pattern);
  if (UNLIKELY(offsets == UNANSWERED)) return false;
  store(scanner, OFFSETS, *result = offsets);
  if (offsets == NIL) return true;
  VALUE stop = array_get((Array *)offsets, 1);
  *result = box_fixnum(unbox_fixnum(stop) - unbox_fixnum(slots[POSITION]));
  slots[PREVIOUS] = slots[POSITION];
  if (advances) slots[POSITION] = stop;
  return true;
}

/* The count of bytes from the position to the end of the match, or nil. It fails, and changes nothing, where Ruby has
 * more to do. */
PRIMITIVE(writes, partial, touches = everything, result = long, result = nil)
bool scanner_try_match(Object *scanner, VALUE pattern, long anchoring, bool advances, VALUE *result) {
  return try_match(scanner, pattern, anchoring, advances, result);
}

#define ANCHORED_SEARCH(name, advances, gives_text) \
  static SHORTCUT(name) { \
    Object *scanner = (Object *)self; \
    VALUE length; \
    if (UNLIKELY(arguments != 1 || !try_match(scanner, argv[0], SEARCH_ANCHORED, advances, &length))) return RUN_RUBY(); \
    if (!gives_text || length == NIL) return length; \
    return string_bytes_at((String *)scanner->slots[SUBJECT], unbox_fixnum(scanner->slots[PREVIOUS]), unbox_fixnum(length)); \
  }

ANCHORED_SEARCH(scan, true, true)
ANCHORED_SEARCH(skip, true, false)
ANCHORED_SEARCH(check, false, true)
ANCHORED_SEARCH(is_match, false, false)

PRIMITIVE(writes) void scanner_install_shortcuts(Module *klass) {
  method_install_entry((Method *)table_get(klass->methods, SYMBOL("scan")), scan);
  method_install_entry((Method *)table_get(klass->methods, SYMBOL("skip")), skip);
  method_install_entry((Method *)table_get(klass->methods, SYMBOL("check")), check);
  method_install_entry((Method *)table_get(klass->methods, SYMBOL("match?")), is_match);
}
