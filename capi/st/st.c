/* Tables of words: entries in order of insertion, chained from buckets. They use no part of the heap. */
#include "boundary.h"
#include "heap/vector.h"

typedef struct pyrope_st_entry {
  st_data_t key, value;
  st_index_t code;
  st_index_t next; /* a position plus one; 0 at a chain's end, and DELETED for an entry that is in none */
} Item;

#define DELETED MAX_ST_INDEX_VAL

API int rb_st_numcmp(st_data_t first, st_data_t second) { return first != second; }
API st_index_t rb_st_numhash(st_data_t number) { return number; }
API st_index_t rb_st_hash(const void *bytes, size_t length, st_index_t seed) { return hash_bytes(bytes, length) ^ hash_word(seed); }
API st_index_t rb_st_hash_start(st_index_t seed) { return seed; }
API st_index_t rb_st_hash_uint(st_index_t code, st_index_t word) { return hash_word(code * 31 + hash_word(word)); }
API st_index_t rb_st_hash_uint32(st_index_t code, uint32_t word) { return rb_st_hash_uint(code, word); }
API st_index_t rb_st_hash_end(st_index_t code) { return hash_word(code); }

API int rb_st_locale_insensitive_strncasecmp(const char *first, const char *second, size_t length) {
  for (; length > 0; length--, first++, second++) {
    int difference = rb_tolower((uint8_t)*first) - rb_tolower((uint8_t)*second);
    if (difference || !*first) return (difference > 0) - (difference < 0);
  }
  return 0;
}

API int rb_st_locale_insensitive_strcasecmp(const char *first, const char *second) { return st_strncasecmp(first, second, SIZE_MAX); }

static int compare_texts(st_data_t first, st_data_t second) { return strcmp((char *)first, (char *)second); }
static int compare_ignoring_case(st_data_t first, st_data_t second) { return st_strcasecmp((char *)first, (char *)second); }
static st_index_t hash_text(st_data_t text) { return hash_bytes((char *)text, strlen((char *)text)); }

static st_index_t hash_ignoring_case(st_data_t text) {
  st_index_t code = 0;
  for (const uint8_t *byte = (uint8_t *)text; *byte; byte++) code = st_hash_uint(code, rb_tolower(*byte));
  return code;
}

static const struct st_hash_type numbers = {st_numcmp, st_numhash}, texts = {compare_texts, hash_text},
                                 caseless_texts = {compare_ignoring_case, hash_ignoring_case};

API st_table *rb_st_init_table(const struct st_hash_type *type) {
  st_table *table = checked_calloc(1, sizeof *table);
  table->type = type;
  return table;
}

/* A size is only a hint. */
API st_table *rb_st_init_table_with_size(const struct st_hash_type *type, st_index_t size) { return (void)size, st_init_table(type); }
API st_table *rb_st_init_numtable(void) { return st_init_table(&numbers); }
API st_table *rb_st_init_strtable(void) { return st_init_table(&texts); }
API st_table *rb_st_init_strcasetable(void) { return st_init_table(&caseless_texts); }
API st_table *rb_st_init_numtable_with_size(st_index_t size) { return st_init_table_with_size(&numbers, size); }
API st_table *rb_st_init_strtable_with_size(st_index_t size) { return st_init_table_with_size(&texts, size); }
API st_table *rb_st_init_strcasetable_with_size(st_index_t size) { return st_init_table_with_size(&caseless_texts, size); }

API void rb_st_clear(st_table *table) {
  free(table->entries);
  free(table->buckets);
  *table = (st_table){table->type, .rebuilds_num = table->rebuilds_num + 1};
}

API void rb_st_free_table(st_table *table) {
  st_clear(table);
  free(table);
}

API size_t rb_st_table_size(const st_table *table) { return table->num_entries; }
API size_t rb_st_memsize(const st_table *table) { return sizeof *table + table->capacity * (sizeof(Item) + sizeof(st_index_t)); }

static st_index_t *bucket_for(const st_table *table, st_index_t code) {
  return &table->buckets[code * 0x9e3779b97f4a7c15UL >> 32 & (table->capacity - 1)];
}

