/* Symbols are numbers in one table. */
#pragma once

#include "value.h"

enum {
  SYMBOL_LOOKED_UP = 1, /* a cache may depend on a method of this name */
  SYMBOL_REFINED = 2,   /* some refinement defines a method of this name */
  SYMBOL_ASSUMED = 4,   /* native code relies on a method or a constant of this name */
};

typedef struct SymbolEntry {
  const char *bytes;
  uint32_t length;
  uint8_t encoding;
  uint8_t flags;
  uint16_t fast_path; /* the group of fast paths for a method of this name, from 1; or 0 */
  String *name;       /* made on demand */
} SymbolEntry;

extern SymbolEntry *symbol_table;

static inline SymbolEntry *symbol_entry(Symbol symbol) { return &symbol_table[symbol >> 8]; }

/* ASCII names are US-ASCII, whatever `encoding` is, as long as it is ASCII-compatible. */
Symbol symbol_intern(const char *bytes, long length, int encoding);
Symbol symbol_from_c(const char *name);
/* Those two live for good. This one is collected when nothing refers to it. */
Symbol symbol_intern_loosely(const char *bytes, long length, int encoding);
/* Nil if there is none yet. */
VALUE symbol_find(const char *bytes, long length, int encoding);

/* Interns it under this number. False if the name or the number is taken otherwise. */
bool symbol_place(const char *bytes, long length, uint32_t number);
/* Sets numbers aside that only `symbol_place` gives out, and returns the first. */
long symbols_reserve(long count);
/* Those that were set aside or passed over, and are still free, may be given to any name. */
void symbols_release_reserved(void);

#define SYMBOL(literal) \
  ({ \
    static Symbol symbol_; \
    LIKELY(symbol_) ? symbol_ : (symbol_ = symbol_from_c(literal)); \
  })

void symbols_mark(bool full);

PRIMITIVE(reads) Symbol symbol_from_string(String *name);
/* The same frozen String each time. */
PRIMITIVE(pure) String *symbol_name(Symbol symbol);
/* Whether it is one of the core's `%name` or `@%name`. */
PRIMITIVE(pure) bool is_hidden_name(Symbol symbol);
PRIMITIVE(allocates, result.elements = Symbol) Array *symbol_all(void);
/* With nil for free numbers, and for names that are not UTF-8. */
PRIMITIVE(allocates) Array *symbols_by_number(void);

/* Call this after the hash secret has changed. */
void symbols_rehash(void);
