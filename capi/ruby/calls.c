/* Calling methods. */
#include "boundary.h"

VALUE method_availability(VALUE value, Symbol name, bool includes_private);

Arguments capi_arguments(int count, VALUE *values, int keywords) {
  if (LIKELY(keywords == RB_NO_KEYWORDS) || count == 0) return count;
  Hash *given = (Hash *)(is_hash(values[count - 1]) ? values[count - 1] : RUBY("to_hash", values[count - 1]));
  if (given->size == 0) return count - 1;
  values[count - 1] = (VALUE)hash_copy(given);
  return count | ARGUMENTS_KEYWORDS;
}

static VALUE call_with(VALUE receiver, ID id, int count, const VALUE *values, int keywords, VALUE block, bool is_public) {
  VALUE *copy = COPY_OF(values, count);
  Arguments arguments = capi_arguments(count, copy, keywords);
  return CHECKED((is_public ? call_public_method : call_method), receiver, ID2SYM(id), arguments, copy, block);
}

static COLD VALUE take_passed_block(void) {
  VALUE block = pyrope_call->passed_block;
  pyrope_call->passed_block = FALSE_VALUE;
  return block;
}

static ALWAYS_INLINE VALUE call_plainly(VALUE receiver, ID id, int count, const VALUE *values) {
  return CHECKED(call_method, receiver, ID2SYM(id), count, values, UNLIKELY(pyrope_call->passed_block) ? take_passed_block() : NIL);
}

API VALUE rb_funcallv(VALUE receiver, ID id, int count, const VALUE *values) {
  return call_plainly(receiver, id, count, values);
}

API VALUE rb_funcall(VALUE receiver, ID id, int count, ...) {
  VARIADIC_VALUES(values, count, count);
  return call_plainly(receiver, id, count, values);
}

API VALUE rb_funcallv_kw(VALUE receiver, ID id, int count, const VALUE *values, int keywords) {
  return call_with(receiver, id, count, values, keywords, NIL, false);
}

API VALUE rb_funcallv_public_kw(VALUE receiver, ID id, int count, const VALUE *values, int keywords) {
  return call_with(receiver, id, count, values, keywords, NIL, true);
}

API VALUE rb_funcallv_public(VALUE receiver, ID id, int count, const VALUE *values) {
  return CHECKED(call_public_method, receiver, ID2SYM(id), count, values, NIL);
}

API VALUE rb_funcall_with_block_kw(VALUE receiver, ID id, int count, const VALUE *values, VALUE block, int keywords) {
  return call_with(receiver, id, count, values, keywords, CHECKED(to_block, block), true);
}

API VALUE rb_funcall_with_block(VALUE receiver, ID id, int count, const VALUE *values, VALUE block) {
  return rb_funcall_with_block_kw(receiver, id, count, values, block, RB_NO_KEYWORDS);
}

API VALUE rb_funcall_passing_block_kw(VALUE receiver, ID id, int count, const VALUE *values, int keywords) {
  return call_with(receiver, id, count, values, keywords, pyrope_call->block, true);
}

API VALUE rb_funcall_passing_block(VALUE receiver, ID id, int count, const VALUE *values) {
  return rb_funcall_passing_block_kw(receiver, id, count, values, RB_NO_KEYWORDS);
}

API VALUE rb_apply(VALUE receiver, ID id, VALUE arguments) {
  return call_with(receiver, id, RARRAY_LEN(arguments), RARRAY_CONST_PTR(arguments), RB_NO_KEYWORDS, NIL, false);
}

API VALUE rb_call_super_kw(int count, const VALUE *values, int keywords) {
  const Call *call = pyrope_call;
  if (!call->method) rb_raise(rb_eRuntimeError, "super called outside of method");
  Method *method = method_lookup_super(dispatch_class(call->self), call->method);
  if (!method) return RUBY_WITH_BLOCK(call->block, "missing_super", call->self, call->method->name, (VALUE)array_from(values, count));
  VALUE *copy = COPY_OF(values, count);
  Arguments arguments = capi_arguments(count, copy, keywords);
  return CHECKED(call_entry, method, call->self, arguments, copy, call->block);
}

API VALUE rb_call_super(int count, const VALUE *values) { return rb_call_super_kw(count, values, RB_NO_KEYWORDS); }

API void rb_obj_call_init_kw(VALUE object, int count, const VALUE *values, int keywords) {
  call_with(object, SYMBOL("initialize"), count, values, keywords, pyrope_call->block, false);
}

