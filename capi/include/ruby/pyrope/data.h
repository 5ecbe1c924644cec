/* Objects that wrap C data, and what the collector must be told. */
#ifndef PYROPE_DATA_H
#define PYROPE_DATA_H 1

#define HAVE_TYPE_RB_DATA_TYPE_T 1
#define HAVE_RB_DATA_TYPE_T_FUNCTION 1
#define HAVE_RB_DATA_TYPE_T_PARENT 1

#define RUBY_DEFAULT_FREE ((RUBY_DATA_FUNC)-1)
#define RUBY_NEVER_FREE ((RUBY_DATA_FUNC)0)
#define RUBY_TYPED_DEFAULT_FREE RUBY_DEFAULT_FREE
#define RUBY_TYPED_NEVER_FREE RUBY_NEVER_FREE

#define RUBY_TYPED_FREE_IMMEDIATELY 1
#define RUBY_TYPED_EMBEDDABLE 2
#define RUBY_TYPED_WB_PROTECTED (1 << 5)
#define RUBY_TYPED_FROZEN_SHAREABLE (1 << 8)
#define RUBY_TYPED_DECL_MARKING (1 << 14)

/* With RUBY_TYPED_DECL_MARKING, a list of offsets stands in the place of the function that marks. */
#define RUBY_REF_EDGE(type, field) offsetof(type, field)
#define RUBY_REF_END SIZE_MAX
#define RUBY_REFERENCES(name) static const size_t name[]
#define RUBY_REFERENCES_START(name) RUBY_REFERENCES(name) = {
#define RUBY_REFERENCES_END RUBY_REF_END}

#define RDATA(object) pyrope_data((VALUE)(object))
#define RTYPEDDATA RDATA
#define DATA_PTR(object) (RDATA(object)->data)
#define RTYPEDDATA_DATA DATA_PTR
#define RTYPEDDATA_GET_DATA DATA_PTR
#define RTYPEDDATA_TYPE(object) (RDATA(object)->type)
#define RTYPEDDATA_P(object) (RTYPEDDATA_TYPE(object) != NULL)
#define RTYPEDDATA_EMBEDDED_P(object) ((void)(object), false)
#define Check_TypedStruct rb_check_typeddata
#define rb_data_object_alloc rb_data_object_wrap
#define rb_data_typed_object_alloc rb_data_typed_object_wrap

PYROPE_INLINE void *rb_data_object_get(VALUE object) {
  rb_check_type(object, T_DATA);
  return DATA_PTR(object);
}

#define Data_Wrap_Struct(klass, mark, free, pointer) \
  rb_data_object_wrap(klass, (void *)(pointer), (RUBY_DATA_FUNC)(mark), (RUBY_DATA_FUNC)(free))
#define Data_Make_Struct(klass, type, mark, free, pointer) \
  __extension__({ \
    VALUE pyrope_made = rb_data_object_zalloc(klass, sizeof(type), (RUBY_DATA_FUNC)(mark), (RUBY_DATA_FUNC)(free)); \
    (pointer) = (type *)DATA_PTR(pyrope_made); \
    (void)(pointer); \
    pyrope_made; \
  })
#define Data_Get_Struct(object, type, pointer) ((pointer) = (type *)rb_data_object_get(object))

#define TypedData_Wrap_Struct(klass, data_type, pointer) rb_data_typed_object_wrap(klass, pointer, data_type)
#define TypedData_Make_Struct(klass, type, data_type, pointer) \
  __extension__({ \
    VALUE pyrope_made = rb_data_typed_object_zalloc(klass, sizeof(type), data_type); \
    (pointer) = (type *)DATA_PTR(pyrope_made); \
    (void)(pointer); \
    pyrope_made; \
  })
#define TypedData_Get_Struct(object, type, data_type, pointer) ((pointer) = (type *)rb_check_typeddata(object, data_type))

PYROPE_INLINE VALUE rb_data_typed_object_make(VALUE klass, const rb_data_type_t *type, void **pointer, size_t size) {
  VALUE made = rb_data_typed_object_zalloc(klass, size, type);
  *pointer = DATA_PTR(made);
  return made;
}

PYROPE_INLINE VALUE pyrope_written(VALUE holder, VALUE value) {
  if (!RB_SPECIAL_CONST_P(value) && (PYROPE_HEADER(holder)->flags & PYROPE_BARRIER)) rb_gc_writebarrier(holder, value);
  return holder;
}

PYROPE_INLINE VALUE pyrope_write(VALUE holder, VALUE *field, VALUE value) { return pyrope_written(holder, *field = value); }

#define RB_OBJ_WRITE(holder, field, value) pyrope_write((VALUE)(holder), (VALUE *)(field), (VALUE)(value))
#define RB_OBJ_WRITTEN(holder, old, value) ((void)(old), pyrope_written((VALUE)(holder), (VALUE)(value)))
#define RB_OBJ_WB_UNPROTECT rb_gc_writebarrier_unprotect
#define OBJ_WB_UNPROTECT rb_gc_writebarrier_unprotect

#define RB_GC_GUARD(variable) \
  (*__extension__({ \
    volatile VALUE *pyrope_guarded = &(variable); \
    __asm__ __volatile__("" : : "m"(*pyrope_guarded)); \
    pyrope_guarded; \
  }))

#endif
