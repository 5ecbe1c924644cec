/* Records: instances of Struct and Data, whose members are their class's declared slots. */
#pragma once

#include "collection/queries.h"
#include "object/ivar.h"
#include "object/symbol.h"

/* Struct and Data cannot be allocated, but the classes that they make can. */
PRIMITIVE(writes) static inline void class_allow_records(Module *klass) { klass->instance_type = TYPE_OBJECT; }

/* Struct or Data, for a record; otherwise NULL. */
static inline Module *record_base(VALUE value) {
  for (VALUE klass = (VALUE)dispatch_class(value); klass != NIL; klass = ((Module *)klass)->superclass) {
    if (ivar_get(klass, SYMBOL("@%makes_records")) == TRUE_VALUE) return (Module *)klass;
  }
  return NULL;
}

/* How many members it has. */
PRIMITIVE(reads) static inline long record_size(VALUE record) {
  for (VALUE klass = (VALUE)dispatch_class(record); klass != NIL; klass = ((Module *)klass)->superclass) {
    const Array *slots = ((Module *)klass)->declared_slots;
    if (slots) return slots->length;
  }
  return 0;
}

/* Whether no member can lead back to the record. */
PRIMITIVE(reads) static inline bool record_is_flat(Object *record) {
  for (long slot = record_size((VALUE)record); slot-- > 0;) {
    if (!is_leaf(slot_content(record, slot))) return false;
  }
  return true;
}

/* Whether each member has been assigned. */
PRIMITIVE(reads) static inline bool record_is_complete(Object *record) {
  for (long slot = record_size((VALUE)record); slot-- > 0;) {
    if (slot_content(record, slot) == UNDEFINED) return false;
  }
  return true;
}
