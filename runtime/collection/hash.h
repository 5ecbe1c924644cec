/* Hashes: entries in order of insertion, and for more than a few of them an index of their positions. */
#pragma once

#include "heap/heap.h"

/* In the header's detail. */
enum { HASH_BY_IDENTITY = 1, HASH_HAS_DEFAULT_PROC = 2, HASH_RUBY2_KEYWORDS = 4 };

typedef struct HashEntry {
  VALUE key; /* `undefined` once deleted */
  VALUE value;
  uint64_t code;
} HashEntry;

struct Hash {
  Header header;
  uint32_t size;
  uint32_t first; /* the entries before it are deleted */
  uint32_t end;
  uint32_t capacity;
  HashEntry *entries;
  uint32_t *index; /* 2 * capacity slots, as hash.c describes; NULL while the entries are few enough to scan */
  VALUE fallback;  /* the default value, or the default Proc */
  long iterations; /* how many loops over it are running */
  HashEntry inline_entries[]; /* a short literal's, until it grows */
};

void hashes_boot(void);

/* Keyed by a secret that differs in each process, so that keys cannot be chosen to collide. */
uint64_t hash_bytes(const void *bytes, size_t length);
uint64_t hash_word(uint64_t word);

/* For the runtime's own tables, whose keys are compared by identity. `table_get` gives `undefined` for a missing
 * key. */
Hash *table_new(void);
VALUE table_get(const Hash *table, VALUE key);
void table_set(Hash *table, VALUE key, VALUE value);
void table_delete(Hash *table, VALUE key);

/* Works the codes out again in place, after the secret has changed. No key may need its `hash` method called. */
void hash_recode(Hash *hash);

#define HASH_EACH(hash, entry) \
  for (const HashEntry *entry = (hash)->entries + (hash)->first; entry < (hash)->entries + (hash)->end; entry++) \
    if (entry->key != UNDEFINED)

/* `items` has each key and then its value. For the second, the keys are Symbols that all differ. */
VALUE hash_from(Frame *frame, const VALUE *items, long count);
Hash *hash_from_symbols(const VALUE *items, long count);

/* Where a Symbol or a fixnum is among the entries, or -1. */
long hash_position_of(const Hash *hash, VALUE key);

PRIMITIVE(allocates, plain) Hash *hash_new(void);
/* A plain Hash with the same entries and the same way of comparing keys, but no default. */
PRIMITIVE(allocates, result.keys = hash.keys, result.values = hash.values, plain) Hash *hash_copy(Hash *hash);
/* Takes over the entries and the way of comparing keys. */
PRIMITIVE(writes, hash.keys = source.keys, hash.values = source.values) void hash_replace(Hash *hash, Hash *source);
PRIMITIVE(writes) void hash_clear(Hash *hash);

/* `undefined` if the key is missing. These may call a key's `hash` and `eql?`. None checks for a frozen hash. */
PRIMITIVE(calls, result = hash.values, result = undefined) VALUE hash_lookup(Frame *frame, Hash *hash, VALUE key);
PRIMITIVE(calls, result = hash.values, result = undefined) VALUE hash_delete(Frame *frame, Hash *hash, VALUE key);
/* The same as `hash_lookup`, for a Symbol or a fixnum. */
PRIMITIVE(reads, result = hash.values, result = undefined)
static inline VALUE hash_lookup_by_identity(Hash *hash, VALUE key) { return table_get(hash, key); }
/* Stores an interned copy of a new String key. Raises if the key is new and the hash is being iterated. */
PRIMITIVE(calls, hash.keys = key, hash.values = value, result = value)
VALUE hash_store(Frame *frame, Hash *hash, VALUE key, VALUE value);

/* `hash[key]`, `hash.key?(key)` and `hash[key] = value`. Each fails where it would have to run Ruby code or raise. */
PRIMITIVE(reads, partial, result = hash.values, result = missing)
bool hash_try_get(Hash *hash, VALUE key, VALUE *result);
PRIMITIVE(reads, partial) bool hash_try_has_key(Hash *hash, VALUE key, bool *result);
PRIMITIVE(writes, partial, hash.keys = key, hash.values = value, result = value)
bool hash_try_store(Hash *hash, VALUE key, VALUE value, VALUE *result);

/* The same in two steps, so that several can share one search. It gives the key's position; or for a missing key its
 * code, with the sign bit set; or HASH_NEEDS_CALLS. That holds until anything is written. */
#define HASH_NEEDS_CALLS INT64_MAX
PRIMITIVE(reads) Word hash_search(Hash *hash, VALUE key);
bool hash_try_add(Hash *hash, Word found, VALUE key, VALUE value);

