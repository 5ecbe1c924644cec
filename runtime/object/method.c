/* The kinds of Method. */
#include "native/native.h"
#include "object/isolation.h"
#include "pyrope.h"

Method *method_new(Module *owner, Symbol name, MethodKind kind, Entry entry, long visibility) {
  Method *method = allocate_cleared_object(TYPE_METHOD, CLASS_Hidden, sizeof *method);
  method->callable.header.detail = CALLABLE_STRICT;
  method->callable.entry = entry;
  method->owner = owner;
  method->holder = owner->kind == MODULE_MODULE ? NULL : owner;
  method->name = name;
  method->data = NIL;
  method->kind = kind;
  method->visibility = visibility;
  method->is_core = !has_booted;
  method->called_name = name >> 8;
  return method;
}

Method *method_copy(Method *method, Module *owner, long visibility) {
  Method *copy = method_new(owner, method->name, method->kind, method->callable.entry, visibility);
  copy->callable.code = method->callable.code;
  copy->callable.lexical = method->callable.lexical;
  copy->callable.outer = method->callable.outer;
  copy->data = method->data;
  copy->is_core = method->is_core;
  copy->is_aliased = method->is_aliased;
  copy->called_name = method->called_name;
  if (owner == method->owner) copy->holder = method->holder;
  return copy;
}

static VALUE call_wrapped_proc(Frame *frame, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv,
                               VALUE block) {
  (void)self;
  return call_proc(frame, (Proc *)((Method *)callee)->data, arguments, argv, block);
}

Method *method_new_block(Module *owner, Symbol name, Proc *body, long visibility) {
  Code *code = body->callable.code;
  Method *method = method_new(owner, name, METHOD_BLOCK, code ? code->entry : call_wrapped_proc, visibility);
  method->callable.code = code;
  method->callable.lexical = body->callable.lexical;
  method->callable.outer = body->callable.outer;
  method->data = (VALUE)body;
  return method;
}

/* The core's own modules keep state that all Ractors use. */
static bool crosses_ractors(const Callable *callee, VALUE self) { return is_in_other_ractor() && is_module(self) && !((const Method *)callee)->is_core; }

static VALUE read_attribute(Frame *frame, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv,
                            VALUE block) {
  (void)argv, (void)block;
  if (UNLIKELY(arguments != 0)) return raise_argument_count(frame, arguments_count(arguments), 0, 0);
  if (crosses_ractors(callee, self) && CALL_RUNTIME(frame, "ractor_reads_variable", self, ((Method *)callee)->data) == UNWIND) return UNWIND;
  return ivar_get_cached(self, ((Method *)callee)->data, &((Method *)callee)->slot_cache);
}

static VALUE write_attribute(Frame *frame, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv,
                             VALUE block) {
  (void)block;
  if (UNLIKELY(arguments_count(arguments) != 1)) return raise_argument_count(frame, arguments_count(arguments), 1, 1);
  if (crosses_ractors(callee, self)) return CALL_RUNTIME(frame, "ractor_writes_variable", self);
  return ivar_set_cached(frame, self, ((Method *)callee)->data, argv[0], &((Method *)callee)->slot_cache);
}

static Method *with_data(Method *method, VALUE data) {
  method->data = data;
  return method;
}

Method *method_new_reader(Module *owner, Symbol name, Symbol ivar, long visibility) {
  return with_data(method_new(owner, name, METHOD_READER, read_attribute, visibility), ivar);
}

Method *method_new_writer(Module *owner, Symbol name, Symbol ivar, long visibility) {
  return with_data(method_new(owner, name, METHOD_WRITER, write_attribute, visibility), ivar);
}

Method *method_new_undefined(Module *owner, Symbol name) {
  return method_new(owner, name, METHOD_UNDEFINED, NULL, VISIBILITY_PUBLIC);
}

Method *method_new_inherited(Module *owner, Symbol name, long visibility) {
  return method_new(owner, name, METHOD_INHERITED, NULL, visibility);
}

VALUE define_builtin(Frame *frame, Module *owner, Symbol name, Symbol builtin) {
  Entry entry = builtin == SYMBOL("new")           ? builtin_new
                : builtin == SYMBOL("send")        ? builtin_send
                : builtin == SYMBOL("public_send") ? builtin_public_send
                : builtin == SYMBOL("call")        ? builtin_call
                                                   : NULL;
  if (!entry) return raise_error(frame, "ArgumentError", "no such built-in method");
  method_store(owner, name,
               (VALUE)with_data(method_new(owner, name, METHOD_BUILTIN, entry, VISIBILITY_PUBLIC), builtin));
  return NIL;
}

static VALUE forward_to_missing(Frame *frame, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv,
                                VALUE block) {
  VALUE *with_name = allocate_values(arguments_count(arguments) + 1);
  with_name[0] = ((Method *)callee)->name;
  memcpy(with_name + 1, argv, arguments_count(arguments) * sizeof(VALUE));
  return call_method(frame, self, SYMBOL("method_missing"), arguments + 1, with_name, block);
}

Method *method_new_missing(Module *owner, Symbol name) {
  return with_data(method_new(owner, name, METHOD_BLOCK, forward_to_missing, VISIBILITY_PUBLIC), name);
}

/* A copy that goes by another name. */
PRIMITIVE(allocates) Method *method_alias(Method *method, Symbol name) {
  Method *copy = method_copy(method, method->owner, method->visibility);
  copy->called_name = name >> 8;
  copy->is_aliased = true;
  /* Under another name it replaces the core's method, as a user's would. */
  Code *code = method->callable.code;
  copy->is_core = !has_booted || (name == method->name && (code ? code_is_core(code) : method->is_core));
  return copy;
}

PRIMITIVE(pure) Symbol method_called_name(Method *method) { return (VALUE)method->called_name << 8 | SYMBOL_TAG; }
PRIMITIVE(reads) bool is_aliased_method(Method *method) { return method->is_aliased; }
PRIMITIVE(writes) void method_note_alias(Method *method) { method->is_aliased = true; }

PRIMITIVE(allocates) Method *method_with_scope(Method *method, Module *owner, Lexical *lexical) {
  Method *copy = method_copy(method, owner, method->visibility);
  copy->callable.lexical = lexical;
  return copy;
}

/* The method of `source` as its copy `target` has it, seeing that one's constants and class variables. */
PRIMITIVE(allocates) Method *method_transplant(Method *method, Module *source, Module *target) {
  if (method->owner != source) return method;
  Lexical *lexical = method->callable.lexical;
  if (method->kind == METHOD_RUBY && lexical->module == (VALUE)source) {
    lexical = lexical_copy(lexical);
    lexical->module = (VALUE)target;
    lexical->skips_constants = false;
    native_scope_copied(method->callable.code);
  }
  return method_with_scope(method, target, lexical);
}

/* A second name in the core, such as `collect`, has the Code of the first as its data. */
static VALUE definition_of(const Method *method) {
  return method->kind == METHOD_RUBY && method->data == NIL ? (VALUE)method->callable.code : method->data;
}

PRIMITIVE(pure) bool is_same_definition(Method *method, Method *other) {
  return method->kind == other->kind && definition_of(method) == definition_of(other);
}

PRIMITIVE(pure) long method_hash_code(Method *method) { return identity_hash_code(definition_of(method)); }
