/* Yielding, Procs, and blocks that are written in C. */
#include "boundary.h"
#include "object/proc.h"

API int rb_block_given_p(void) { return pyrope_call->block != NIL; }

API void rb_need_block(void) {
  if (pyrope_call->block == NIL) RUBY("no_block");
}

static VALUE yield_with(Arguments arguments, const VALUE *values, VALUE block) {
  rb_need_block();
  return CHECKED(call_proc, (Proc *)pyrope_call->block, arguments, values, block);
}

API VALUE rb_yield(VALUE value) { return yield_with(value != Qundef, &value, NIL); }
API VALUE rb_yield_values2(int count, const VALUE *values) { return yield_with(count, values, NIL); }

API VALUE rb_yield_values(int count, ...) {
  VARIADIC_VALUES(values, count, count);
  return yield_with(count, values, NIL);
}

API VALUE rb_yield_values_kw(int count, const VALUE *values, int keywords) {
  VALUE *copy = COPY_OF(values, count);
  return yield_with(capi_arguments(count, copy, keywords), copy, NIL);
}

API VALUE rb_yield_splat_kw(VALUE values, int keywords) {
  VALUE list = rb_check_array_type(values);
  if (list == NIL) rb_raise(rb_eArgError, "not an array");
  return rb_yield_values_kw(RARRAY_LEN(list), RARRAY_CONST_PTR(list), keywords);
}

API VALUE rb_yield_splat(VALUE values) { return rb_yield_splat_kw(values, RB_NO_KEYWORDS); }

API VALUE rb_yield_block(VALUE first, VALUE data, int count, const VALUE *values, VALUE block) {
  (void)first, (void)data;
  VALUE *copy = COPY_OF(values, count);
  return yield_with(capi_arguments(count, copy, RB_PASS_CALLED_KEYWORDS), copy, block);
}

API VALUE rb_block_proc(void) {
  if (pyrope_call->block == NIL) rb_raise(rb_eArgError, "tried to create Proc object without a block");
  return pyrope_call->block;
}

/* Only a literal block becomes one. */
API VALUE rb_block_lambda(void) {
  VALUE block = rb_block_proc();
  return header_of(block)->detail & (PROC_REIFIED | CALLABLE_STRICT) ? block : (VALUE)proc_to_lambda((Proc *)block);
}

API VALUE rb_proc_call_with_block_kw(VALUE proc, int count, const VALUE *values, VALUE block, int keywords) {
  if (!is_proc(proc)) RUBY("refuse_type", proc, capi_text("proc"));
  VALUE *copy = COPY_OF(values, count);
  Arguments arguments = capi_arguments(count, copy, keywords);
  return CHECKED(call_proc, (Proc *)proc, arguments, copy, CHECKED(to_block, block));
}

API VALUE rb_proc_call_with_block(VALUE proc, int count, const VALUE *values, VALUE block) {
  return rb_proc_call_with_block_kw(proc, count, values, block, RB_NO_KEYWORDS);
}

API VALUE rb_proc_call_kw(VALUE proc, VALUE arguments, int keywords) {
  return rb_proc_call_with_block_kw(proc, RARRAY_LEN(arguments), RARRAY_CONST_PTR(arguments), Qnil, keywords);
}

API VALUE rb_proc_call(VALUE proc, VALUE arguments) { return rb_proc_call_kw(proc, arguments, RB_NO_KEYWORDS); }
API VALUE rb_obj_is_proc(VALUE value) { return box_bool(is_proc(value)); }

static void mark_closure(Foreign *foreign) {
  Closure *closure = (Closure *)foreign;
  heap_mark_conservatively(&closure->data, closure + 1);
}

static VALUE closure_entry(Frame *caller, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block) {
  (void)self;
  if (UNLIKELY(needs_attention()) && pay_attention_yielding(caller) == UNWIND) return UNWIND;
  Closure *closure = (Closure *)((Proc *)callee)->self;
  Call call = {caller, closure->method, closure->self, closure->block, closure, .outer_error = context.error_info,
               .has_keywords = arguments & ARGUMENTS_KEYWORDS};
  if (SET_ESCAPE(call.guard)) return capi_abandon(&call);
  capi_begin(&call);
  return capi_end(&call, closure->run(closure, arguments_count(arguments), argv, block));
}

