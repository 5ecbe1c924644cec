/* The weak table of deduplicated frozen strings.
 *
 * Entries are kept in order of arrival, and each is the head of its chain when it arrives. So a young collection only
 * has to take the newest ones off again and put back those that survived.
 */
#include <stdlib.h>

#include "string/bytes.h"

typedef struct Interned {
  String *string;
  uint32_t hash;
  uint32_t next;
} Interned;

static Interned *entries;
static uint32_t *chains;
static uint32_t count, old_count, capacity;

static uint32_t *chain_of(uint32_t hash) { return &chains[hash & (capacity - 1)]; }

/* A link is an entry's index plus one, or 0. Its spare bits are a Bloom filter of the rest of the chain, so that a search
 * for a new string seldom has to read an entry. */
static uint32_t index_mask(void) { return 2 * capacity - 1; }
static uint32_t filter_bit(uint32_t hash) { return 1U << (31 - (hash >> 29)) & ~index_mask(); }

static void link_entry(String *string, uint32_t hash) {
  entries[count] = (Interned){string, hash, *chain_of(hash)};
  *chain_of(hash) = ++count | (*chain_of(hash) & ~index_mask()) | filter_bit(hash);
}

static void sweep(bool full) {
  uint32_t first = full ? 0 : old_count, end = count;
  for (; count > first; count--) *chain_of(entries[count - 1].hash) = entries[count - 1].next;
  for (uint32_t index = first; index < end; index++) {
    if (heap_survives((VALUE)entries[index].string)) link_entry(entries[index].string, entries[index].hash);
  }
  old_count = count;
}

static void grow(void) {
  if (capacity == 0) heap_add_weak_table(sweep);
  capacity = capacity ? capacity * 2 : 512;
  free(chains);
  chains = calloc(capacity, sizeof *chains);
  entries = realloc(entries, capacity * sizeof *entries);
  if (!chains || !entries) abort();
  uint32_t end = count;
  for (count = 0; count < end;) link_entry(entries[count].string, entries[count].hash);
}

void interned_strings_rehash(void) {
  uint32_t end = count;
  memset(chains, 0, capacity * sizeof *chains);
  memset(entries + end, 0, (capacity - end) * sizeof *entries);
  for (count = 0; count < end;) link_entry(entries[count].string, string_hash_code(entries[count].string));
}

static String *find(String *wanted, uint32_t hash) {
  uint32_t bit = filter_bit(hash);
  for (uint32_t link = capacity ? *chain_of(hash) : 0; link && (link & bit) == bit;) {
    const Interned *entry = &entries[(link & index_mask()) - 1];
    if (entry->hash == hash && string_encoding(entry->string) == string_encoding(wanted) && string_equal(entry->string, wanted))
      return entry->string;
    link = entry->next;
  }
  return NULL;
}

static String *add(String *string, uint32_t hash) {
  if (count == capacity) grow();
  string_validity(string); /* so that copies of a literal start out knowing it */
  freeze((VALUE)string);
  link_entry(string, hash);
  return string;
}

String *string_intern(const char *bytes, long length, int encoding) {
  String wanted = {.header.detail = encoding, .bytes = (char *)bytes, .length = length};
  uint32_t hash = string_hash_code(&wanted);
  return find(&wanted, hash) ?: add(string_new(bytes, length, encoding), hash);
}

bool string_is_interned(String *string) {
  return is_frozen((VALUE)string) && find(string, string_hash_code(string)) == string;
}

/* `-string`, for a bare String. A frozen one can itself become the table's. */
PRIMITIVE(writes) String *string_deduplicate(String *string) {
  uint32_t hash = string_hash_code(string);
  return find(string, hash) ?: add(is_frozen((VALUE)string) ? string : string_copy(string), hash);
}
