#include <stdlib.h>

#include "collection/hash_code.h"
#include "heap/vector.h"
#include "object/symbol_collection.h"
#include "pyrope.h"
#include "vm/settings.h"

#define NAME_CHUNK_BYTES 16384
#define FEWEST_TO_COLLECT 32768

/* The bytes of a loose symbol are its own block of memory. */
typedef enum State { PINNED, LOOSE, MARKED, FREE } State;

static uint8_t *states;
static Vector free_numbers;
static size_t loose_count, surviving_count;
bool symbols_need_marks;

SymbolEntry *symbol_table;
static uint32_t symbol_count, symbol_capacity;

/* Open addressing, twice the capacity; each is a symbol's number plus one. */
static uint32_t *buckets;

/* A saved heap's buckets were filled with a secret that anyone can know. The process's own takes over when the table
 * grows, or as soon as a search is this long. */
static uint64_t secret[2];
#define LONGEST_TRUSTED_SEARCH 48

/* The symbols whose `name` has been made, and how many of those the collector has already seen. */
static Vector named;
static size_t old_named;

static Symbol symbol_numbered(uint32_t number) { return (VALUE)number << 8 | SYMBOL_TAG; }

static uint32_t *bucket_for(const char *bytes, long length, int encoding) {
  uint32_t mask = 2 * symbol_capacity - 1, probe = hash_bytes_by(secret, bytes, length) & mask;
  for (uint32_t last_trusted = (probe + LONGEST_TRUSTED_SEARCH) & mask; buckets[probe]; probe = (probe + 1) & mask) {
    if (UNLIKELY(probe == last_trusted) && secret[0] != hash_secret[0]) {
      symbols_rehash();
      return bucket_for(bytes, length, encoding);
    }
    const SymbolEntry *entry = &symbol_table[buckets[probe] - 1];
    if (entry->length == length && entry->encoding == encoding && same_bytes(entry->bytes, bytes, length)) break;
  }
  return &buckets[probe];
}

void symbols_rehash(void) {
  memcpy(secret, hash_secret, sizeof secret);
  memset(buckets, 0, 2 * symbol_capacity * sizeof *buckets);
  for (uint32_t number = 0; number < symbol_count; number++) {
    const SymbolEntry *entry = &symbol_table[number];
    if (states[number] != FREE) *bucket_for(entry->bytes, entry->length, entry->encoding) = number + 1;
  }
}

static void grow(void) {
  symbol_capacity = symbol_capacity ? 2 * symbol_capacity : 4096;
  symbol_table = checked_realloc(symbol_table, symbol_capacity * sizeof *symbol_table);
  buckets = checked_realloc(buckets, 2 * symbol_capacity * sizeof *buckets);
  states = checked_realloc(states, symbol_capacity);
  symbols_rehash();
}

static const char *keep_bytes(const char *bytes, size_t length) {
  static char *chunk;
  static size_t room;
  if (length >= room) chunk = checked_realloc(NULL, room = length + NAME_CHUNK_BYTES);
  room -= length;
  chunk += length;
  return memcpy(chunk - length, bytes, length);
}

static int canonical_encoding(const char *bytes, long length, int encoding) {
  if (encoding > ENCODING_US_ASCII && !encoding_is_ascii_compatible(encoding)) return encoding;
  for (long index = 0; index < length; index++) {
    if (bytes[index] & 0x80) return encoding;
  }
  return ENCODING_US_ASCII;
}

/* One that was freed may have been placed since. */
static uint32_t take_number(void) {
  while (free_numbers.length) {
    uint32_t number = free_numbers.items[--free_numbers.length];
    if (states[number] == FREE) return number;
  }
  return symbol_count++;
}

/* `encoding` is the canonical one. */
static inline Symbol intern(const char *bytes, long length, int encoding, State state) {
  if (symbol_count == symbol_capacity) grow();
  uint32_t *bucket = bucket_for(bytes, length, encoding);
  if (!*bucket) {
    uint32_t number = take_number();
    bytes = state == PINNED ? keep_bytes(bytes, length) : memcpy(checked_realloc(NULL, length + 1), bytes, length);
    symbol_table[number] = (SymbolEntry){.bytes = bytes, .length = length, .encoding = encoding};
    states[number] = state;
    loose_count += state == LOOSE;
    *bucket = number + 1;
  } else if (state == PINNED) {
    states[*bucket - 1] = PINNED;
  }
  return symbol_numbered(*bucket - 1);
}

Symbol symbol_intern(const char *bytes, long length, int encoding) { return intern(bytes, length, canonical_encoding(bytes, length, encoding), PINNED); }

Symbol symbol_from_c(const char *name) { return symbol_intern(name, strlen(name), ENCODING_UTF8); }

