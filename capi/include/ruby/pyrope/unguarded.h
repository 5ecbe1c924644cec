/* For snippets of inline C that run with no jump guard, so that native code can inline them.
 *
 * Each macro here does the usual case in place. For any other it calls the real one under a guard, and returns from
 * the snippet if that raises. A snippet that names anything else which may raise gets a guard of its own.
 */

#define PYROPE_SLOW_PATH(name, call) \
  __attribute__((cold, unused)) static VALUE pyrope_slow_##name(VALUE address) { \
    VALUE *operands = (VALUE *)address; \
    operands[0] = (VALUE)(call); \
    return Qnil; \
  }

PYROPE_SLOW_PATH(long, NUM2LONG(operands[0]))
PYROPE_SLOW_PATH(ulong, NUM2ULONG(operands[0]))
PYROPE_SLOW_PATH(long_long, NUM2LL(operands[0]))
PYROPE_SLOW_PATH(ulong_long, NUM2ULL(operands[0]))
PYROPE_SLOW_PATH(int, NUM2INT(operands[0]))
PYROPE_SLOW_PATH(uint, NUM2UINT(operands[0]))
PYROPE_SLOW_PATH(float, DBL2NUM(NUM2DBL(operands[0])))
PYROPE_SLOW_PATH(string, pyrope_as_string(operands[0]))
PYROPE_SLOW_PATH(array, pyrope_as_array(operands[0]))
PYROPE_SLOW_PATH(modify, (rb_str_modify(operands[0]), 0))
PYROPE_SLOW_PATH(push, rb_ary_push(operands[0], operands[1]))
PYROPE_SLOW_PATH(store, (rb_ary_store(operands[0], (long)operands[1], operands[2]), 0))

#define PYROPE_SLOWLY(name, ...) \
  ({ \
    VALUE pyrope_operands[] = {__VA_ARGS__}; \
    if (pyrope_run_guarded(ec, self, pyrope_slow_##name, (VALUE)pyrope_operands) == PYROPE_FAILED) return PYROPE_FAILED; \
    pyrope_operands[0]; \
  })

#define PYROPE_TO_INTEGER(type, name, value, lowest, highest) \
  ({ \
    VALUE pyrope_number = (value); \
    pyrope_is_between(pyrope_number, lowest, highest) ? (type)FIX2LONG(pyrope_number) : (type)PYROPE_SLOWLY(name, pyrope_number); \
  })

#define PYROPE_CHECKED(name, type, value) \
  ({ \
    VALUE pyrope_object = (value); \
    if (RB_UNLIKELY(!pyrope_has_type(pyrope_object, type))) PYROPE_SLOWLY(name, pyrope_object); \
    pyrope_object; \
  })

PYROPE_INLINE bool pyrope_can_change(VALUE value, int type) {
  return RB_LIKELY(pyrope_has_type(value, type) && !(PYROPE_HEADER(value)->flags & (PYROPE_FROZEN | PYROPE_CHILLED)));
}

/* Whether a store needs no copy of shared items, and no write barrier. */
PYROPE_INLINE bool pyrope_can_store(VALUE array, long index, VALUE value) {
  int obstacles = PYROPE_FROZEN | PYROPE_SHARED | (RB_SPECIAL_CONST_P(value) ? 0 : PYROPE_BARRIER);
  return RB_LIKELY(pyrope_has_type(array, PYROPE_ARRAY) && !(PYROPE_HEADER(array)->flags & obstacles) &&
                   (unsigned long)index < ((struct pyrope_array *)array)->length);
}

#undef NUM2LONG
#undef NUM2ULONG
#undef NUM2LL
#undef NUM2ULL
#undef NUM2SIZET
#undef NUM2INT
#undef NUM2UINT
#undef NUM2DBL
#undef RSTRING_PTR
#undef RSTRING_LEN
#undef RARRAY_LEN
#undef RARRAY_AREF
#undef RARRAY_ASET

#define NUM2LONG(value) PYROPE_TO_INTEGER(long, long, value, LONG_MIN, LONG_MAX)
#define NUM2ULONG(value) PYROPE_TO_INTEGER(unsigned long, ulong, value, LONG_MIN, LONG_MAX)
#define NUM2LL(value) PYROPE_TO_INTEGER(long long, long_long, value, LONG_MIN, LONG_MAX)
#define NUM2ULL(value) PYROPE_TO_INTEGER(unsigned long long, ulong_long, value, LONG_MIN, LONG_MAX)
#define NUM2SIZET(value) NUM2ULONG(value)
#define NUM2INT(value) PYROPE_TO_INTEGER(int, int, value, INT_MIN, INT_MAX)
#define NUM2UINT(value) PYROPE_TO_INTEGER(unsigned, uint, value, INT_MIN, UINT_MAX)

#define NUM2DBL(value) \
  ({ \
    VALUE pyrope_real = (value); \
    FIXNUM_P(pyrope_real) ? (double)FIX2LONG(pyrope_real) \
                          : RFLOAT_VALUE(RB_LIKELY(RB_FLOAT_TYPE_P(pyrope_real)) ? pyrope_real : PYROPE_SLOWLY(float, pyrope_real)); \
  })

#define RSTRING_PTR(value) RSTRING_PTR(PYROPE_CHECKED(string, PYROPE_STRING, value))
#define RSTRING_LEN(value) RSTRING_LEN(PYROPE_CHECKED(string, PYROPE_STRING, value))
#define RARRAY_LEN(value) RARRAY_LEN(PYROPE_CHECKED(array, PYROPE_ARRAY, value))
#define RARRAY_AREF(value, index) RARRAY_AREF(PYROPE_CHECKED(array, PYROPE_ARRAY, value), index)
#define rb_ary_entry(array, index) RARRAY_AREF(array, index)

#define rb_str_modify(string) \
  ({ \
    VALUE pyrope_string = (string); \
    if (pyrope_can_change(pyrope_string, PYROPE_STRING)) rb_str_modify(pyrope_string); \
    else PYROPE_SLOWLY(modify, pyrope_string); \
  })

#define rb_ary_push(array, value) \
  ({ \
    VALUE pyrope_pair[] = {array, value}; \
    pyrope_can_change(pyrope_pair[0], PYROPE_ARRAY) ? rb_ary_push(pyrope_pair[0], pyrope_pair[1]) \
                                                    : PYROPE_SLOWLY(push, pyrope_pair[0], pyrope_pair[1]); \
  })

#define RARRAY_ASET(array, index, value) rb_ary_store(array, index, value)
#define rb_ary_store(array, index, value) \
  ({ \
    VALUE pyrope_list = (array), pyrope_index = (long)(index), pyrope_item = (value); \
    if (pyrope_can_store(pyrope_list, pyrope_index, pyrope_item)) ((struct pyrope_array *)pyrope_list)->items[pyrope_index] = pyrope_item; \
    else PYROPE_SLOWLY(store, pyrope_list, pyrope_index, pyrope_item); \
  })
