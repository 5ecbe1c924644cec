/* Loops over a whole Hash that run no Ruby code. */
#include "collection/hash.h"
#include "collection/queries.h"

PRIMITIVE(allocates, result.elements = hash.keys) Array *hash_keys(Hash *hash) {
  Array *keys = array_new(hash->size);
  HASH_EACH(hash, entry) array_push(keys, entry->key);
  return keys;
}

PRIMITIVE(allocates, result.elements = hash.values) Array *hash_values(Hash *hash) {
  Array *values = array_new(hash->size);
  HASH_EACH(hash, entry) array_push(values, entry->value);
  return values;
}

/* A copy with no gaps between its entries, all of whose values the caller goes on to replace. */
PRIMITIVE(allocates, result.keys = hash.keys) Hash *hash_with_keys_of(Hash *hash) { return hash_copy(hash); }

/* Whether no key or value can lead back to the Hash. */
PRIMITIVE(reads) bool hash_is_flat(Hash *hash) {
  HASH_EACH(hash, entry) {
    if (!is_leaf(entry->key) || !is_leaf(entry->value)) return false;
  }
  return true;
}

/* Stores the source's entries, unless one of them needs Ruby code or an error. Doing it all again is then harmless. */
PRIMITIVE(writes, hash.keys = source.keys, hash.values = source.values) bool hash_try_merge(Hash *hash, Hash *source) {
  VALUE stored;
  HASH_EACH(source, entry) {
    if (!hash_try_store(hash, entry->key, entry->value, &stored)) return false;
  }
  return true;
}

/* The same for items that become keys, each with the value true. */
PRIMITIVE(writes, hash.keys = array.elements, hash.values = bool) bool hash_try_add_keys(Hash *hash, Array *array) {
  VALUE stored;
  for (long index = 0; index < array->length; index++) {
    if (!hash_try_store(hash, array_get(array, index), TRUE_VALUE, &stored)) return false;
  }
  return true;
}