PRIMITIVE(reads) static inline VALUE hash_lookup_found(Hash *hash, Word found) {
  return found >= 0 ? hash->entries[found].value : UNDEFINED;
}

PRIMITIVE(reads, partial) static inline bool hash_try_get_found(Hash *hash, Word found, VALUE *result) {
  if (UNLIKELY(found == HASH_NEEDS_CALLS)) return false;
  *result = found >= 0 ? hash->entries[found].value : hash->fallback;
  return found >= 0 || !(hash->header.detail & HASH_HAS_DEFAULT_PROC);
}

PRIMITIVE(reads, partial) static inline bool hash_try_has_key_found(Hash *hash, Word found, bool *result) {
  (void)hash;
  *result = found >= 0;
  return found != HASH_NEEDS_CALLS;
}

PRIMITIVE(writes, partial) static inline bool hash_try_store_found(Hash *hash, Word found, VALUE key, VALUE value, VALUE *result) {
  *result = value;
  if (UNLIKELY(found == HASH_NEEDS_CALLS || (hash->header.flags & FLAG_FROZEN))) return false;
  if (found < 0) return hash_try_add(hash, found, key, value);
  store_reference(hash, &hash->entries[found].value, value);
  return true;
}

/* What the value's `hash` returns, as a fixnum, with no call where the core's own method applies. It also ends cycles,
 * so a `hash` that is built on it needs no guard of its own. */
PRIMITIVE(calls, result = long) VALUE hash_code(Frame *frame, VALUE value);
PRIMITIVE(pure) long identity_hash_code(VALUE value);
PRIMITIVE(pure) long hash_code_combine(long seed, long code);

PRIMITIVE(reads, speculatable, range = 0..2**32) static inline long hash_size(Hash *hash) { return hash->size; }

/* To iterate: between `hash_enter` and `hash_leave`, go from `hash_first` while below `hash_end`, and skip the
 * positions whose key is `undefined`. */
PRIMITIVE(writes) static inline void hash_enter(Hash *hash) { hash->iterations++; }
PRIMITIVE(writes) static inline void hash_leave(Hash *hash) { hash->iterations--; }
PRIMITIVE(reads) static inline bool hash_is_iterated(Hash *hash) { return hash->iterations > 0; }
PRIMITIVE(reads, range = 0..2**32) static inline long hash_first(Hash *hash) { return hash->first; }
PRIMITIVE(reads, range = 0..2**32) static inline long hash_end(Hash *hash) { return hash->end; }
PRIMITIVE(reads, result = hash.keys, result = undefined) static inline VALUE hash_key_at(Hash *hash, long position) {
  return hash->entries[position].key;
}
PRIMITIVE(reads, result = hash.values) static inline VALUE hash_value_at(Hash *hash, long position) {
  return hash->entries[position].value;
}
PRIMITIVE(writes, hash.values = value) static inline void hash_set_value_at(Hash *hash, long position, VALUE value) {
  store_reference(hash, &hash->entries[position].value, value);
}
PRIMITIVE(writes) void hash_delete_at(Hash *hash, long position);
/* Closes the gaps once deleted entries are most of what a loop would pass. Positions change, so it does nothing during one. */
PRIMITIVE(writes) void hash_shrink(Hash *hash);

PRIMITIVE(reads, result = hash.values, result = missing) static inline VALUE hash_default(Hash *hash) {
  return hash->header.detail & HASH_HAS_DEFAULT_PROC ? NIL : hash->fallback;
}
PRIMITIVE(reads, result = hash.default_proc, result = nil) static inline VALUE hash_default_proc(Hash *hash) {
  return hash->header.detail & HASH_HAS_DEFAULT_PROC ? hash->fallback : NIL;
}
PRIMITIVE(writes, hash.values = value) void hash_set_default(Hash *hash, VALUE value);
PRIMITIVE(writes, hash.default_proc = proc) void hash_set_default_proc(Hash *hash, Proc *proc);

PRIMITIVE(reads) static inline bool hash_is_by_identity(Hash *hash) { return hash->header.detail & HASH_BY_IDENTITY; }
PRIMITIVE(writes) void hash_compare_by_identity(Hash *hash);
PRIMITIVE(reads) static inline bool hash_is_ruby2_keywords(Hash *hash) {
  return hash->header.detail & HASH_RUBY2_KEYWORDS;
}
PRIMITIVE(writes) static inline void hash_mark_ruby2_keywords(Hash *hash) {
  hash->header.detail |= HASH_RUBY2_KEYWORDS;
}
