/* Telling values apart, and what all objects have. */
#ifndef PYROPE_VALUES_H
#define PYROPE_VALUES_H 1

#define Qfalse ((VALUE)RUBY_Qfalse)
#define Qnil ((VALUE)RUBY_Qnil)
#define Qtrue ((VALUE)RUBY_Qtrue)
#define Qundef ((VALUE)RUBY_Qundef)
#define FIXNUM_FLAG RUBY_FIXNUM_FLAG
#define USE_FLONUM 1
#define USE_RGENGC 1

#define T_NONE RUBY_T_NONE
#define T_OBJECT RUBY_T_OBJECT
#define T_CLASS RUBY_T_CLASS
#define T_MODULE RUBY_T_MODULE
#define T_FLOAT RUBY_T_FLOAT
#define T_STRING RUBY_T_STRING
#define T_REGEXP RUBY_T_REGEXP
#define T_ARRAY RUBY_T_ARRAY
#define T_HASH RUBY_T_HASH
#define T_STRUCT RUBY_T_STRUCT
#define T_BIGNUM RUBY_T_BIGNUM
#define T_FILE RUBY_T_FILE
#define T_DATA RUBY_T_DATA
#define T_MATCH RUBY_T_MATCH
#define T_COMPLEX RUBY_T_COMPLEX
#define T_RATIONAL RUBY_T_RATIONAL
#define T_NIL RUBY_T_NIL
#define T_TRUE RUBY_T_TRUE
#define T_FALSE RUBY_T_FALSE
#define T_SYMBOL RUBY_T_SYMBOL
#define T_FIXNUM RUBY_T_FIXNUM
#define T_UNDEF RUBY_T_UNDEF
#define T_IMEMO RUBY_T_IMEMO
#define T_NODE RUBY_T_NODE
#define T_ICLASS RUBY_T_ICLASS
#define T_ZOMBIE RUBY_T_ZOMBIE
#define T_MOVED RUBY_T_MOVED
#define T_MASK RUBY_T_MASK

#define PYROPE_HEADER(object) ((struct pyrope_header *)(object))

PYROPE_INLINE bool RB_TEST(VALUE value) { return value & ~Qnil; }
PYROPE_INLINE bool RB_NIL_P(VALUE value) { return value == Qnil; }
PYROPE_INLINE bool RB_UNDEF_P(VALUE value) { return value == Qundef; }
PYROPE_INLINE bool RB_NIL_OR_UNDEF_P(VALUE value) { return value == Qnil || value == Qundef; }
PYROPE_INLINE bool RB_FIXNUM_P(VALUE value) { return value & RUBY_FIXNUM_FLAG; }
PYROPE_INLINE bool RB_FLONUM_P(VALUE value) { return (value & RUBY_FLONUM_MASK) == RUBY_FLONUM_FLAG; }
PYROPE_INLINE bool RB_SYMBOL_P(VALUE value) { return (uint8_t)value == RUBY_SYMBOL_FLAG; }
PYROPE_INLINE bool RB_IMMEDIATE_P(VALUE value) { return value & RUBY_IMMEDIATE_MASK; }
PYROPE_INLINE bool RB_SPECIAL_CONST_P(VALUE value) { return RB_IMMEDIATE_P(value) || value == Qfalse; }
PYROPE_INLINE VALUE rb_special_const_p(VALUE value) { return RB_SPECIAL_CONST_P(value) ? Qtrue : Qfalse; }

PYROPE_INLINE bool pyrope_has_type(VALUE value, int type) {
  return !RB_SPECIAL_CONST_P(value) && PYROPE_HEADER(value)->type == type;
}

PYROPE_INLINE bool RB_INTEGER_TYPE_P(VALUE value) { return RB_FIXNUM_P(value) || pyrope_has_type(value, PYROPE_BIGNUM); }
PYROPE_INLINE bool RB_FLOAT_TYPE_P(VALUE value) { return RB_FLONUM_P(value) || pyrope_has_type(value, PYROPE_FLOAT); }

PYROPE_INLINE enum ruby_value_type rb_type(VALUE value) {
  if (!RB_SPECIAL_CONST_P(value)) {
    int type = PYROPE_HEADER(value)->type;
    if (type == PYROPE_STRING) return T_STRING;
    if (type == PYROPE_ARRAY) return T_ARRAY;
    return type == PYROPE_HASH ? T_HASH : pyrope_object_type(value);
  }
  if (RB_FIXNUM_P(value)) return T_FIXNUM;
  if (RB_FLONUM_P(value)) return T_FLOAT;
  if (RB_SYMBOL_P(value)) return T_SYMBOL;
  return value == Qnil ? T_NIL : value == Qtrue ? T_TRUE : value == Qfalse ? T_FALSE : T_UNDEF;
}

