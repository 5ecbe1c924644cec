/* The operations on Arrays and Hashes that are worth keeping out of Ruby. */
#include "boundary.h"
#include "collection/array_edit.h"
#include "heap/vector.h"

API VALUE rb_ary_new(void) { return (VALUE)array_new(3); }

API VALUE rb_ary_new_capa(long capacity) {
  if (UNLIKELY(capacity < 0)) rb_raise(rb_eArgError, "negative array size (or size too big)");
  if (UNLIKELY(capacity > ARRAY_MAX_LENGTH)) rb_raise(rb_eArgError, "array size too big");
  if (UNLIKELY(!heap_can_allocate(capacity * sizeof(VALUE)))) rb_memerror();
  return (VALUE)array_new(capacity ?: 3);
}

API VALUE rb_ary_hidden_new(long capacity) { return rb_ary_new_capa(capacity); }

API VALUE rb_ary_new_from_values(long count, const VALUE *values) {
  return count > 0 && values ? (VALUE)array_from(values, count) : rb_ary_new_capa(count);
}

API VALUE rb_ary_new_from_args(long count, ...) {
  VARIADIC_VALUES(values, count, count);
  return rb_ary_new_from_values(count, values);
}

API VALUE rb_assoc_new(VALUE first, VALUE second) { return (VALUE)array_from((VALUE[]){first, second}, 2); }
API VALUE rb_ary_entry(VALUE array, long index) { return array_at(capi_array(array), index); }
API VALUE rb_ary_dup(VALUE array) { return (VALUE)array_slice(capi_array(array), 0, RARRAY_LEN(array)); }
API VALUE rb_ary_resurrect(VALUE array) { return rb_ary_dup(array); }
API VALUE rb_ary_freeze(VALUE array) { return object_freeze(array); }

static inline Array *changeable(VALUE array) {
  Array *list = capi_array(array);
  rb_check_frozen_inline(array);
  return list;
}

API void rb_ary_modify(VALUE array) { array_own(changeable(array)); }

API void rb_ary_store(VALUE array, long index, VALUE value) {
  if (UNLIKELY(!array_try_store(capi_array(array), index, value, &value))) RUBY("store_item", array, box_word(index), value);
}

API VALUE rb_ary_push(VALUE array, VALUE value) {
  array_push(changeable(array), value);
  return array;
}

API VALUE rb_ary_cat(VALUE array, const VALUE *values, long count) {
  Array *list = changeable(array);
  for (long index = 0; index < count; index++) array_push(list, values[index]);
  return array;
}

API VALUE rb_ary_pop(VALUE array) {
  Array *list = changeable(array);
  VALUE last = array_at(list, -1);
  if (list->length > 0) array_truncate(list, list->length - 1);
  return last;
}

API VALUE rb_ary_shift(VALUE array) { return array_shift(changeable(array)); }
API VALUE rb_check_array_type(VALUE value) { return is_array(value) ? value : RUBY("try_array", value); }
API VALUE rb_check_hash_type(VALUE value) { return is_hash(value) ? value : RUBY("try_hash", value); }

/* The collector frees the items when it frees the Array. */
API void rb_ary_free(VALUE array) { (void)array; }

API VALUE rb_ary_clear(VALUE array) {
  array_truncate(changeable(array), 0);
  return array;
}

/* C may write to these Arrays at any time, with no barrier. So every collection scans them, for as long as they live. */
static Vector lent;

static void sweep_lent(bool full) {
  (void)full;
  size_t kept = 0;
  for (size_t index = 0; index < lent.length; index++) {
    if (heap_survives(lent.items[index])) write_barrier_all((void *)(lent.items[kept++] = lent.items[index]));
  }
  lent.length = kept;
}

API VALUE *rb_ary_ptr_use_start(VALUE array) {
  Array *list = capi_array(array);
  array_own(list);
  if (!(list->header.flags & FLAG_C_ACCESS)) {
    if (!lent.capacity) heap_add_weak_table(sweep_lent);
    list->header.flags |= FLAG_C_ACCESS;
    vector_push(&lent, array);
    write_barrier_all(list);
  }
  return (VALUE *)array_view(list);
}

API void rb_ary_ptr_use_end(VALUE array) { (void)array; }

static inline Hash *as_hash(VALUE hash) {
  Check_Type(hash, T_HASH);
  return (Hash *)hash;
}

API VALUE rb_hash_new(void) { return (VALUE)hash_new(); }

