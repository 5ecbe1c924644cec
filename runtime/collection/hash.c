#include "collection/hash_code.h"

/* Up to this many entries are scanned, with no index. */
#define SCAN_LIMIT 8
#define FIRST_CAPACITY 4
#define SPARE_IN_COPY 2 /* most copies are made to be added to, as by `merge` */
#define WAY_OF_HASHING (HASH_BY_IDENTITY | HASH_UNKEYED)

/* What a search gives in place of a position. */
enum { ABSENT = -1, FAILED = -2 };

typedef enum Comparison { BY_IDENTITY, AS_STRING, PLAINLY, BY_CALLS } Comparison;

typedef struct Key {
  VALUE value;
  uint64_t code;
  Comparison comparison;
} Key;

static ALWAYS_INLINE Key identity_key(const Hash *hash, VALUE value) {
  uint64_t code = hash->header.detail & HASH_UNKEYED ? hash_fold(value, HASH_MULTIPLIER) : hash_word_inline(value);
  return (Key){value, (long)code >> 1, BY_IDENTITY};
}

static ALWAYS_INLINE Key string_key(VALUE value) {
  return (Key){value, string_hash_code_inline((String *)value), AS_STRING};
}

static ALWAYS_INLINE bool is_string_key(const Hash *hash, VALUE value) {
  return has_class_id(value, CLASS_String) && LIKELY(!(hash->header.detail & HASH_BY_IDENTITY));
}

/* BY_CALLS means that the code is still to be asked for. */
static ALWAYS_INLINE Key plain_key(const Hash *hash, VALUE value) {
  if (is_its_own_key(value) || (hash->header.detail & HASH_BY_IDENTITY)) return identity_key(hash, value);
  if (has_class_id(value, CLASS_String)) return (Key){value, string_hash_code((String *)value), AS_STRING};
  uint64_t code;
  return plain_hash_code(value, &code, 0) ? (Key){value, code, PLAINLY} : (Key){value, 0, BY_CALLS};
}

/* A slot of the index holds a position plus one under this mask. Above it are some bits of the entry's code, so that a
 * probe seldom has to look at the wrong entry. */
static inline uint32_t index_mask(const Hash *hash) { return 2 * hash->capacity - 1; }

#define EMPTY_SLOT 0
#define DELETED_SLOT UINT32_MAX

static inline uint32_t slot_for(const Hash *hash, uint64_t code, uint32_t position) {
  return ((uint32_t)code & ~index_mask(hash)) | (position + 1);
}

/* The position that a slot holds, or one past every entry if it cannot have this code. */
static inline uint32_t position_in(const Hash *hash, uint32_t slot, uint64_t code) {
  return (slot ^ ((uint32_t)code & ~index_mask(hash))) - 1;
}

/* A user's `hash` may be as poor as a small integer, so the index scatters codes once more. */
static inline uint32_t first_probe(const Hash *hash, uint64_t code) {
  return code * HASH_MULTIPLIER >> 32 & index_mask(hash);
}

static ALWAYS_INLINE bool is_same_text(String *string, VALUE value) {
  if (UNLIKELY(!is_string(value))) return false;
  String *other = (String *)value;
  if (UNLIKELY(string_encoding(string) != string_encoding(other))) return string_equal(string, other);
  return string->length == other->length && same_bytes(string->bytes, other->bytes, string->length);
}

static ALWAYS_INLINE bool matches(const HashEntry *entry, Key key) {
  if (key.comparison == BY_IDENTITY) return entry->key == key.value;
  if (entry->code != key.code) return false;
  if (entry->key == key.value) return true;
  return key.comparison == AS_STRING ? is_same_text((String *)key.value, entry->key) : plain_keys_equal(key.value, entry->key);
}

static ALWAYS_INLINE long find(const Hash *hash, Key key) {
  if (!hash->index) {
    for (long position = hash->first; position < hash->end; position++) {
      if (matches(&hash->entries[position], key)) return position;
    }
    return ABSENT;
  }
  for (uint32_t probe = first_probe(hash, key.code); hash->index[probe]; probe = (probe + 1) & index_mask(hash)) {
    uint32_t position = position_in(hash, hash->index[probe], key.code);
    if (position < hash->end && matches(&hash->entries[position], key)) return position;
  }
  return ABSENT;
}