PYROPE_INLINE __attribute__((__always_inline__)) bool RB_TYPE_P(VALUE value, int type) {
  switch (__builtin_constant_p(type) ? type : T_NONE) {
  case T_STRING: return pyrope_has_type(value, PYROPE_STRING);
  case T_ARRAY: return pyrope_has_type(value, PYROPE_ARRAY);
  case T_HASH: return pyrope_has_type(value, PYROPE_HASH);
  case T_BIGNUM: return pyrope_has_type(value, PYROPE_BIGNUM);
  case T_FLOAT: return RB_FLOAT_TYPE_P(value);
  case T_FIXNUM: return RB_FIXNUM_P(value);
  case T_SYMBOL: return RB_SYMBOL_P(value);
  case T_NIL: return value == Qnil;
  case T_TRUE: return value == Qtrue;
  case T_FALSE: return value == Qfalse;
  default: return (int)rb_type(value) == type;
  }
}

PYROPE_INLINE __attribute__((__always_inline__)) void Check_Type(VALUE value, int type) {
  if (RB_UNLIKELY(type == T_DATA || !RB_TYPE_P(value, type))) rb_check_type(value, type);
}

#define RTEST(value) RB_TEST((VALUE)(value))
#define NIL_P(value) RB_NIL_P((VALUE)(value))
#define FIXNUM_P RB_FIXNUM_P
#define FLONUM_P RB_FLONUM_P
#define SYMBOL_P RB_SYMBOL_P
#define STATIC_SYM_P RB_SYMBOL_P
#define RB_STATIC_SYM_P RB_SYMBOL_P
#define DYNAMIC_SYM_P(value) ((void)(value), false)
#define RB_DYNAMIC_SYM_P DYNAMIC_SYM_P
#define IMMEDIATE_P RB_IMMEDIATE_P
#define SPECIAL_CONST_P RB_SPECIAL_CONST_P
#define TYPE(value) ((int)rb_type((VALUE)(value)))
#define BUILTIN_TYPE rb_type
#define RB_BUILTIN_TYPE rb_type
#define rb_type_p RB_TYPE_P
#define rb_integer_type_p RB_INTEGER_TYPE_P
#define CLASS_OF rb_class_of
#define RBASIC_CLASS pyrope_basic_class
#define RCLASS_SUPER rb_class_get_superclass

/* Any object has FL_FREEZE, a class FL_SINGLETON, and a data object the user's flags. */
enum ruby_fl_type {
  RUBY_FL_SHAREABLE = 1 << 8,
  RUBY_FL_EXIVAR = 1 << 10,
  RUBY_FL_FREEZE = 1 << 11,
  RUBY_FL_USHIFT = 12,
  RUBY_FL_SINGLETON = 1 << 13
};
#define FL_SHAREABLE ((VALUE)RUBY_FL_SHAREABLE)
#define FL_EXIVAR ((VALUE)RUBY_FL_EXIVAR)
#define FL_FREEZE ((VALUE)RUBY_FL_FREEZE)
#define FL_SINGLETON ((VALUE)RUBY_FL_SINGLETON)
#define FL_USHIFT RUBY_FL_USHIFT
#define FL_USER0 ((VALUE)1 << (FL_USHIFT + 0))
#define FL_USER1 ((VALUE)1 << (FL_USHIFT + 1))
#define FL_USER2 ((VALUE)1 << (FL_USHIFT + 2))
#define FL_USER3 ((VALUE)1 << (FL_USHIFT + 3))
#define FL_USER4 ((VALUE)1 << (FL_USHIFT + 4))
#define FL_USER5 ((VALUE)1 << (FL_USHIFT + 5))
#define FL_USER6 ((VALUE)1 << (FL_USHIFT + 6))
#define FL_USER7 ((VALUE)1 << (FL_USHIFT + 7))
#define FL_USER8 ((VALUE)1 << (FL_USHIFT + 8))
#define FL_USER9 ((VALUE)1 << (FL_USHIFT + 9))
#define FL_USER10 ((VALUE)1 << (FL_USHIFT + 10))
#define FL_USER11 ((VALUE)1 << (FL_USHIFT + 11))
#define FL_USER12 ((VALUE)1 << (FL_USHIFT + 12))
#define FL_USER13 ((VALUE)1 << (FL_USHIFT + 13))
#define FL_USER14 ((VALUE)1 << (FL_USHIFT + 14))
#define FL_USER15 ((VALUE)1 << (FL_USHIFT + 15))
#define FL_USER16 ((VALUE)1 << (FL_USHIFT + 16))
#define FL_USER17 ((VALUE)1 << (FL_USHIFT + 17))
#define FL_USER18 ((VALUE)1 << (FL_USHIFT + 18))
#define FL_USER19 ((VALUE)1 << (FL_USHIFT + 19))

