#include "collection/queries.h"

#include "collection/hash.h"
#include "object/symbol.h"

#define ANSWER_COUNT 64

typedef struct Answer {
  uint64_t key;
  Symbol name;
  bool is_core;
} Answer;

static Answer answers[ANSWER_COUNT];

bool has_core_method(VALUE value, Symbol name) {
  uint64_t key = dispatch_key(value);
  Answer *answer = &answers[(key + (name >> 8) * 7) % ANSWER_COUNT];
  if (LIKELY(answer->key == key && answer->name == name)) return answer->is_core;
  const Method *method = method_lookup(dispatch_class(value), name);
  bool is_core = method && method->name == name && method->kind == METHOD_RUBY && code_is_core(method->callable.code) &&
                 (method->visibility == VISIBILITY_PUBLIC || name == SYMBOL("initialize"));
  *answer = (Answer){key, name, is_core};
  return is_core;
}

bool has_open_arity(VALUE block) {
  Code *code = block == NIL ? NULL : ((Proc *)block)->callable.code;
  return code && (code_linked(code)->signature.optional || code_linked(code)->signature.rest);
}

void mark_as_same_method(Module *module, Symbol second, Symbol first) {
  Method *method = (Method *)table_get(module->methods, second);
  store_reference(method, &method->data, (VALUE)((Method *)table_get(module->methods, first))->callable.code);
}
