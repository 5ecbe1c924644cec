/* Choosing the slots of a class's instances. */
#include "native/native.h"
#include "pyrope.h"

#define SLOT_LIMIT (FIRST_IRREGULAR_SHAPE - 1)

void class_declare_slot(Module *klass, Symbol name) {
  if (!klass->declared_slots) store_reference(klass, (VALUE *)&klass->declared_slots, (VALUE)array_new(4));
  array_push(klass->declared_slots, name);
}

/* Nil if it declares none. */
PRIMITIVE(reads) VALUE class_declared_slots(Module *klass) { return (VALUE)klass->declared_slots ?: NIL; }

/* Their names in order, and the bits of the raw ones; nil until its layout is fixed. */
PRIMITIVE(allocates) VALUE class_layout(Module *klass) {
  if (!klass->slots) return NIL;
  Array *names = array_new(klass->slots->size);
  HASH_EACH(klass->slots, entry) array_push(names, entry->key);
  return (VALUE)array_from((VALUE[]){(VALUE)names, box_fixnum(klass->raw_slots)}, 2);
}

static void add_declared(const Module *klass, Hash *names) {
  if (klass->superclass != NIL) add_declared((Module *)klass->superclass, names);
  for (long index = 0; klass->declared_slots && index < klass->declared_slots->length; index++)
    table_set(names, array_get(klass->declared_slots, index), TRUE_VALUE);
}

static void add_assigned_by(const Method *method, Hash *names) {
  if (method->callable.code) code_collect_ivars(method->callable.code, names);
  if (method->kind == METHOD_WRITER) table_set(names, method->data, TRUE_VALUE);
}

/* Superclasses first, as `initialize` usually calls `super` first. Object's methods would widen every class. */
static void add_assigned(const Module *klass, Hash *names, bool by_initialize) {
  if ((VALUE)klass == NIL || klass->id == CLASS_Object) return;
  add_assigned((Module *)klass->superclass, names, by_initialize);
  for (long index = klass->chain->length; index-- > 0;) {
    HASH_EACH(((Module *)array_get(klass->chain, index))->methods, entry) {
      if ((entry->key == SYMBOL("initialize")) == by_initialize) add_assigned_by((Method *)entry->value, names);
    }
  }
}

void class_lay_out(Module *klass) {
  if (klass->slots) return;
  Hash *names = table_new(), *slots = table_new();
  const PredictedClass *predicted = native_class_with_id(klass->id);
  if (klass->instance_type == TYPE_OBJECT || klass->instance_type == TYPE_FOREIGN) {
    add_declared(klass, names);
    for (uint32_t slot = 0; predicted && slot < predicted->slot_count; slot++)
      table_set(names, predicted->slots[slot], TRUE_VALUE);
    if (!predicted) {
      add_assigned(klass, names, true);
      add_assigned(klass, names, false);
    }
  }
  HASH_EACH(names, entry) {
    if (slots->size < SLOT_LIMIT) table_set(slots, entry->key, box_fixnum(slots->size));
  }
  klass->capacity = slots->size;
  if (predicted && slots->size == predicted->slot_count) klass->raw_slots = predicted->raw_slots;
  store_reference(klass, (VALUE *)&klass->slots, (VALUE)slots);
}