#define RBASIC_FLAGS pyrope_flags
#define RBASIC_SET_FLAGS pyrope_set_flags
#define RB_FL_ABLE(value) (!RB_SPECIAL_CONST_P(value))
#define RB_FL_TEST(value, flags) (pyrope_flags(value) & (flags))
#define RB_FL_ANY(value, flags) (RB_FL_TEST(value, flags) != 0)
PYROPE_INLINE bool RB_FL_ALL(VALUE value, VALUE flags) { return RB_FL_TEST(value, flags) == flags; }
PYROPE_INLINE void RB_FL_SET(VALUE value, VALUE flags) { pyrope_set_flags(value, pyrope_flags(value) | flags); }
PYROPE_INLINE void RB_FL_UNSET(VALUE value, VALUE flags) { pyrope_set_flags(value, pyrope_flags(value) & ~flags); }
#define FL_ABLE RB_FL_ABLE
#define FL_TEST RB_FL_TEST
#define FL_ANY RB_FL_ANY
#define FL_ALL RB_FL_ALL
#define FL_SET RB_FL_SET
#define FL_UNSET RB_FL_UNSET
#define FL_TEST_RAW RB_FL_TEST
#define RB_FL_TEST_RAW RB_FL_TEST
#define FL_ANY_RAW RB_FL_ANY
#define RB_FL_ANY_RAW RB_FL_ANY
#define FL_SET_RAW RB_FL_SET
#define RB_FL_SET_RAW RB_FL_SET
#define FL_UNSET_RAW RB_FL_UNSET
#define RB_FL_UNSET_RAW RB_FL_UNSET

/* Objects have no such part, so this is a copy, which can only be read. */
struct RBasic {
  VALUE flags, klass;
};

PYROPE_INLINE const struct RBasic *pyrope_describe(VALUE object, struct RBasic *basic) {
  basic->flags = pyrope_flags(object) | rb_type(object);
  basic->klass = pyrope_basic_class(object);
  return basic;
}

#ifdef __cplusplus
struct pyrope_basic_copy {
  struct RBasic basic;
  const struct RBasic *of(VALUE object) { return pyrope_describe(object, &basic); }
};
#define RBASIC(object) (pyrope_basic_copy().of((VALUE)(object)))
#else
#define RBASIC(object) pyrope_describe((VALUE)(object), &(struct RBasic){0, 0})
#endif

PYROPE_INLINE bool RB_OBJ_FROZEN(VALUE value) {
  return RB_SPECIAL_CONST_P(value) || (PYROPE_HEADER(value)->flags & PYROPE_FROZEN);
}

PYROPE_INLINE void rb_check_frozen_inline(VALUE value) {
  if (RB_UNLIKELY(RB_SPECIAL_CONST_P(value) || (PYROPE_HEADER(value)->flags & (PYROPE_FROZEN | PYROPE_CHILLED))))
    rb_check_frozen(value);
}

#define OBJ_FROZEN RB_OBJ_FROZEN
#define OBJ_FROZEN_RAW RB_OBJ_FROZEN
#define RB_OBJ_FROZEN_RAW RB_OBJ_FROZEN
#define OBJ_FREEZE rb_obj_freeze_inline
#define OBJ_FREEZE_RAW rb_obj_freeze_inline
#define RB_OBJ_FREEZE rb_obj_freeze_inline
#define RB_OBJ_FREEZE_RAW rb_obj_freeze_inline
#define RB_OBJ_INIT_COPY(copy, original) ((copy) != (original) && (rb_obj_init_copy(copy, original), 1))
#define OBJ_INIT_COPY RB_OBJ_INIT_COPY

/* An ID is its Symbol; but that of a one-character operator is the character, as in `rb_funcall(a, '+', 1, b)`. */
PYROPE_INLINE VALUE RB_ID2SYM(ID id) { return RB_LIKELY(RB_SYMBOL_P(id)) ? id : rb_id2sym(id); }
#define ID2SYM RB_ID2SYM
#define SYM2ID rb_sym2id
#define RB_SYM2ID rb_sym2id

#define RUBY_CONST_ID_CACHE(result, name) \
  { \
    static ID pyrope_id; \
    result RB_LIKELY(pyrope_id) ? pyrope_id : (pyrope_id = (rb_intern)(name)); \
  }
#define RUBY_CONST_ID(variable, name) do RUBY_CONST_ID_CACHE((variable) =, name) while (0)
#define CONST_ID RUBY_CONST_ID
#define rb_intern_const rb_intern

#ifndef PYROPE_BUILDING_CAPI
#define rb_check_frozen(value) rb_check_frozen_inline(value)
#ifndef __cplusplus /* where it may initialize a global */
#define rb_intern(name) (__builtin_constant_p(name) ? __extension__(RUBY_CONST_ID_CACHE(, name)) : (rb_intern)(name))
#endif
#endif

#define rb_stdin rb_ractor_stdin()
#define rb_stdout rb_ractor_stdout()
#define rb_stderr rb_ractor_stderr()
#define rb_defout rb_stdout
#define rb_fs rb_gv_get("$;")
#define rb_rs rb_gv_get("$/")
#define rb_output_fs rb_gv_get("$,")
#define rb_output_rs rb_gv_get("$\\")
#define rb_argv rb_get_argv()
#define ruby_verbose (*rb_ruby_verbose_ptr())
#define ruby_debug (*rb_ruby_debug_ptr())

#define HAVE_RB_EXT_RESOLVE_SYMBOL 1
#define HAVE_RB_REG_NEW_STR 1
#define HAVE_RB_EXT_RACTOR_SAFE 1
#define RB_EXT_RACTOR_SAFE rb_ext_ractor_safe

#endif
