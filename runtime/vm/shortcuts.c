/* Entries in C for the usual calls of a few core methods. Any other call goes on to the method's Ruby. */
#include "pyrope.h"
#include "vm/shortcut.h"

#define SHORTCUT(name) static VALUE name(Frame *caller, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block)
#define RUN_RUBY() callee->code->entry(caller, callee, self, arguments, argv, block)

SHORTCUT(kind_test) { return LIKELY(arguments == 1 && is_module(argv[0])) ? box_bool(is_kind_of(self, (Module *)argv[0])) : RUN_RUBY(); }
SHORTCUT(class_test) { return LIKELY(arguments == 1 && is_module(argv[0])) ? box_bool(class_of(self) == (Module *)argv[0]) : RUN_RUBY(); }
SHORTCUT(case_test) { return LIKELY(arguments == 1) ? box_bool(is_kind_of(argv[0], (Module *)self)) : RUN_RUBY(); }
SHORTCUT(own_class) { return LIKELY(arguments == 0) ? (VALUE)class_of(self) : RUN_RUBY(); }

SHORTCUT(response_test) {
  if (LIKELY((arguments == 1 || arguments == 2) && is_symbol(argv[0]) && !(symbol_entry(argv[0])->flags & SYMBOL_REFINED))) {
    VALUE answer = method_availability(self, argv[0], arguments == 2 && is_truthy(argv[1]));
    if (LIKELY(answer != NIL)) return answer;
  }
  return RUN_RUBY();
}

SHORTCUT(method_object_call) {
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
  {"is_a?", kind_test}, {"instance_of?", class_test}, {"===", case_test}, {"class", own_class},
  {"respond_to?", response_test}, {"call", method_object_call},
};

/* Gives the module's own method of this name its Entry from the table above. Call it before making aliases. */
PRIMITIVE(writes) void shortcut_install(Module *module, Symbol name) {
  for (size_t index = 0; index < sizeof shortcuts / sizeof *shortcuts; index++) {
    if (symbol_from_c(shortcuts[index].name) == name) method_install_entry((Method *)table_get(module->methods, name), shortcuts[index].entry);
  }
}
