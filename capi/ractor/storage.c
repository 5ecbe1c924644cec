/* What each Ractor keeps for an extension. A key's address is its name there. */
#include "boundary.h"
#include "ruby/ractor.h"

struct rb_ractor_local_key_struct {
  rb_data_type_t type; /* of the object that holds a pointer */
};

API const struct rb_ractor_local_storage_type rb_ractor_local_storage_type_free = {NULL, ruby_xfree};

API rb_ractor_local_key_t rb_ractor_local_storage_ptr_newkey(const struct rb_ractor_local_storage_type *type) {
  rb_ractor_local_key_t key = ZALLOC(struct rb_ractor_local_key_struct);
  key->type = (rb_data_type_t){"ractor_local", .function = {.dmark = type ? type->mark : NULL, .dfree = type ? type->free : NULL}};
  return key;
}

API rb_ractor_local_key_t rb_ractor_local_storage_value_newkey(void) { return rb_ractor_local_storage_ptr_newkey(NULL); }

API bool rb_ractor_local_storage_value_lookup(rb_ractor_local_key_t key, VALUE *value) {
  VALUE found = rb_hash_lookup2(RUBY("ractor_locals"), LONG2FIX(key), Qundef);
  if (found != Qundef) *value = found;
  return found != Qundef;
}

API VALUE rb_ractor_local_storage_value(rb_ractor_local_key_t key) { return rb_hash_lookup(RUBY("ractor_locals"), LONG2FIX(key)); }

API void rb_ractor_local_storage_value_set(rb_ractor_local_key_t key, VALUE value) {
  rb_hash_aset(RUBY("ractor_locals"), LONG2FIX(key), value);
}

API void *rb_ractor_local_storage_ptr(rb_ractor_local_key_t key) {
  VALUE holder = rb_ractor_local_storage_value(key);
  return holder == NIL ? NULL : DATA_PTR(holder);
}

API void rb_ractor_local_storage_ptr_set(rb_ractor_local_key_t key, void *pointer) {
  VALUE holder = rb_ractor_local_storage_value(key);
  if (holder == NIL) rb_ractor_local_storage_value_set(key, TypedData_Wrap_Struct(0, &key->type, pointer));
  else DATA_PTR(holder) = pointer;
}
