/* Entries in C for the usual calls of a few core methods. Any other call goes on to the method's Ruby. */
#include "collection/array_edit.h"
#include "collection/array_edit.h"
#include "object/plain_methods.h"
#include "object/proc.h"
#include "pyrope.h"
#include "vm/shortcut.h"

static SHORTCUT(kind_test) { return LIKELY(arguments == 1 && is_module(argv[0])) ? box_bool(is_kind_of(self, (Module *)argv[0])) : RUN_RUBY(); }
static SHORTCUT(class_test) { return LIKELY(arguments == 1 && is_module(argv[0])) ? box_bool(class_of(self) == (Module *)argv[0]) : RUN_RUBY(); }
static SHORTCUT(case_test) { return LIKELY(arguments == 1) ? box_bool(is_kind_of(argv[0], (Module *)self)) : RUN_RUBY(); }
static SHORTCUT(own_class) { return LIKELY(arguments == 0) ? (VALUE)class_of(self) : RUN_RUBY(); }

static bool is_plain_matcher(VALUE matcher) {
  const Method *test = is_module(matcher) ? method_lookup_for(matcher, SYMBOL("===")) : NULL;
  return test && test->callable.entry == case_test;
}

static SHORTCUT(rescue_test) { return LIKELY(is_plain_matcher(argv[0])) ? box_bool(is_kind_of(argv[1], (Module *)argv[0])) : RUN_RUBY(); }

static SHORTCUT(destructuring) {
  if (is_array(argv[0])) return argv[0];
  return lacks_method(argv[0], SYMBOL("to_ary")) ? (VALUE)array_from(argv, 1) : RUN_RUBY();
}

static SHORTCUT(duplicate) {
  if (UNLIKELY(arguments != 0 || !is_heap(self) || (header_of(self)->flags & FLAG_EXTRAS) || !has_plain(self, PLAIN_COPYING))) return RUN_RUBY();
  const Module *klass = dispatch_class(self);
  if (klass->id == CLASS_Array) return (VALUE)array_share((Array *)self, 0, array_length((Array *)self));
  if (klass->id == CLASS_Hash && ((Hash *)self)->fallback == NIL) return (VALUE)hash_copy((Hash *)self);
  if (klass->instance_type != TYPE_OBJECT || klass->kind != MODULE_CLASS || header_of(self)->type != TYPE_OBJECT) return RUN_RUBY();
  VALUE copy = (VALUE)instance_new(klass);
  ivars_copy(copy, self);
  return copy;
}

static SHORTCUT(array_store) {
  VALUE stored;
  if (arguments == 2 && is_fixnum(argv[0]) && array_try_store((Array *)self, unbox_fixnum(argv[0]), argv[1], &stored)) return stored;
  if (arguments != 3 || !is_fixnum(argv[0]) || !is_fixnum(argv[1]) || !is_array(argv[2])) return RUN_RUBY();
  stored = argv[2];
  return array_try_overwrite_with((Array *)self, unbox_fixnum(argv[0]), unbox_fixnum(argv[1]), (Array *)stored) ? stored : RUN_RUBY();
}

static SHORTCUT(run_in_instance) {
  return call_proc(METHOD_FRAME(caller, callee), proc_rebind((Proc *)block, self, true), arguments, argv, NIL);
}

static SHORTCUT(instance_exec) {
  return LIKELY(block != NIL && !needs_attention()) ? run_in_instance(caller, callee, self, arguments, argv, block) : RUN_RUBY();
}

static SHORTCUT(instance_eval) {
  return LIKELY(arguments == 0 && block != NIL && !needs_attention()) ? run_in_instance(caller, callee, self, 1, &self, block) : RUN_RUBY();
}

static SHORTCUT(response_test) {
  VALUE name = LIKELY(arguments == 1 || arguments == 2) ? plain_name(argv[0]) : NIL;
  if (LIKELY(name != NIL && !(symbol_entry(name)->flags & SYMBOL_REFINED))) {
    VALUE answer = method_availability(self, name, arguments == 2 && is_truthy(argv[1]));
    if (LIKELY(answer != NIL)) return answer;
  }
  return RUN_RUBY();
}

static SHORTCUT(method_object_call) {
  static SlotCache entry_slot, receiver_slot;
  VALUE method = ivar_get_cached(self, SYMBOL("@%entry"), &entry_slot);
  if (UNLIKELY(!has_type(method, TYPE_METHOD) || needs_attention())) return RUN_RUBY();
  VALUE receiver = ivar_get_cached(self, SYMBOL("@%receiver"), &receiver_slot);
  return call_entry(METHOD_FRAME(caller, callee), (Method *)method, receiver, arguments, argv, block);
}

static const struct {
  const char *name;
  Entry entry;
} shortcuts[] = {
  {"is_a?", kind_test}, {"instance_of?", class_test}, {"===", case_test}, {"class", own_class}, {"dup", duplicate},
  {"respond_to?", response_test}, {"call", method_object_call}, {"rescues?", rescue_test}, {"destructure", destructuring},
  {"instance_exec", instance_exec}, {"instance_eval", instance_eval}, {"raise", raise_shortcut}, {"%raise", raise_shortcut},
  {"[]=", array_store},
};

/* Gives the module's own method of this name its Entry from the table above. Call it before making aliases. */
PRIMITIVE(writes) void shortcut_install(Module *module, Symbol name) {
  for (size_t index = 0; index < sizeof shortcuts / sizeof *shortcuts; index++) {
    if (symbol_from_c(shortcuts[index].name) == name) method_install_entry((Method *)table_get(module->methods, name), shortcuts[index].entry);
  }
}