/* The Proc's `self` is the Closure. To reflection it is a method that takes any arguments. */
VALUE capi_closure(VALUE (*run)(const Closure *, int, const VALUE *, VALUE), void *function, VALUE data) {
  static const ForeignType type = {"closure", mark_closure, NULL};
  static Method *origin;
  if (!origin) {
    heap_add_root(&origin);
    origin = method_new_missing(class_table[CLASS_Proc], SYMBOL("call"));
  }
  Closure *closure = foreign_new(&type, sizeof *closure);
  *closure = (Closure){closure->foreign, run, function, data, pyrope_call->method, pyrope_call->self, pyrope_call->block};
  Proc *proc = allocate_cleared_object(TYPE_PROC, CLASS_Proc, sizeof *proc);
  proc->callable.header.detail = PROC_REIFIED;
  proc->callable.entry = closure_entry;
  proc->self = (VALUE)closure;
  proc->origin = (VALUE)origin;
  return (VALUE)proc;
}

static VALUE run_callback(const Closure *closure, int count, const VALUE *values, VALUE block) {
  return ((rb_block_call_func_t)closure->function)(count ? values[0] : NIL, closure->data, count, values, block);
}

static VALUE run_action(const Closure *closure, int count, const VALUE *values, VALUE block) {
  (void)count, (void)values, (void)block;
  return ((VALUE(*)(VALUE))closure->function)(closure->data);
}

VALUE capi_callback(rb_block_call_func_t function, VALUE data) { return capi_closure(run_callback, function, data); }
VALUE capi_action(VALUE (*function)(VALUE), VALUE data) { return capi_closure(run_action, function, data); }

API VALUE rb_proc_new(rb_block_call_func_t function, VALUE data) { return capi_callback(function, data); }

static VALUE run_procedure(const Closure *closure, int count, const VALUE *values, VALUE block) {
  (void)count, (void)values, (void)block;
  ((void (*)(VALUE))closure->function)(closure->data);
  return NIL;
}

API void rb_set_end_proc(void (*function)(VALUE), VALUE data) {
  RUBY_WITH_BLOCK(capi_closure(run_procedure, function, data), "at_exit");
}

API void ruby_vm_at_exit(void (*function)(ruby_vm_t *)) {
  RUBY_WITH_BLOCK(capi_closure(run_procedure, function, 0), "after_everything");
}

/* The block gets the object, and whether it is being visited already. */
static VALUE run_visit(const Closure *closure, int count, const VALUE *values, VALUE block) {
  (void)count, (void)block;
  return ((VALUE(*)(VALUE, VALUE, int))closure->function)(values[0], closure->data, RTEST(values[1]));
}

static VALUE visit_once(VALUE (*function)(VALUE, VALUE, int), VALUE object, VALUE partner, VALUE data, bool is_outer) {
  VALUE kind = pyrope_call->method ? pyrope_call->method->name : SYMBOL("visit");
  return RUBY_WITH_BLOCK(capi_closure(run_visit, function, data), "visit", kind, object, partner, box_bool(is_outer));
}

API VALUE rb_exec_recursive(VALUE (*function)(VALUE, VALUE, int), VALUE object, VALUE data) {
  return visit_once(function, object, NIL, data, false);
}

API VALUE rb_exec_recursive_paired(VALUE (*function)(VALUE, VALUE, int), VALUE object, VALUE partner, VALUE data) {
  return visit_once(function, object, partner, data, false);
}

API VALUE rb_exec_recursive_outer(VALUE (*function)(VALUE, VALUE, int), VALUE object, VALUE data) {
  return visit_once(function, object, NIL, data, true);
}

API VALUE rb_exec_recursive_paired_outer(VALUE (*function)(VALUE, VALUE, int), VALUE object, VALUE partner, VALUE data) {
  return visit_once(function, object, partner, data, true);
}

static VALUE run_measure(const Closure *closure, int count, const VALUE *values, VALUE block) {
  (void)count, (void)block;
  return ((rb_enumerator_size_func *)closure->function)(values[0], values[1], values[2]);
}

API VALUE rb_enumeratorize_with_size_kw(VALUE receiver, VALUE name, int count, const VALUE *values, rb_enumerator_size_func *size, int keywords) {
  VALUE measure = size ? capi_closure(run_measure, size, 0) : NIL;
  return RUBY_WITH_BLOCK(measure, "enumerator", receiver, name, (VALUE)array_from(values, count), box_bool(keywords));
}

API VALUE rb_enumeratorize_with_size(VALUE receiver, VALUE name, int count, const VALUE *values, rb_enumerator_size_func *size) {
  return rb_enumeratorize_with_size_kw(receiver, name, count, values, size, RB_PASS_CALLED_KEYWORDS);
}

API VALUE rb_enumeratorize(VALUE receiver, VALUE name, int count, const VALUE *values) {
  return rb_enumeratorize_with_size(receiver, name, count, values, NULL);
}