/* A scan needs no code. */
static ALWAYS_INLINE long find_identical(const Hash *hash, VALUE value) {
  return find(hash, hash->index ? identity_key(hash, value) : (Key){value, 0, BY_IDENTITY});
}

static __attribute__((noinline)) long find_string(const Hash *hash, VALUE value) {
  return hash->size ? find(hash, string_key(value)) : ABSENT;
}

static __attribute__((noinline)) long find_plainly(const Hash *hash, VALUE value) {
  Key key = plain_key(hash, value);
  return key.comparison == BY_CALLS ? FAILED : find(hash, key);
}

/* Fails for a key whose methods would have to be called. */
static ALWAYS_INLINE long try_find(const Hash *hash, VALUE value) {
  if (is_its_own_key(value)) return find_identical(hash, value);
  return is_string_key(hash, value) ? find_string(hash, value) : find_plainly(hash, value);
}

/* `eql?` may change the hash, in which case the search starts again. */
static long find_by_calls(Frame *frame, const Hash *hash, Key *key) {
  VALUE code = hash_code(frame, key->value);
  if (code == UNWIND) return FAILED;
  key->code = unbox_fixnum(code);
again:;
  const HashEntry *entries = hash->entries;
  for (uint32_t step = 0;; step++) {
    uint32_t position = hash->first + step;
    if (hash->index) {
      uint32_t slot = hash->index[(first_probe(hash, key->code) + step) & index_mask(hash)];
      if (slot == EMPTY_SLOT) return ABSENT;
      if ((position = position_in(hash, slot, key->code)) >= hash->end) continue;
    } else if (position >= hash->end) {
      return ABSENT;
    }
    VALUE candidate = entries[position].key;
    if (entries[position].code != key->code || candidate == UNDEFINED) continue;
    if (candidate == key->value) return position;
    VALUE equal = CALL_METHOD(frame, key->value, "eql?", candidate);
    if (equal == UNWIND) return FAILED;
    if (hash->entries != entries || entries[position].key != candidate) goto again;
    if (is_truthy(equal)) return position;
  }
}

static ALWAYS_INLINE long find_anyhow(Frame *frame, const Hash *hash, Key *key) {
  return key->comparison == BY_CALLS ? find_by_calls(frame, hash, key) : find(hash, *key);
}

static inline void index_position(Hash *hash, uint32_t position) {
  uint64_t code = hash->entries[position].code;
  uint32_t probe = first_probe(hash, code);
  while (hash->index[probe] != EMPTY_SLOT && hash->index[probe] != DELETED_SLOT) probe = (probe + 1) & index_mask(hash);
  hash->index[probe] = slot_for(hash, code, position);
}

/* Frees the slot for another entry. Otherwise deleting and storing one key in turn would make its probes ever
 * longer. */
static void unindex_position(Hash *hash, uint32_t position) {
  uint64_t code = hash->entries[position].code;
  uint32_t probe = first_probe(hash, code);
  while (hash->index[probe] != slot_for(hash, code, position)) probe = (probe + 1) & index_mask(hash);
  hash->index[probe] = hash->index[(probe + 1) & index_mask(hash)] == EMPTY_SLOT ? EMPTY_SLOT : DELETED_SLOT;
}

static size_t capacity_for(size_t room) { return room <= SCAN_LIMIT ? room : 1UL << (64 - __builtin_clzl(room - 1)); }

/* Gives `hash` new storage for at least `room` entries, with the live entries of `source`. */
static void rebuild(Hash *hash, const Hash *source, size_t room) {
  size_t capacity = capacity_for(room);
  HashEntry *entries = capacity ? heap_allocate(CONTENTS_VALUES, capacity * sizeof(HashEntry)) : NULL;
  uint32_t *index = capacity > SCAN_LIMIT ? allocate_bytes(2 * capacity * sizeof(uint32_t)) : NULL;
  uint32_t size = 0;
  HASH_EACH(source, entry) entries[size++] = *entry;
  hash->entries = entries;
  hash->index = index;
  hash->capacity = capacity;
  hash->first = 0;
  hash->size = hash->end = size;
  write_barrier_all(hash);
  if (!index) return;
  memset(index, 0, 2 * capacity * sizeof(uint32_t));
  for (uint32_t position = 0; position < size; position++) index_position(hash, position);
}

