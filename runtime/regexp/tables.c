#include "regexp/tables.h"

#include <stdlib.h>

#include "collection/array.h"
#include "string/bytes.h"

static int compare_names(const void *wanted, const void *entry) {
  const String *name = wanted;
  const char *known = (const char *)regexp_table_bytes + ((const TableEntry *)entry)->name;
  long length = strlen(known);
  int order = memcmp(name->bytes, known, name->length < length ? name->length : length);
  return order ? order : (name->length > length) - (name->length < length);
}

static const TableEntry *find(String *name) {
  return bsearch(name, regexp_table_entries, regexp_table_count, sizeof(TableEntry), compare_names);
}

static long read_number(const uint8_t **at) {
  long number = 0;
  do number = number << 7 | (**at & 0x7f);
  while (*(*at)++ & 0x80);
  return number;
}

PRIMITIVE(reads) bool regexp_has_table(String *name) { return find(name) != NULL; }

/* Empty for an unknown name. */
PRIMITIVE(allocates, result.elements = long) Array *regexp_table(String *name) {
  const TableEntry *entry = find(name);
  if (!entry) return array_new(0);
  const uint8_t *at = regexp_table_bytes + entry->numbers;
  long count = read_number(&at);
  Array *numbers = array_new(count);
  for (long number = 0; count > 0; count--) {
    long difference = read_number(&at);
    number += difference & 1 ? ~(difference >> 1) : difference >> 1;
    array_push(numbers, box_fixnum(number));
  }
  return numbers;
}
