#include "heap/vector.h"
#include "pyrope.h"

#define NAME_CHUNK_BYTES 16384

SymbolEntry *symbol_table;
static uint32_t symbol_count, symbol_capacity;

/* Open addressing, twice the capacity; each is a symbol's number plus one. */
static uint32_t *buckets;

/* The symbols whose `name` has been made, and how many of those the collector has already seen. */
static Vector named;
static size_t old_named;

static Symbol symbol_numbered(uint32_t number) { return (VALUE)number << 8 | SYMBOL_TAG; }

static uint32_t *bucket_for(const char *bytes, long length, int encoding) {
  uint32_t mask = 2 * symbol_capacity - 1, probe = hash_bytes(bytes, length) & mask;
  for (; buckets[probe]; probe = (probe + 1) & mask) {
    const SymbolEntry *entry = &symbol_table[buckets[probe] - 1];
    if (entry->length == length && entry->encoding == encoding && memcmp(entry->bytes, bytes, length) == 0) break;
  }
  return &buckets[probe];
}

static void grow(void) {
  symbol_capacity = symbol_capacity ? 2 * symbol_capacity : 4096;
  symbol_table = checked_realloc(symbol_table, symbol_capacity * sizeof *symbol_table);
  buckets = checked_realloc(buckets, 2 * symbol_capacity * sizeof *buckets);
  memset(buckets, 0, 2 * symbol_capacity * sizeof *buckets);
  for (uint32_t number = 0; number < symbol_count; number++)
    *bucket_for(symbol_table[number].bytes, symbol_table[number].length, symbol_table[number].encoding) = number + 1;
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

Symbol symbol_intern(const char *bytes, long length, int encoding) {
  if (symbol_count == symbol_capacity) grow();
  encoding = canonical_encoding(bytes, length, encoding);
  uint32_t *bucket = bucket_for(bytes, length, encoding);
  if (!*bucket) {
    symbol_table[symbol_count] =
        (SymbolEntry){.bytes = keep_bytes(bytes, length), .length = length, .encoding = encoding};
    *bucket = ++symbol_count;
  }
  return symbol_numbered(*bucket - 1);
}

Symbol symbol_from_c(const char *name) { return symbol_intern(name, strlen(name), ENCODING_UTF8); }

Symbol symbol_from_string(String *name) { return symbol_intern(name->bytes, name->length, string_encoding(name)); }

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

bool is_hidden_name(Symbol symbol) {
  const SymbolEntry *entry = symbol_entry(symbol);
  uint32_t start = entry->length > 0 && entry->bytes[0] == '@';
  return entry->length > start + 1 && entry->bytes[start] == '%';
}

Array *symbol_all(void) {
  Array *symbols = array_new(symbol_count);
  for (uint32_t number = 0; number < symbol_count; number++) {
    if (!is_hidden_name(symbol_numbered(number))) array_push(symbols, symbol_numbered(number));
  }
  return symbols;
}