static inline void allocate_first_entries(Hash *hash) {
  hash->entries = heap_allocate(CONTENTS_VALUES, FIRST_CAPACITY * sizeof(HashEntry));
  hash->capacity = FIRST_CAPACITY;
  write_barrier_all(hash);
}

static inline size_t room_to_grow(const Hash *hash) {
  return hash->size < 3 ? FIRST_CAPACITY : hash->size <= 6 ? SCAN_LIMIT : hash->size + hash->size / 2;
}

static inline bool can_append(const Hash *hash) {
  if (LIKELY(hash->end < hash->capacity || hash->size < SCAN_LIMIT)) return true;
  return heap_can_allocate(capacity_for(room_to_grow(hash)) * (sizeof(HashEntry) + 2 * sizeof(uint32_t)));
}

static VALUE interned(String *string) {
  return (VALUE)string_intern(string->bytes, string->length, string_encoding(string));
}

static ALWAYS_INLINE void append(Hash *hash, Key key, VALUE value) {
  if (key.comparison != BY_IDENTITY && is_string(key.value) && !is_frozen(key.value) &&
      class_of(key.value)->id == CLASS_String)
    key.value = interned((String *)key.value);
  if (hash->capacity == 0) allocate_first_entries(hash);
  else if (hash->end == hash->capacity) rebuild(hash, hash, room_to_grow(hash));
  HashEntry *entry = &hash->entries[hash->end];
  entry->code = key.code;
  store_reference(hash, &entry->key, key.value);
  store_reference(hash, &entry->value, value);
  if (hash->index) index_position(hash, hash->end);
  hash->end++;
  hash->size++;
}

/* For up to SCAN_LIMIT entries. */
static ALWAYS_INLINE Hash *hash_with_room(long room) {
  Hash *hash = allocate_object(TYPE_HASH, CLASS_Hash, sizeof *hash + room * sizeof(HashEntry));
  *hash = (Hash){hash->header, .capacity = room, .entries = room ? hash->inline_entries : NULL, .fallback = NIL};
  return hash;
}

Hash *hash_new(void) { return hash_with_room(0); }

/* The index serves as it is, if no entry was ever deleted. */
static void copy_storage(Hash *hash, const Hash *source) {
  HashEntry *entries = heap_allocate(CONTENTS_VALUES, source->capacity * sizeof(HashEntry));
  uint32_t *index = allocate_bytes(2 * source->capacity * sizeof(uint32_t));
  hash->entries = memcpy(entries, source->entries, source->size * sizeof(HashEntry));
  hash->index = memcpy(index, source->index, 2 * source->capacity * sizeof(uint32_t));
  hash->capacity = source->capacity;
  hash->first = 0;
  hash->size = hash->end = source->size;
  write_barrier_all(hash);
}

void hash_replace(Hash *hash, Hash *source) {
  hash->header.detail = (hash->header.detail & ~WAY_OF_HASHING) | (source->header.detail & WAY_OF_HASHING);
  bool is_dense = source->index && source->size == source->end && source->size > source->capacity / 4;
  if (is_dense) copy_storage(hash, source);
  else rebuild(hash, source, source->size);
}

Hash *hash_copy(Hash *hash) {
  bool is_short = hash->size > 0 && hash->size <= SCAN_LIMIT;
  long room = hash->size + SPARE_IN_COPY;
  Hash *copy = hash_with_room(!is_short ? 0 : room < SCAN_LIMIT ? room : SCAN_LIMIT);
  if (!is_short) return hash_replace(copy, hash), copy;
  copy->header.detail = hash->header.detail & WAY_OF_HASHING;
  HASH_EACH(hash, entry) copy->inline_entries[copy->end++] = *entry;
  copy->size = copy->end;
  return copy;
}

void hash_recode(Hash *hash) {
  if (hash->index) memset(hash->index, 0, 2 * hash->capacity * sizeof(uint32_t));
  for (uint32_t position = 0; position < hash->end; position++) {
    HashEntry *entry = &hash->entries[position];
    Key key = entry->key == UNDEFINED ? (Key){0} : plain_key(hash, entry->key);
    if (key.comparison == BY_CALLS) __builtin_trap();
    entry->code = key.code;
    if (hash->index && entry->key != UNDEFINED) index_position(hash, position);
  }
}

void hash_clear(Hash *hash) {
  hash->size = hash->first = hash->end = hash->capacity = 0;
  hash->entries = NULL;
  hash->index = NULL;
}