API VALUE rb_hash_new_capa(long capacity) {
  if (capacity < 0) rb_raise(rb_eRuntimeError, "st_table too big");
  return (VALUE)hash_new();
}

API size_t rb_hash_size_num(VALUE hash) { return as_hash(hash)->size; }
API VALUE rb_hash_size(VALUE hash) { return box_fixnum(as_hash(hash)->size); }
API VALUE rb_hash_freeze(VALUE hash) { return object_freeze(hash); }

API VALUE rb_hash_lookup2(VALUE hash, VALUE key, VALUE fallback) {
  VALUE value = CHECKED(hash_lookup, as_hash(hash), key);
  return value == UNDEFINED ? fallback : value;
}

API VALUE rb_hash_lookup(VALUE hash, VALUE key) { return rb_hash_lookup2(hash, key, NIL); }

API VALUE rb_hash_aref(VALUE hash, VALUE key) {
  VALUE value = CHECKED(hash_lookup, as_hash(hash), key);
  if (value != UNDEFINED) return value;
  return class_id_of(hash) == CLASS_Hash && ((Hash *)hash)->fallback == NIL ? NIL : SEND(hash, "default", key);
}

API VALUE rb_hash_aset(VALUE hash, VALUE key, VALUE value) {
  rb_check_frozen_inline(hash);
  CHECKED(hash_store, as_hash(hash), key, value);
  return value;
}

API void rb_hash_bulk_insert(long count, const VALUE *values, VALUE hash) {
  for (long index = 0; index + 1 < count; index += 2) CHECKED(hash_store, as_hash(hash), values[index], values[index + 1]);
}

API VALUE rb_hash_delete(VALUE hash, VALUE key) {
  rb_check_frozen_inline(hash);
  VALUE value = CHECKED(hash_delete, as_hash(hash), key);
  return value == UNDEFINED ? NIL : value;
}

API VALUE rb_hash_dup(VALUE hash) {
  bool is_plain = class_id_of(hash) == CLASS_Hash && ((Hash *)hash)->fallback == NIL;
  return is_plain ? (VALUE)hash_copy((Hash *)hash) : RUBY("copy_hash", hash);
}

typedef struct Walk {
  Hash *hash;
  int (*visit)(VALUE key, VALUE value, VALUE data);
  VALUE data;
} Walk;

static VALUE walk_entries(VALUE state) {
  const Walk *walk = (Walk *)state;
  for (long position = hash_first(walk->hash); position < hash_end(walk->hash); position++) {
    VALUE key = hash_key_at(walk->hash, position);
    if (key == UNDEFINED) continue;
    int verdict = walk->visit(key, hash_value_at(walk->hash, position), walk->data);
    if (verdict == ST_STOP) break;
    if (verdict == ST_DELETE && position < hash_end(walk->hash) && hash_key_at(walk->hash, position) != UNDEFINED)
      hash_delete_at(walk->hash, position);
  }
  return NIL;
}

API void rb_hash_foreach(VALUE hash, int (*visit)(VALUE key, VALUE value, VALUE data), VALUE data) {
  Walk walk = {as_hash(hash), visit, data};
  hash_enter(walk.hash);
  bool is_done = capi_attempt(walk_entries, (VALUE)&walk, &data);
  hash_leave(walk.hash);
  if (!is_done) capi_unwind();
}

typedef struct Merging {
  VALUE hash;
  rb_hash_update_func *choose;
} Merging;

static int merge_entry(VALUE key, VALUE value, VALUE state) {
  const Merging *merging = (Merging *)state;
  VALUE old = merging->choose ? rb_hash_lookup2(merging->hash, key, Qundef) : Qundef;
  rb_hash_aset(merging->hash, key, old == Qundef ? value : merging->choose(key, old, value));
  return ST_CONTINUE;
}

API VALUE rb_hash_update_by(VALUE hash, VALUE other, rb_hash_update_func *choose) {
  rb_hash_foreach(rb_convert_type(other, T_HASH, "Hash", "to_hash"), merge_entry, (VALUE)&(Merging){hash, choose});
  return hash;
}

API void rb_set_foreach(VALUE set, int (*visit)(VALUE element, VALUE data), VALUE data) {
  VALUE elements = SEND(set, "to_a");
  for (long index = 0; index < RARRAY_LEN(elements); index++) {
    int verdict = visit(RARRAY_AREF(elements, index), data);
    if (verdict == ST_STOP) return;
    if (verdict == ST_DELETE) rb_set_delete(set, RARRAY_AREF(elements, index));
  }
}
