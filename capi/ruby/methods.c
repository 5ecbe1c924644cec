/* Methods that are written in C. */
#include "boundary.h"
#include "vm/image.h"
#include "vm/shortcut.h"

#define MOST_ARGUMENTS 15

/* A Method's data is a fixnum of its function's address and its arity. */
static VALUE pack(pyrope_function function, int arity) { return box_fixnum((long)function << 8 | (uint8_t)arity); }

#define V1 VALUE
#define V2 V1, V1
#define V4 V2, V2
#define V8 V4, V4
#define FOUR(from) v[from], v[from + 1], v[from + 2], v[from + 3]
#define APPLY(...) ((VALUE(*)(VALUE, __VA_ARGS__))function)

static __attribute__((noinline)) VALUE apply_to_many(void *function, int arity, VALUE self, int count, const VALUE *v) {
  switch (arity) {
  case -2: return APPLY(V1)(self, (VALUE)array_from(v, count));
  case -1: return ((VALUE(*)(int, VALUE *, VALUE))function)(count, COPY_OF(v, count), self); /* it may change them */
  case 3: return APPLY(V2, V1)(self, v[0], v[1], v[2]);
  case 4: return APPLY(V4)(self, FOUR(0));
  case 5: return APPLY(V4, V1)(self, FOUR(0), v[4]);
  case 6: return APPLY(V4, V2)(self, FOUR(0), v[4], v[5]);
  case 7: return APPLY(V4, V2, V1)(self, FOUR(0), v[4], v[5], v[6]);
  case 8: return APPLY(V8)(self, FOUR(0), FOUR(4));
  case 9: return APPLY(V8, V1)(self, FOUR(0), FOUR(4), v[8]);
  case 10: return APPLY(V8, V2)(self, FOUR(0), FOUR(4), v[8], v[9]);
  case 11: return APPLY(V8, V2, V1)(self, FOUR(0), FOUR(4), v[8], v[9], v[10]);
  case 12: return APPLY(V8, V4)(self, FOUR(0), FOUR(4), FOUR(8));
  case 13: return APPLY(V8, V4, V1)(self, FOUR(0), FOUR(4), FOUR(8), v[12]);
  case 14: return APPLY(V8, V4, V2)(self, FOUR(0), FOUR(4), FOUR(8), v[12], v[13]);
  default: return APPLY(V8, V4, V2, V1)(self, FOUR(0), FOUR(4), FOUR(8), v[12], v[13], v[14]);
  }
}

static ALWAYS_INLINE VALUE apply(const Call *call, int count, const VALUE *values) {
  long data = unbox_fixnum(call->method->data);
  void *function = (void *)(data >> 8);
  int arity = (int8_t)data;
  if (UNLIKELY(count != arity) && arity >= 0) return raise_argument_count(call->frame, count, arity, arity);
  if (arity == 0) return ((VALUE(*)(VALUE))function)(call->self);
  if (arity == 1) return APPLY(V1)(call->self, values[0]);
  if (arity == 2) return APPLY(V2)(call->self, values[0], values[1]);
  if (arity == -1 && count <= 2) {
    VALUE copy[] = {count > 0 ? values[0] : NIL, count > 1 ? values[1] : NIL};
    return ((VALUE(*)(int, VALUE *, VALUE))function)(count, copy, call->self);
  }
  return apply_to_many(function, arity, call->self, count, values);
}

static VALUE c_method_entry(Frame *caller, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block) {
  if (UNLIKELY(needs_attention()) && pay_attention_entering(caller, callee->code) == UNWIND) return UNWIND;
  Call call;
  call.frame = METHOD_FRAME(caller, callee);
  call.method = (Method *)callee;
  call.self = self;
  call.block = block;
  call.closure = NULL;
  call.caught = call.passed_block = FALSE_VALUE;
  call.outer_error = context.error_info;
  call.has_keywords = arguments & ARGUMENTS_KEYWORDS;
  if (SET_ESCAPE(call.guard)) return capi_abandon(&call);
  capi_begin(&call);
  if (UNLIKELY(capi_has_postponed_work)) capi_do_postponed_work();
  return capi_end(&call, apply(&call, arguments_count(arguments), argv));
}

static void append_word(String *image, uint32_t word) { string_append_bytes(image, (const char *)&word, sizeof word); }

