/* Defining and calling methods. */
#ifndef PYROPE_CALLS_H
#define PYROPE_CALLS_H 1

#define HAVE_RB_DEFINE_ALLOC_FUNC 1
#define HAVE_RB_SCAN_ARGS_OPTIONAL_HASH 1
#define UNLIMITED_ARGUMENTS (-1)

#define RB_NO_KEYWORDS 0
#define RB_PASS_KEYWORDS 1
#define RB_PASS_CALLED_KEYWORDS (!!rb_keyword_given_p())
#define RB_SCAN_ARGS_PASS_CALLED_KEYWORDS 0
#define RB_SCAN_ARGS_KEYWORDS 1
#define RB_SCAN_ARGS_LAST_HASH_KEYWORDS 3

#define RUBY_METHOD_FUNC(function) ((VALUE(*)(ANYARGS))(pyrope_function)(function))

PYROPE_INLINE int rb_check_arity(int count, int least, int most) {
  if (RB_UNLIKELY(count < least || (most != UNLIMITED_ARGUMENTS && count > most))) rb_error_arity(count, least, most);
  return count;
}

#define rb_funcall2 rb_funcallv
#define rb_funcall3 rb_funcallv_public
#define rb_exc_new2 rb_exc_new_cstr
#define rb_exc_new3 rb_exc_new_str

#define SIZED_ENUMERATOR_KW(receiver, count, values, size, keywords) \
  rb_enumeratorize_with_size_kw(receiver, RB_ID2SYM(rb_frame_this_func()), count, values, \
                                (rb_enumerator_size_func *)(pyrope_function)(size), keywords)
#define SIZED_ENUMERATOR(receiver, count, values, size) \
  SIZED_ENUMERATOR_KW(receiver, count, values, size, RB_PASS_CALLED_KEYWORDS)
#define RETURN_SIZED_ENUMERATOR_KW(receiver, count, values, size, keywords) \
  do { \
    if (!rb_block_given_p()) return SIZED_ENUMERATOR_KW(receiver, count, values, size, keywords); \
  } while (0)
#define RETURN_SIZED_ENUMERATOR(receiver, count, values, size) \
  RETURN_SIZED_ENUMERATOR_KW(receiver, count, values, size, RB_PASS_CALLED_KEYWORDS)
#define RETURN_ENUMERATOR(receiver, count, values) RETURN_SIZED_ENUMERATOR(receiver, count, values, 0)
#define RETURN_ENUMERATOR_KW(receiver, count, values, keywords) RETURN_SIZED_ENUMERATOR_KW(receiver, count, values, 0, keywords)

#ifndef PYROPE_BUILDING_CAPI
#define rb_define_method(module, name, function, arity) rb_define_method(module, name, (pyrope_function)(function), arity)
#define rb_define_method_id(module, id, function, arity) rb_define_method_id(module, id, (pyrope_function)(function), arity)
#define rb_define_private_method(module, name, function, arity) \
  rb_define_private_method(module, name, (pyrope_function)(function), arity)
#define rb_define_protected_method(module, name, function, arity) \
  rb_define_protected_method(module, name, (pyrope_function)(function), arity)
#define rb_define_singleton_method(object, name, function, arity) \
  rb_define_singleton_method(object, name, (pyrope_function)(function), arity)
#define rb_define_module_function(module, name, function, arity) \
  rb_define_module_function(module, name, (pyrope_function)(function), arity)
#define rb_define_global_function(name, function, arity) rb_define_global_function(name, (pyrope_function)(function), arity)

#ifdef __cplusplus
/* C++ does not convert from the loose types that older extensions cast their callbacks to. */
extern "C++" {
#define PYROPE_LOOSE(type, function) reinterpret_cast<type>(reinterpret_cast<pyrope_function>(function))
typedef VALUE (*pyrope_loose)(...);

inline VALUE rb_ensure(pyrope_loose body, VALUE data, pyrope_loose cleanup, VALUE other) {
  return rb_ensure(PYROPE_LOOSE(rb_alloc_func_t, body), data, PYROPE_LOOSE(rb_alloc_func_t, cleanup), other);
}

inline VALUE rb_rescue(pyrope_loose body, VALUE data, pyrope_loose handler, VALUE other) {
  return rb_rescue(PYROPE_LOOSE(rb_alloc_func_t, body), data, PYROPE_LOOSE(VALUE (*)(VALUE, VALUE), handler), other);
}

inline void rb_hash_foreach(VALUE hash, int (*visit)(...), VALUE data) {
  rb_hash_foreach(hash, PYROPE_LOOSE(int (*)(VALUE, VALUE, VALUE), visit), data);
}
}
#endif
#endif

#endif