Symbol symbol_intern_loosely(const char *bytes, long length, int encoding) {
  return intern(bytes, length, canonical_encoding(bytes, length, encoding), LOOSE);
}

Symbol symbol_from_string(String *name) {
  if (LIKELY(string_is_ascii(name))) return intern(name->bytes, name->length, ENCODING_US_ASCII, LOOSE);
  return symbol_intern_loosely(name->bytes, name->length, string_encoding(name));
}

VALUE symbol_find(const char *bytes, long length, int encoding) {
  uint32_t found = *bucket_for(bytes, length, canonical_encoding(bytes, length, encoding));
  return found ? symbol_numbered(found - 1) : NIL;
}

long symbols_reserve(long count) {
  while (symbol_count + count >= symbol_capacity) grow();
  memset(symbol_table + symbol_count, 0, count * sizeof *symbol_table);
  memset(states + symbol_count, FREE, count);
  return (symbol_count += count) - count;
}

void symbols_release_reserved(void) {
  for (uint32_t number = symbol_count; number-- > 0;) {
    if (states[number] == FREE) vector_push(&free_numbers, number);
  }
}

bool symbol_place(const char *bytes, long length, uint32_t number) {
  if (number == symbol_count && free_numbers.length == 0) return symbol_intern(bytes, length, ENCODING_UTF8) == symbol_numbered(number);
  if (number >= symbol_count) symbols_reserve(number + 1 - symbol_count);
  if (states[number] == FREE && !*bucket_for(bytes, length, canonical_encoding(bytes, length, ENCODING_UTF8))) vector_push(&free_numbers, number);
  return symbol_intern(bytes, length, ENCODING_UTF8) == symbol_numbered(number);
}

void symbol_pin(Symbol symbol) { states[symbol >> 8] = PINNED; }

String *symbol_name(Symbol symbol) {
  SymbolEntry *entry = symbol_entry(symbol);
  if (!entry->name) {
    entry->name = (String *)freeze((VALUE)string_new(entry->bytes, entry->length, entry->encoding));
    vector_push(&named, symbol);
  }
  return entry->name;
}

void symbols_mark(bool full) {
  for (size_t index = full ? 0 : old_named; index < named.length; index++)
    heap_mark((VALUE)symbol_entry(named.items[index])->name);
  old_named = named.length;
}

bool symbols_are_due(void) { return loose_count >= 2 * surviving_count + (settings.stress_gc ? 8 : FEWEST_TO_COLLECT); }

void symbol_mark(VALUE word) {
  if (word >> 8 < symbol_count && states[word >> 8] == LOOSE) states[word >> 8] = MARKED;
}

/* A lookup alone does not keep a name: the caches are emptied when such a symbol goes. */
bool symbol_survives(Symbol symbol) {
  return !symbols_need_marks || states[symbol >> 8] != LOOSE || (symbol_entry(symbol)->flags & ~SYMBOL_LOOKED_UP);
}

void symbols_sweep(void) {
  bool is_any_cached = false;
  loose_count = 0;
  for (uint32_t number = 0; number < symbol_count; number++) {
    if (!symbol_survives(symbol_numbered(number))) {
      is_any_cached |= symbol_table[number].flags & SYMBOL_LOOKED_UP;
      free((void *)symbol_table[number].bytes);
      symbol_table[number] = (SymbolEntry){0};
      states[number] = FREE;
      vector_push(&free_numbers, number);
    } else if (states[number] == MARKED || states[number] == LOOSE) {
      states[number] = LOOSE;
      loose_count++;
    }
  }
  if (is_any_cached) caches_invalidate();
  surviving_count = loose_count;
  old_named = 0;
  for (size_t index = 0; index < named.length; index++) {
    if (symbol_entry(named.items[index])->name) named.items[old_named++] = named.items[index];
  }
  named.length = old_named;
  symbols_rehash();
}

bool is_hidden_name(Symbol symbol) {
  const SymbolEntry *entry = symbol_entry(symbol);
  uint32_t start = entry->length > 0 && entry->bytes[0] == '@';
  return entry->length > start + 1 && entry->bytes[start] == '%';
}

Array *symbols_by_number(void) {
  Array *names = array_new(symbol_count);
  for (uint32_t number = 0; number < symbol_count; number++) {
    const SymbolEntry *entry = &symbol_table[number];
    bool is_listed = states[number] != FREE && (entry->encoding == ENCODING_US_ASCII || entry->encoding == ENCODING_UTF8);
    array_push(names, is_listed ? symbol_numbered(number) : NIL);
  }
  return names;
}

Array *symbol_all(void) {
  Array *symbols = array_new(symbol_count);
  for (uint32_t number = 0; number < symbol_count; number++) {
    if (states[number] != FREE && !is_hidden_name(symbol_numbered(number)))
      array_push(symbols, symbol_numbered(number));
  }
  return symbols;
}