API void rb_obj_call_init(VALUE object, int count, const VALUE *values) {
  rb_obj_call_init_kw(object, count, values, RB_NO_KEYWORDS);
}

API VALUE rb_obj_alloc(VALUE klass) {
  if (UNLIKELY(!is_class(klass))) rb_unexpected_type(klass, T_CLASS);
  return CHECKED(allocate, (Module *)klass);
}

API VALUE rb_class_new_instance_kw(int count, const VALUE *values, VALUE klass, int keywords) {
  VALUE object = rb_obj_alloc(klass);
  rb_obj_call_init_kw(object, count, values, keywords);
  return object;
}

API VALUE rb_class_new_instance(int count, const VALUE *values, VALUE klass) {
  return rb_class_new_instance_kw(count, values, klass, RB_NO_KEYWORDS);
}

API VALUE rb_class_new_instance_pass_kw(int count, const VALUE *values, VALUE klass) {
  return rb_class_new_instance_kw(count, values, klass, RB_PASS_CALLED_KEYWORDS);
}

API int rb_obj_respond_to(VALUE object, ID id, int includes_private) {
  const Method *asked = method_lookup(dispatch_class(object), SYMBOL("respond_to?"));
  VALUE answer = !asked || asked->is_core ? method_availability(object, ID2SYM(id), includes_private) : NIL;
  return RTEST(answer == NIL ? RUBY("responds?", object, ID2SYM(id), box_bool(includes_private)) : answer);
}

API int rb_respond_to(VALUE object, ID id) { return rb_obj_respond_to(object, id, false); }

API VALUE rb_check_funcall_kw(VALUE receiver, ID id, int count, const VALUE *values, int keywords) {
  if (keywords == RB_NO_KEYWORDS) return rb_check_funcall(receiver, id, count, values);
  return rb_obj_respond_to(receiver, id, true) ? rb_funcallv_kw(receiver, id, count, values, keywords) : Qundef;
}

/* The block may end the call with `rb_iter_break`, which throws to its Closure. */
static VALUE call_breakably(Frame *frame, VALUE receiver, Symbol name, Arguments arguments, const VALUE *values, VALUE block) {
  VALUE result = call_method(frame, receiver, name, arguments, values, block);
  const Jump *jump = (Jump *)context.pending;
  bool is_break = result == UNWIND && has_type(context.pending, TYPE_JUMP) && jump->target == ((Proc *)block)->self;
  return is_break ? jump->value : result;
}

API VALUE rb_block_call_kw(VALUE receiver, ID id, int count, const VALUE *values, rb_block_call_func_t function, VALUE data, int keywords) {
  if (!function) return call_with(receiver, id, count, values, keywords, pyrope_call->block, false);
  VALUE *copy = COPY_OF(values, count);
  Arguments arguments = capi_arguments(count, copy, keywords);
  return CHECKED(call_breakably, receiver, ID2SYM(id), arguments, copy, capi_callback(function, data));
}

API VALUE rb_block_call(VALUE receiver, ID id, int count, const VALUE *values, rb_block_call_func_t function, VALUE data) {
  return rb_block_call_kw(receiver, id, count, values, function, data, RB_NO_KEYWORDS);
}

API PYROPE_NEVER void rb_iter_break_value(VALUE value) {
  if (!pyrope_call->closure) rb_raise(rb_eLocalJumpError, "break from proc-closure");
  jump_throw(pyrope_call->frame, (VALUE)pyrope_call->closure, value);
  capi_unwind();
}

API PYROPE_NEVER void rb_iter_break(void) { rb_iter_break_value(Qnil); }

API VALUE rb_each(VALUE object) {
  return call_with(object, SYMBOL("each"), 0, NULL, RB_NO_KEYWORDS, take_passed_block() ?: pyrope_call->block, false);
}

/* The first method that `iterate` calls gets the block. */
API VALUE rb_iterate(VALUE (*iterate)(VALUE), VALUE argument, rb_block_call_func_t function, VALUE data) {
  Call *outer = pyrope_call, inner = *outer;
  VALUE block = inner.passed_block = function ? capi_callback(function, data) : outer->block;
  VALUE result = capi_enter(&inner, iterate, argument);
  pyrope_call = outer;
  if (result != UNWIND) return result;
  const Jump *jump = (Jump *)context.pending;
  if (!function || !has_type(context.pending, TYPE_JUMP) || jump->target != ((Proc *)block)->self) capi_unwind();
  return jump->value;
}
