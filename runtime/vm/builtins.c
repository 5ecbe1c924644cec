/* Callables that hand their arguments on as they are, with no Ruby in between. */
#include "object/originals.h"
#include "object/plain_methods.h"
#include "pyrope.h"
#include "vm/shortcut.h"

VALUE builtin_new(Frame *frame, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block) {
  (void)callee;
  Method *initializer = plain_initializer((Module *)self);
  if (initializer) {
    VALUE object = (VALUE)instance_new((Module *)self);
    return call_entry(frame, initializer, object, arguments, argv, block) == UNWIND ? UNWIND : object;
  }
  VALUE object = allocate(frame, (Module *)self);
  if (object == UNWIND || call_method(frame, object, SYMBOL("initialize"), arguments, argv, block) == UNWIND) return UNWIND;
  return object;
}

typedef VALUE (*Dispatch)(Frame *, VALUE, Symbol, Arguments, const VALUE *, VALUE);

static ALWAYS_INLINE VALUE dispatch_refined(Frame *frame, Dispatch dispatch, VALUE receiver, Symbol name, Arguments arguments, const VALUE *argv, VALUE block) {
  if (UNLIKELY(needs_attention()) && pay_attention(frame) == UNWIND) return UNWIND;
  VALUE refined = UNLIKELY(symbol_entry(name)->flags & SYMBOL_REFINED) ? refined_method(frame, receiver, name) : NIL;
  if (refined == NIL) return dispatch(frame, receiver, name, arguments, argv, block);
  if (refined != UNWIND && dispatch == call_public_method && ((Method *)refined)->visibility != VISIBILITY_PUBLIC)
    refined = (VALUE)method_new_missing(dispatch_class(receiver), name);
  return refined == UNWIND ? UNWIND : call_entry(frame, (Method *)refined, receiver, arguments, argv, block);
}

static ALWAYS_INLINE VALUE send_by(Frame *frame, Dispatch dispatch, VALUE self, Arguments arguments, const VALUE *argv, VALUE block) {
  if (arguments_count(arguments) == 0) return raise_error(frame, "ArgumentError", "no method name given");
  VALUE name = plain_name(argv[0]);
  if (UNLIKELY(name == NIL)) name = CALL_RUNTIME(frame, "to_symbol", argv[0]);
  return name == UNWIND ? UNWIND : dispatch_refined(frame, dispatch, self, name, arguments - 1, argv + 1, block);
}

VALUE builtin_send(Frame *frame, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block) {
  (void)callee;
  return send_by(frame, call_method, self, arguments, argv, block);
}

VALUE builtin_public_send(Frame *frame, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block) {
  (void)callee;
  return send_by(frame, call_public_method, self, arguments, argv, block);
}

VALUE builtin_call(Frame *frame, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block) {
  (void)callee;
  return call_proc(frame, (Proc *)self, arguments, argv, block);
}

/* `&:name` where refinements are active keeps the Environment that it was written in, and calls from there. */
static VALUE symbol_proc_entry(Frame *frame, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block) {
  (void)self;
  if (arguments_count(arguments) == 0) return raise_error(frame, "ArgumentError", "no receiver given");
  if (UNLIKELY(needs_attention()) && pay_attention_yielding(frame) == UNWIND) return UNWIND;
  Symbol name = ((Proc *)callee)->origin;
  arguments = arguments_count(arguments) == 1 ? 0 : arguments - 1;
  if (LIKELY(!callee->outer)) return call_public_method(frame, argv[0], name, arguments, argv + 1, block);
  return dispatch_refined(&(Frame){frame, NULL, callee->outer}, call_public_method, argv[0], name, arguments, argv + 1, block);
}

static Proc *symbol_proc_new(Symbol name, Environment *outer) {
  Proc *proc = allocate_cleared_object(TYPE_PROC, CLASS_Proc, sizeof *proc);
  proc->callable.header.detail = CALLABLE_STRICT | PROC_REIFIED;
  proc->callable.entry = symbol_proc_entry;
  proc->callable.outer = outer;
  proc->self = NIL;
  proc->origin = name;
  return proc;
}

/* The table keeps its Symbols alive, so it must not grow for ever. */
#define MOST_SYMBOL_PROCS 4096

Proc *symbol_proc(Symbol name) {
  static Hash *procs;
  if (!procs) {
    heap_add_root(&procs);
    procs = table_new();
  }
  if (procs->size >= MOST_SYMBOL_PROCS) procs = table_new();
  VALUE proc = table_get(procs, name);
  if (proc == UNDEFINED) table_set(procs, name, proc = (VALUE)symbol_proc_new(name, NULL));
  return (Proc *)proc;
}

VALUE to_block(Frame *frame, VALUE value) {
  if (is_symbol(value)) {
    if (UNLIKELY(symbol_entry(value)->flags & SYMBOL_REFINED) && !is_native_frame(frame)) return (VALUE)symbol_proc_new(value, frame_capture(frame));
    if (LIKELY(has_plain(value, PLAIN_SYMBOL_TO_PROC))) return (VALUE)symbol_proc(value);
    const Method *converter = method_for_conversion(frame, value, SYMBOL("to_proc"));
    if (converter && converter->callable.code && code_is_core(converter->callable.code)) return (VALUE)symbol_proc(value);
  }
  if (value != NIL && !is_proc(value)) value = CALL_RUNTIME(frame, "to_proc", value);
  if (value != UNWIND && value != NIL) header_of(value)->detail |= PROC_REIFIED;
  return value;
}