void hash_compare_by_identity(Hash *hash) {
  hash->header.detail |= HASH_BY_IDENTITY;
  for (long position = hash->first; position < hash->end; position++)
    hash->entries[position].code = identity_key(hash, hash->entries[position].key).code;
  rebuild(hash, hash, hash->size);
}

/* The position stays in the index, where it matches no key. */
void hash_delete_at(Hash *hash, long position) {
  if (hash->index) unindex_position(hash, position);
  hash->entries[position].key = UNDEFINED;
  hash->entries[position].value = NIL;
  hash->size--;
  while (hash->first < hash->end && hash->entries[hash->first].key == UNDEFINED) hash->first++;
}

void hash_shrink(Hash *hash) {
  bool is_sparse = hash->end - hash->first > 4L * hash->size + 2 * SCAN_LIMIT;
  if (UNLIKELY(is_sparse) && !hash_is_iterated(hash)) rebuild(hash, hash, room_to_grow(hash));
}

/* The commonest search calls nothing. It is kept apart from the others, so that it need save no registers. */
static ALWAYS_INLINE bool is_plain_scan(const Hash *hash, VALUE key) { return !hash->index && (is_symbol(key) || is_fixnum(key)); }

static ALWAYS_INLINE HashEntry *scan(const Hash *hash, VALUE key) {
  for (HashEntry *entry = hash->entries, *end = entry + hash->end; entry < end; entry++) {
    if (entry->key == key) return entry;
  }
  return NULL;
}

static __attribute__((noinline)) VALUE look_up_any_key(Frame *frame, Hash *hash, VALUE value) {
  long position = try_find(hash, value);
  if (UNLIKELY(position == FAILED)) position = find_by_calls(frame, hash, &(Key){value, 0, BY_CALLS});
  return position >= 0 ? hash->entries[position].value : position == ABSENT ? UNDEFINED : UNWIND;
}

VALUE hash_lookup(Frame *frame, Hash *hash, VALUE value) {
  if (!is_plain_scan(hash, value)) return look_up_any_key(frame, hash, value);
  const HashEntry *entry = scan(hash, value);
  return entry ? entry->value : UNDEFINED;
}

VALUE hash_delete(Frame *frame, Hash *hash, VALUE value) {
  Key key = plain_key(hash, value);
  long position = find_anyhow(frame, hash, &key);
  if (position < 0) return position == ABSENT ? UNDEFINED : UNWIND;
  VALUE deleted = hash->entries[position].value;
  hash_delete_at(hash, position);
  hash_shrink(hash);
  return deleted;
}

static ALWAYS_INLINE bool store_at(Hash *hash, long position, Key key, VALUE value) {
  if (position >= 0) hash_set_value_at(hash, position, value);
  else if (hash_is_iterated(hash) || !can_append(hash)) return false;
  else append(hash, key, value);
  return true;
}

VALUE hash_store(Frame *frame, Hash *hash, VALUE key_value, VALUE value) {
  Key key = plain_key(hash, key_value);
  long position = find_anyhow(frame, hash, &key);
  if (position == FAILED) return UNWIND;
  if (store_at(hash, position, key, value)) return value;
  if (!hash_is_iterated(hash)) return raise_no_memory(frame);
  return raise_error(frame, "RuntimeError", "can't add a new key into hash during iteration");
}

VALUE hash_from(Frame *frame, const VALUE *items, long count) {
  Hash *hash = hash_with_room(count / 2 <= SCAN_LIMIT ? count / 2 : 0);
  if (count / 2 > SCAN_LIMIT) rebuild(hash, hash, count / 2);
  for (long index = 0; index < count; index += 2) {
    if (hash_store(frame, hash, items[index], items[index + 1]) == UNWIND) return UNWIND;
  }
  return (VALUE)hash;
}

Hash *hash_from_symbols(const VALUE *items, long count) {
  long size = count / 2;
  if (size > SCAN_LIMIT) return (Hash *)hash_from(NULL, items, count);
  Hash *hash = hash_with_room(size);
  for (long position = 0; position < size; position++, items += 2)
    hash->inline_entries[position] = (HashEntry){items[0], items[1], identity_key(hash, items[0]).code};
  hash->size = hash->end = size;
  return hash;
}

long hash_position_of(const Hash *hash, VALUE key) { return find_identical(hash, key); }

