/* CRuby's named sets of characters and its case folding. tables/regexp_tables.c.rb generates and describes them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Offsets in `regexp_table_bytes`. The entries are sorted by name. */
typedef struct TableEntry {
  uint32_t name, numbers;
} TableEntry;

extern const size_t regexp_table_count;
extern const TableEntry regexp_table_entries[];
extern const uint8_t regexp_table_bytes[];