static void append(st_table *table, Item item) {
  st_index_t *bucket = bucket_for(table, item.code);
  item.next = *bucket;
  table->entries[table->end] = item;
  *bucket = ++table->end;
}

/* Gives `table` the entries of `source`, with no gaps and with room for more. */
static void rebuild(st_table *table, st_table source) {
  for (table->capacity = 8; table->capacity < source.num_entries + source.num_entries / 2 + 1;) table->capacity *= 2;
  table->entries = checked_calloc(table->capacity, sizeof(Item));
  table->buckets = checked_calloc(table->capacity, sizeof(st_index_t));
  table->first = table->end = 0;
  table->num_entries = source.num_entries;
  table->rebuilds_num++;
  for (st_index_t position = source.first; position < source.end; position++) {
    if (source.entries[position].next != DELETED) append(table, source.entries[position]);
  }
}

API st_table *rb_st_copy(st_table *table) {
  st_table *copy = st_init_table(table->type);
  rebuild(copy, *table);
  return copy;
}

static Item *find_by_code(const st_table *table, st_data_t key, st_index_t code) {
  for (st_index_t link = table->capacity ? *bucket_for(table, code) : 0; link; link = table->entries[link - 1].next) {
    Item *item = &table->entries[link - 1];
    if (item->code == code && (item->key == key || table->type->compare(key, item->key) == 0)) return item;
  }
  return NULL;
}

static Item *find(const st_table *table, st_data_t key) { return find_by_code(table, key, table->type->hash(key)); }

static void add(st_table *table, st_data_t key, st_data_t value, st_index_t code) {
  if (table->end == table->capacity) {
    st_table old = *table;
    rebuild(table, old);
    free(old.entries);
    free(old.buckets);
  }
  append(table, (Item){key, value, code, 0});
  table->num_entries++;
}

static void remove_item(st_table *table, Item *item) {
  st_index_t *link = bucket_for(table, item->code);
  while (&table->entries[*link - 1] != item) link = &table->entries[*link - 1].next;
  *link = item->next;
  item->next = DELETED;
  table->num_entries--;
  while (table->first < table->end && table->entries[table->first].next == DELETED) table->first++;
}

API int rb_st_lookup(st_table *table, st_data_t key, st_data_t *value) {
  const Item *item = find(table, key);
  if (item && value) *value = item->value;
  return item != NULL;
}

API int rb_st_get_key(st_table *table, st_data_t key, st_data_t *stored) {
  const Item *item = find(table, key);
  if (item && stored) *stored = item->key;
  return item != NULL;
}

API int rb_st_insert2(st_table *table, st_data_t key, st_data_t value, st_data_t (*copy_key)(st_data_t)) {
  st_index_t code = table->type->hash(key);
  Item *item = find_by_code(table, key, code);
  if (item) item->value = value;
  else add(table, copy_key ? copy_key(key) : key, value, code);
  return item != NULL;
}

API int rb_st_insert(st_table *table, st_data_t key, st_data_t value) { return st_insert2(table, key, value, NULL); }
API void rb_st_add_direct(st_table *table, st_data_t key, st_data_t value) { add(table, key, value, table->type->hash(key)); }

static int take(st_table *table, Item *item, st_data_t *key, st_data_t *value) {
  if (value) *value = item ? item->value : 0;
  if (!item) return false;
  *key = item->key;
  remove_item(table, item);
  return true;
}

API int rb_st_delete(st_table *table, st_data_t *key, st_data_t *value) { return take(table, find(table, *key), key, value); }

API int rb_st_shift(st_table *table, st_data_t *key, st_data_t *value) {
  return take(table, table->num_entries ? &table->entries[table->first] : NULL, key, value);
}

/* Any deletion is safe during a loop, so these two need no marker. */
API int rb_st_delete_safe(st_table *table, st_data_t *key, st_data_t *value, st_data_t marker) { return (void)marker, st_delete(table, key, value); }
API void rb_st_cleanup_safe(st_table *table, st_data_t marker) { (void)table, (void)marker; }