bool hash_try_get(Hash *hash, VALUE key, VALUE *result) {
  long position = try_find(hash, key);
  *result = position >= 0 ? hash->entries[position].value : hash->fallback;
  return position >= 0 || (position == ABSENT && !(hash->header.detail & HASH_HAS_DEFAULT_PROC));
}

bool hash_try_has_key(Hash *hash, VALUE key, bool *result) {
  long position = try_find(hash, key);
  *result = position >= 0;
  return position != FAILED;
}

static __attribute__((noinline)) bool try_store_any_key(Hash *hash, VALUE key_value, VALUE value) {
  Key key = plain_key(hash, key_value);
  return key.comparison != BY_CALLS && store_at(hash, find(hash, key), key, value);
}

static __attribute__((noinline)) bool try_add_to_scanned(Hash *hash, VALUE key, VALUE value) {
  return store_at(hash, ABSENT, identity_key(hash, key), value);
}

bool hash_try_store(Hash *hash, VALUE key, VALUE value, VALUE *result) {
  *result = value;
  if (UNLIKELY(hash->header.flags & FLAG_FROZEN)) return false;
  if (!is_plain_scan(hash, key)) return try_store_any_key(hash, key, value);
  HashEntry *entry = scan(hash, key);
  if (!entry) return try_add_to_scanned(hash, key, value);
  store_reference(hash, &entry->value, value);
  return true;
}

static ALWAYS_INLINE Word search(const Hash *hash, Key key) {
  long position = find(hash, key);
  return position >= 0 ? position : (Word)(key.code | INT64_MIN);
}

static __attribute__((noinline)) Word search_any_key(const Hash *hash, VALUE value) {
  if (is_string_key(hash, value)) return search(hash, string_key(value));
  Key key = plain_key(hash, value);
  return key.comparison == BY_CALLS ? HASH_NEEDS_CALLS : search(hash, key);
}

Word hash_search(Hash *hash, VALUE key) {
  return is_fixnum(key) || is_symbol(key) ? search(hash, identity_key(hash, key)) : search_any_key(hash, key);
}

/* A code has 63 bits, so its sign can be restored. */
bool hash_try_add(Hash *hash, Word found, VALUE key, VALUE value) {
  Comparison comparison = hash_is_by_identity(hash) ? BY_IDENTITY : PLAINLY;
  return store_at(hash, ABSENT, (Key){key, (long)((uint64_t)found << 1) >> 1, comparison}, value);
}

/* Adds one to a key's count, which starts at zero. A new String key is not copied. False where `hash_try_store` fails,
 * or if the value is negative or no fixnum. */
PRIMITIVE(writes, hash.keys = key, hash.values = long) bool hash_try_count(Hash *hash, VALUE key) {
  Key plain = plain_key(hash, key);
  if (plain.comparison == BY_CALLS || is_frozen((VALUE)hash)) return false;
  long position = find(hash, plain);
  VALUE count = position >= 0 ? hash->entries[position].value : box_fixnum(0);
  plain.comparison = BY_IDENTITY; /* which is what spares it the copy */
  return is_fixnum(count) && count < box_fixnum(FIXNUM_MAX) && store_at(hash, position, plain, count + 2);
}

void hash_set_default(Hash *hash, VALUE value) {
  hash->header.detail &= ~HASH_HAS_DEFAULT_PROC;
  store_reference(hash, &hash->fallback, value);
}

void hash_set_default_proc(Hash *hash, Proc *proc) {
  hash->header.detail |= HASH_HAS_DEFAULT_PROC;
  store_reference(hash, &hash->fallback, (VALUE)proc);
}

Hash *table_new(void) {
  Hash *table = hash_new();
  table->header.detail = HASH_BY_IDENTITY | HASH_UNKEYED;
  return table;
}

VALUE table_get(const Hash *table, VALUE key) {
  long position = find_identical(table, key);
  return position >= 0 ? table->entries[position].value : UNDEFINED;
}

void table_set(Hash *table, VALUE key, VALUE value) {
  long position = find_identical(table, key);
  if (position >= 0) hash_set_value_at(table, position, value);
  else append(table, identity_key(table, key), value);
}

void table_delete(Hash *table, VALUE key) {
  long position = find_identical(table, key);
  if (position >= 0) hash_delete_at(table, position);
}
