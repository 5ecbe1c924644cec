/* `def`, `class`, `module` and the core's `alias`. */
#include "native/native.h"
#include "object/originals.h"
#include "pyrope.h"
#include "vm/tracing.h"

Module *lexical_definee(Frame *frame, Lexical *lexical) {
  return lexical->is_instance_eval ? singleton_class(frame, lexical->module) : (Module *)lexical->module;
}

static bool is_always_private(Symbol name) {
  return name == SYMBOL("initialize") || name == SYMBOL("initialize_copy") || name == SYMBOL("initialize_clone") ||
         name == SYMBOL("initialize_dup") || name == SYMBOL("respond_to_missing?");
}

bool is_method_body(const Environment *environment) {
  const Lexical *lexical = environment->callee->lexical;
  for (; environment && environment->callee->lexical == lexical; environment = environment->callee->outer) {
    if (environment->callee->code->linked->signature.kind == KIND_METHOD) return true;
  }
  return false;
}

/* `private` and its like do not reach into a method's body. */
static long default_visibility(const Environment *environment) {
  return is_method_body(environment) ? VISIBILITY_PUBLIC : environment->callee->lexical->visibility;
}

static VALUE add_method(Frame *frame, Module *module, Symbol name, Code *code, long visibility) {
  bool has_hooks = !code_is_core(code) || has_booted;
  if (has_hooks && is_frozen((VALUE)module)) return CALL_RUNTIME(frame, "raise_frozen_module", (VALUE)module);
  Method *method = method_new(module, name, METHOD_RUBY, code->entry, visibility);
  method->callable.code = code;
  method->callable.lexical = frame->environment->callee->lexical;
  VALUE previous = table_get(module->methods, name);
  method_store(module, name, (VALUE)method);
  return has_hooks ? CALL_RUNTIME(frame, "method_defined", (VALUE)module, name, previous == UNDEFINED ? NIL : previous)
                   : NIL;
}

/* A backtrace has only the code, so it is labelled for the way that it is most likely called. */
PRIMITIVE(writes) void code_note_module_function(Code *code, Module *module) {
  if (!module_inherits(class_table[CLASS_Object], module))
    store_reference(code, &code->owner, (VALUE)dispatch_class((VALUE)module));
}

VALUE define_method(Frame *frame, VALUE owner, Symbol name, Code *code) {
  bool has_owner = !is_undefined(owner);
  Module *module = has_owner ? singleton_class(frame, owner) : lexical_definee(frame, frame->environment->callee->lexical);
  if (!module) return UNWIND;
  long visibility = has_owner ? VISIBILITY_PUBLIC : default_visibility(frame->environment);
  bool is_module_function = visibility == VISIBILITY_MODULE_FUNCTION;
  if (is_module_function || (module->kind != MODULE_SINGLETON && is_always_private(name)))
    visibility = VISIBILITY_PRIVATE;
  store_reference(code, &code->owner, (VALUE)module);
  if (add_method(frame, module, name, code, visibility) == UNWIND) return UNWIND;
  if (is_module_function &&
      add_method(frame, singleton_class(frame, (VALUE)module), name, code, VISIBILITY_PUBLIC) == UNWIND)
    return UNWIND;
  if (is_module_function) code_note_module_function(code, module);
  return name;
}

VALUE alias_in_scope(Frame *frame, Lexical *lexical, Symbol name, Symbol original) {
  Module *module = (Module *)lexical->module;
  VALUE own = table_get(module->methods, original);
  Method *method = own == UNDEFINED ? method_lookup(module, original) : (Method *)own;
  if (!method)
    return raise_error(frame, "NameError", "cannot alias '%.*s'", symbol_entry(original)->length,
                       symbol_entry(original)->bytes);
  /* It stands for a C function that CRuby defines under both names. */
  Method *copy = method_copy(method, method->owner, method->visibility);
  copy->name = name;
  copy->called_name = name >> 8;
  method_store(module, name, (VALUE)copy);
  return NIL;
}

/* Where a constant goes: the `scope` before its `::`, if it has one. */
static VALUE constant_scope(Frame *frame, Lexical *lexical, VALUE scope) {
  if (!is_undefined(scope)) return scope;
  while (lexical->skips_constants) lexical = lexical->parent;
  return or_unwind(lexical_definee(frame, lexical));
}

static bool can_reopen(VALUE module, long which, VALUE superclass) {
  if (!is_module(module) || is_class(module) != (which == OPEN_CLASS)) return false;
  return is_undefined(superclass) || ((Module *)module)->superclass == superclass;
}

/* The core calls no hooks, and opens its first modules before `Runtime` has any methods. Only a native library can
 * find its name taken, and then `Runtime` raises the error. */
static VALUE open_core_module(Frame *frame, Module *scope, long which, Symbol name, VALUE superclass) {
  VALUE module = displaced_constant(scope, name);
  if (name == SYMBOL("Internal")) module = (VALUE)class_table[CLASS_Internal];
  if (module == UNDEFINED) module = constant_read(frame, scope, name);
  if (module == UNWIND || (module != UNDEFINED && can_reopen(module, which, superclass))) return module;
  if (module != UNDEFINED)
    return CALL_RUNTIME(frame, "open_module", box_fixnum(which), (VALUE)scope, name, superclass, FALSE_VALUE);
  Module *parent = is_undefined(superclass) ? class_table[CLASS_Object] : (Module *)superclass;
  module = (VALUE)(which == OPEN_CLASS ? class_new(parent) : module_new(class_table[CLASS_Module]));
  constant_store(scope, name, module);
  return module;
}

VALUE open_module(Frame *frame, Lexical *lexical, long which, VALUE scope, Symbol name, VALUE superclass) {
  if (which == OPEN_SINGLETON_CLASS) return or_unwind(singleton_class(frame, scope));
  VALUE outer = constant_scope(frame, lexical, scope);
  if (outer == UNWIND) return UNWIND;
  if (lexical->is_core) return open_core_module(frame, (Module *)outer, which, name, superclass);
  return CALL_RUNTIME(frame, "open_module", box_fixnum(which), outer, name, superclass, box_bool(!is_undefined(scope)));
}

VALUE run_body(Frame *frame, Lexical *lexical, VALUE module, Code *code) {
  Environment *environment = environment_new(code, module, lexical_new(lexical, module, false, false), NIL);
  return UNLIKELY(is_tracing()) ? trace_class_body(frame, environment) : environment_run(frame, environment);
}

static bool is_refinement(VALUE module) { return is_module(module) && ivar_get(module, SYMBOL("@%refined")) != UNDEFINED; }

VALUE constant_assign(Frame *frame, Lexical *lexical, VALUE scope, Symbol name, VALUE value) {
  VALUE module = constant_scope(frame, lexical, scope);
  if (module == UNWIND) return UNWIND;
  if (!is_module(module)) return CALL_RUNTIME(frame, "not_a_module", module);
  if (is_undefined(scope) && lexical->skips_constants && is_refinement(lexical->module) &&
      CALL_RUNTIME(frame, "assigned_in_refinement") == UNWIND)
    return UNWIND;
  if (!lexical->is_core) return CALL_RUNTIME(frame, "assign_constant", module, name, value);
  constant_store((Module *)module, name, value);
  return value;
}