API int rb_st_update(st_table *table, st_data_t key, st_update_callback_func *update, st_data_t data) {
  st_index_t code = table->type->hash(key);
  Item *item = find_by_code(table, key, code);
  st_data_t value = item ? item->value : 0;
  if (item) key = item->key;
  int verdict = update(&key, &value, data, item != NULL);
  if (verdict == ST_CONTINUE && item) item->key = key, item->value = value;
  else if (verdict == ST_CONTINUE) add(table, key, value, code);
  else if (verdict == ST_DELETE && item) remove_item(table, item);
  return item != NULL;
}

API int rb_st_foreach_check(st_table *table, st_foreach_check_callback_func *visit, st_data_t data, st_data_t marker) {
  (void)marker;
  for (st_index_t position = table->first; position < table->end; position++) {
    const Item seen = table->entries[position];
    if (seen.next == DELETED) continue;
    unsigned rebuilds = table->rebuilds_num;
    int verdict = visit(seen.key, seen.value, data, 0);
    if (verdict == ST_STOP) break;
    if (table->rebuilds_num != rebuilds) {
      const Item *moved = find_by_code(table, seen.key, seen.code);
      if (!moved) return 1;
      position = moved - table->entries;
    }
    if (verdict == ST_DELETE && table->entries[position].next != DELETED) remove_item(table, &table->entries[position]);
  }
  return 0;
}

typedef struct Visitor {
  st_foreach_callback_func *visit;
  st_data_t data;
} Visitor;

static int visit_plainly(st_data_t key, st_data_t value, st_data_t visitor, int error) {
  return (void)error, ((Visitor *)visitor)->visit(key, value, ((Visitor *)visitor)->data);
}

API int rb_st_foreach(st_table *table, st_foreach_callback_func *visit, st_data_t data) {
  return st_foreach_check(table, visit_plainly, (st_data_t)&(Visitor){visit, data}, 0);
}

API void rb_st_foreach_safe(st_table *table, st_foreach_callback_func *visit, st_data_t data) { st_foreach(table, visit, data); }

API int rb_st_foreach_with_replace(st_table *table, st_foreach_check_callback_func *visit, st_update_callback_func *replace, st_data_t data) {
  for (st_index_t position = table->first; position < table->end; position++) {
    Item *item = &table->entries[position];
    int verdict = item->next == DELETED ? ST_CONTINUE : visit(item->key, item->value, data, 0);
    if (verdict == ST_REPLACE && replace) verdict = replace(&item->key, &item->value, data, true);
    if (verdict == ST_STOP) break;
    if (verdict == ST_DELETE) remove_item(table, item);
  }
  return 0;
}

static st_index_t list(const st_table *table, st_data_t *target, st_index_t room, bool wants_keys) {
  st_index_t count = 0;
  for (const Item *item = table->entries + table->first; item < table->entries + table->end && count < room; item++) {
    if (item->next != DELETED) target[count++] = wants_keys ? item->key : item->value;
  }
  return count;
}

API st_index_t rb_st_keys(st_table *table, st_data_t *keys, st_index_t room) { return list(table, keys, room, true); }
API st_index_t rb_st_values(st_table *table, st_data_t *values, st_index_t room) { return list(table, values, room, false); }

static void mark_table(const st_table *table, bool marks_keys, bool marks_values) {
  for (st_index_t position = 0; table && position < table->end; position++) {
    const Item *item = &table->entries[position];
    if (item->next != DELETED && marks_keys) rb_gc_mark(item->key);
    if (item->next != DELETED && marks_values) rb_gc_mark(item->value);
  }
}

API void rb_mark_tbl(st_table *table) { mark_table(table, false, true); }
API void rb_mark_set(st_table *table) { mark_table(table, true, false); }
API void rb_mark_hash(st_table *table) { mark_table(table, true, true); }

API void rb_mark_tbl_no_pin(st_table *table) { rb_mark_tbl(table); }
API void rb_gc_update_tbl_refs(st_table *table) { (void)table; } /* nothing moves */
