/* What kind of name a Symbol is, and the names that derive from it. */
#include "object/names.h"

#include <ctype.h>
#include <stdio.h>

#include "pyrope.h"

static bool is_name_byte(uint8_t byte) { return byte >= 0x80 || byte == '_' || isalnum(byte); }

/* Whether it is an identifier with exactly this many `@` before it. */
PRIMITIVE(pure) bool is_sigil_name(Symbol symbol, long sigils) {
  const SymbolEntry *entry = symbol_entry(symbol);
  if (!encoding_is_ascii_compatible(entry->encoding)) return false;
  if (entry->length <= sigils || isdigit((uint8_t)entry->bytes[sigils])) return false;
  for (long index = 0; index < entry->length; index++) {
    if (index < sigils ? entry->bytes[index] != '@' : !is_name_byte(entry->bytes[index])) return false;
  }
  return true;
}

PRIMITIVE(pure) long name_first_byte(Symbol symbol) {
  const SymbolEntry *entry = symbol_entry(symbol);
  return entry->length ? (uint8_t)entry->bytes[0] : 0;
}

static Symbol with_byte(Symbol symbol, char byte, bool is_prefix) {
  SymbolEntry entry = *symbol_entry(symbol);
  char *bytes = allocate_bytes(entry.length + 1);
  memcpy(bytes + is_prefix, entry.bytes, entry.length);
  bytes[is_prefix ? 0 : entry.length] = byte;
  return symbol_intern(bytes, entry.length + 1, entry.encoding);
}

PRIMITIVE(pure) Symbol attribute_variable_name(Symbol name) { return with_byte(name, '@', true); }
PRIMITIVE(pure) Symbol attribute_writer_name(Symbol name) { return with_byte(name, '=', false); }

/* The parts of "A::B". */
PRIMITIVE(allocates, result.elements = Symbol) Array *path_names(String *path) {
  Array *names = array_new(2);
  const char *start = path->bytes, *end = path->bytes + path->length;
  for (const char *colons; (colons = memmem(start, end - start, "::", 2)); start = colons + 2)
    array_push(names, symbol_intern_loosely(start, colons - start, string_encoding(path)));
  array_push(names, symbol_intern_loosely(start, end - start, string_encoding(path)));
  return names;
}

bool is_hidden_module(Module *module) {
  static const char root[] = "Internal";
  String *path = (String *)module->name;
  if ((VALUE)path == NIL || path->length < (long)strlen(root) || memcmp(path->bytes, root, strlen(root)) != 0)
    return false;
  const Array *names = path_names(path);
  VALUE found = (VALUE)class_table[CLASS_Internal];
  for (long index = 0; index < names->length && is_module(found); index++)
    found = table_get(((Module *)found)->constants, array_get(names, index));
  return found == (VALUE)module;
}

static bool is_hidden_itself(VALUE value) {
  if (is_module(value) && ((Module *)value)->kind == MODULE_SINGLETON)
    return is_hidden_itself(((Module *)value)->attached);
  return class_id_of(value) == CLASS_Hidden || is_hidden_module(is_module(value) ? (Module *)value : class_of(value));
}

/* Whether it belongs to the runtime or to `Internal`, or is a table that holds something that does. */
PRIMITIVE(reads) bool is_hidden_object(VALUE object) {
  for (long index = 0; is_array(object) && index < ((Array *)object)->length; index++) {
    if (is_hidden_itself(array_get((Array *)object, index))) return true;
  }
  if (is_hash(object)) HASH_EACH((Hash *)object, entry) if (is_hidden_itself(entry->value)) return true;
  return is_hidden_itself(object) || (is_proc(object) && is_hidden_itself(((Proc *)object)->self));
}

PRIMITIVE(allocates) String *object_address(VALUE object) {
  char text[24];
  return string_new(text, sprintf(text, "0x%016lx", object), ENCODING_US_ASCII);
}

PRIMITIVE(reads) bool is_refined_name(Symbol name) { return symbol_entry(name)->flags & SYMBOL_REFINED; }
PRIMITIVE(pure) bool is_optimized_name(Symbol name) { return symbol_entry(name)->fast_path; }