/* A Code of the core's with no instructions. It gives the method its arity, and its label in backtraces. */
static Code *describing_code(Module *owner, Symbol name, int arity) {
  static const char path[] = "<internal:extension>";
  const SymbolEntry entry = *symbol_entry(name);
  const uint32_t start = (IMAGE_OFFSETS + 4) * sizeof(uint32_t), middle = start + strlen(path), end = middle + entry.length;
  const uint32_t words[] = {UNIT_CORE, 2, 1, start, middle, end, end};
  const int required = arity < 0 ? 0 : arity, locals = arity < 0 ? 1 : arity;
  const int signature[] = {KIND_METHOD, 1, 0, -1, 0, required, 0, arity < 0, 0, 0, 0, NO_REGISTER, locals};
  String *image = string_buffer(128, ENCODING_BINARY);
  for (size_t index = 0; index < sizeof words / sizeof *words; index++) append_word(image, words[index]);
  string_append_bytes(image, path, strlen(path));
  string_append_bytes(image, entry.bytes, entry.length);
  for (size_t index = 0; index < sizeof signature / sizeof *signature; index++)
    string_append_byte(image, signature[index] < 0 ? 1 : 2 * signature[index]); /* as `read_integer` wants it */
  for (int index = 0; index < locals; index++) string_append_byte(image, 2);
  string_append_byte(image, 2 * (FIRST_LOCAL_REGISTER + locals));
  string_append_bytes(image, "\0", 2); /* the counts of instructions and of handlers */
  Code *code = code_load(image);
  code_link(code);
  store_reference(code, &code->owner, (VALUE)owner);
  return code;
}

static void add_method(VALUE module, Symbol name, pyrope_function function, int arity, int visibility) {
  if (arity < -2 || arity > MOST_ARGUMENTS) rb_raise(rb_eArgError, "arity out of range: %d for -2..%d", arity, MOST_ARGUMENTS);
  Module *owner = capi_as_module(module == NIL ? rb_cObject : module);
  if (function == (pyrope_function)rb_f_notimplement) return (void)RUBY("define_unimplemented", (VALUE)owner, name);
  Code *code = describing_code(owner, name, arity);
  Method *method = method_new(owner, name, METHOD_BUILTIN, c_method_entry, visibility);
  method->callable.code = code;
  method->data = pack(function, arity);
  RUBY("add_method", (VALUE)owner, name, (VALUE)method);
}

API void rb_define_method_id(VALUE module, ID id, pyrope_function function, int arity) {
  add_method(module, ID2SYM(id), function, arity, VISIBILITY_PUBLIC);
}

API void rb_define_method(VALUE module, const char *name, pyrope_function function, int arity) {
  add_method(module, capi_symbol(name), function, arity, VISIBILITY_PUBLIC);
}

API void rb_define_private_method(VALUE module, const char *name, pyrope_function function, int arity) {
  add_method(module, capi_symbol(name), function, arity, VISIBILITY_PRIVATE);
}

API void rb_define_protected_method(VALUE module, const char *name, pyrope_function function, int arity) {
  add_method(module, capi_symbol(name), function, arity, VISIBILITY_PROTECTED);
}

API void rb_define_singleton_method(VALUE object, const char *name, pyrope_function function, int arity) {
  rb_define_method(rb_singleton_class(object), name, function, arity);
}

API void rb_define_module_function(VALUE module, const char *name, pyrope_function function, int arity) {
  rb_define_private_method(module, name, function, arity);
  rb_define_singleton_method(module, name, function, arity);
}

API void rb_define_global_function(const char *name, pyrope_function function, int arity) {
  rb_define_module_function(rb_mKernel, name, function, arity);
}

API PYROPE_NEVER VALUE rb_f_notimplement(int count, const VALUE *values, VALUE self, VALUE marker) {
  (void)count, (void)values, (void)self, (void)marker;
  rb_notimplement();
}

API ID rb_frame_this_func(void) { return pyrope_call->method ? rb_sym2id(pyrope_call->method->name) : 0; }

API ID rb_frame_callee(void) {
  return pyrope_call->method ? rb_sym2id((VALUE)pyrope_call->method->called_name << 8 | SYMBOL_TAG) : 0;
}

API int rb_frame_method_id_and_class(ID *id, VALUE *owner) {
  if (!pyrope_call->method) return false;
  if (id) *id = rb_frame_this_func();
  if (owner) *owner = (VALUE)pyrope_call->method->owner;
  return true;
}

API VALUE rb_current_receiver(void) { return pyrope_call->self; }
