/* Arrays, Hashes and Structs. */
#ifndef PYROPE_COLLECTIONS_H
#define PYROPE_COLLECTIONS_H 1

PYROPE_INLINE const struct pyrope_array *pyrope_as_array(VALUE array) {
  if (RB_UNLIKELY(!pyrope_has_type(array, PYROPE_ARRAY))) rb_unexpected_type(array, T_ARRAY);
  return (const struct pyrope_array *)array;
}

PYROPE_INLINE long RARRAY_LEN(VALUE array) { return pyrope_as_array(array)->length; }
PYROPE_INLINE int RARRAY_LENINT(VALUE array) { return (int)RARRAY_LEN(array); }
PYROPE_INLINE const VALUE *RARRAY_CONST_PTR(VALUE array) { return pyrope_as_array(array)->items; }

PYROPE_INLINE VALUE RARRAY_AREF(VALUE array, long index) {
  const struct pyrope_array *list = pyrope_as_array(array);
  return RB_LIKELY((unsigned long)index < list->length) ? list->items[index] : rb_ary_entry(array, index);
}

#define RARRAY_ASET rb_ary_store
#define RARRAY_PTR rb_ary_ptr_use_start
#define RARRAY_PTR_USE(array, name, statement) \
  do { \
    VALUE *name = rb_ary_ptr_use_start(array); \
    statement; \
  } while (0)
#define rb_array_len RARRAY_LEN
#define rb_array_const_ptr RARRAY_CONST_PTR

#define rb_ary_new2 rb_ary_new_capa
#define rb_ary_new3 rb_ary_new_from_args
#define rb_ary_new4 rb_ary_new_from_values
#define rb_ary_tmp_new rb_ary_hidden_new

#define RHASH_SIZE rb_hash_size_num
#define RHASH_EMPTY_P(hash) (rb_hash_size_num(hash) == 0)
#define RHASH_SET_IFNONE rb_hash_set_ifnone

/* A Hash has no st_table. The `+` makes any use but `RHASH_TBL(hash)->num_entries` an error. */
struct pyrope_hash_size {
  st_index_t num_entries;
};
#define RHASH_TBL(hash) +(&(const struct pyrope_hash_size){rb_hash_size_num(hash)})

#define RSTRUCT_LEN(record) RB_NUM2LONG(rb_struct_size(record))
#define RSTRUCT_GET(record, index) rb_struct_aref(record, RB_INT2NUM(index))
#define RSTRUCT_SET(record, index, value) rb_struct_aset(record, RB_INT2NUM(index), value)

#define RREGEXP_SRC pyrope_regexp_source
#define RREGEXP_SRC_PTR(regexp) RSTRING_PTR(RREGEXP_SRC(regexp))
#define RREGEXP_SRC_LEN(regexp) RSTRING_LEN(RREGEXP_SRC(regexp))

#endif
