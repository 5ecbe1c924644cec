#include "object/plain_methods.h"

#include "object/originals.h"
#include "pyrope.h"

/* Each is plain if a call reaches the code that the core gave to the `model` class, or with none to `usual_model`. */
static const struct {
  const char *name;
  uint32_t model;
} methods[] = {
  [PLAIN_NIL_TEST] = {"nil?", CLASS_None},
  [PLAIN_NOT] = {"!", CLASS_None},
  [PLAIN_EQUAL] = {"==", CLASS_None},
  [PLAIN_UNEQUAL] = {"!=", CLASS_None},
  [PLAIN_CASE_EQUAL] = {"===", CLASS_None},
  [PLAIN_IDENTITY_TEST] = {"equal?", CLASS_None},
  [PLAIN_IS_A] = {"is_a?", CLASS_None},
  [PLAIN_KIND_OF] = {"kind_of?", CLASS_None},
  [PLAIN_INSTANCE_OF] = {"instance_of?", CLASS_None},
  [PLAIN_CLASS] = {"class", CLASS_None},
  [PLAIN_RESPOND_TO] = {"respond_to?", CLASS_None},
  [PLAIN_FROZEN_TEST] = {"frozen?", CLASS_None},
  [PLAIN_INTEGER_EQUAL] = {"==", CLASS_Integer},
  [PLAIN_INTEGER_CASE_EQUAL] = {"===", CLASS_Integer},
  [PLAIN_STRING_EQUAL] = {"==", CLASS_String},
  [PLAIN_STRING_CASE_EQUAL] = {"===", CLASS_String},
  [PLAIN_STRING_TO_S] = {"to_s", CLASS_String},
  [PLAIN_ARRAY_FIRST] = {"first", CLASS_Array},
  [PLAIN_ARRAY_LAST] = {"last", CLASS_Array},
  [PLAIN_ARRAY_PUSH] = {"push", CLASS_Array},
  [PLAIN_SYMBOL_TO_PROC] = {"to_proc", CLASS_Symbol},
};

/* These few have methods of their own that mean what Object's do. */
static uint32_t usual_model(const Module *klass) {
  uint32_t id = klass->id;
  if (id == CLASS_NilClass || id == CLASS_TrueClass || id == CLASS_FalseClass || id == CLASS_Symbol) return id;
  return klass->instance_type == TYPE_MODULE ? CLASS_Module : CLASS_Object;
}

static bool is_like_model(Module *klass, Symbol name, uint32_t model) {
  const Method *method = method_lookup(klass, name);
  if (!method || !method->is_core || (symbol_entry(name)->flags & SYMBOL_REFINED)) return false;
  const Method *original = method_lookup_original(class_table[model], name);
  return original && original->callable.code == method->callable.code && original->visibility == method->visibility;
}

static bool is_untouched(Module *klass, Symbol name) {
  const Method *method = method_lookup(klass, name);
  return !method || method->is_core;
}

static bool is_plain(Module *klass, PlainMethod which) {
  switch (which) {
  case PLAIN_RESPOND_TO_MISSING:
    return is_untouched(klass, SYMBOL("respond_to_missing?"));
  case PLAIN_HOOKS:
    return is_untouched(klass, SYMBOL("respond_to?")) && is_untouched(klass, SYMBOL("method_missing")) && is_plain(klass, PLAIN_RESPOND_TO_MISSING);
  case PLAIN_WITHOUT_TO_STR:
    return !method_lookup(klass, SYMBOL("to_str")) && is_plain(klass, PLAIN_HOOKS);
  case PLAIN_COPYING:
    return is_like_model(klass, SYMBOL("initialize_dup"), CLASS_Object) &&
           is_like_model(klass, SYMBOL("initialize_copy"), klass->id == CLASS_Array || klass->id == CLASS_Hash ? klass->id : CLASS_Object);
  default:
    return is_like_model(klass, symbol_from_c(methods[which].name), methods[which].model ?: usual_model(klass));
  }
}

bool learn_plain_method(Module *klass, PlainMethod which) {
  bool answer = is_plain(klass, which);
  klass->learned_methods |= 1U << which;
  klass->plain_methods |= (uint32_t)answer << which;
  return answer;
}
