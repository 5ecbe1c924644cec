/* Which of the core's commonest methods a class has left as they are.
 *
 * A call such as `is_a?` meets many classes at one site, and would keep missing its cache. A bit in the receiver's class
 * answers for all of them. The bits are learned on demand, and forgotten when the class gets a new `dispatch_key`.
 */
#pragma once

#include "object/module.h"

typedef enum PlainMethod {
  PLAIN_NIL_TEST,
  PLAIN_NOT,
  PLAIN_EQUAL, /* `==` compares by identity */
  PLAIN_UNEQUAL,
  PLAIN_CASE_EQUAL, /* Module's for a module, and otherwise the one that calls `==` */
  PLAIN_IDENTITY_TEST,
  PLAIN_IS_A,
  PLAIN_KIND_OF,
  PLAIN_INSTANCE_OF,
  PLAIN_CLASS,
  PLAIN_RESPOND_TO,
  PLAIN_FROZEN_TEST,
  PLAIN_INTEGER_EQUAL,
  PLAIN_INTEGER_CASE_EQUAL,
  PLAIN_STRING_EQUAL,
  PLAIN_STRING_CASE_EQUAL,
  PLAIN_STRING_TO_S,
  PLAIN_ARRAY_FIRST,
  PLAIN_ARRAY_LAST,
  PLAIN_ARRAY_PUSH,
  PLAIN_SYMBOL_TO_PROC,
  /* These say that the class has no method of that kind but the core's. */
  PLAIN_RESPOND_TO_MISSING,
  PLAIN_HOOKS, /* all three by which it could claim a method that it lacks */
  PLAIN_WITHOUT_TO_STR,
  PLAIN_COPYING, /* `dup` calls only Array's or Hash's own hooks, or else Object's, which do nothing */
} PlainMethod;

bool learn_plain_method(Module *klass, PlainMethod which);

static ALWAYS_INLINE bool has_plain(VALUE value, PlainMethod which) {
  Module *klass = dispatch_class(value);
  return LIKELY(klass->plain_methods >> which & 1) || (!(klass->learned_methods >> which & 1) && learn_plain_method(klass, which));
}
