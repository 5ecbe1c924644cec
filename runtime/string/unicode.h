/* What characters mean: their case and printability. tables/encodings.c.rb generates the tables. */
#pragma once

#include "string/characters.h"

PRIMITIVE(reads) bool encoding_can_print(long encoding, long code);

extern const char unicode_version_text[];

/* The code points at which printability changes, starting from unprintable. */
extern const uint32_t printable_edges[];
extern const int printable_edge_count;

/* A character beyond ASCII that has other cases. Each encoding's rows are in order of their codes. */
typedef struct CaseRow {
  uint32_t code;      /* plus CASE_TURKIC_ROW if the row is for the option :turkic */
  uint16_t distances; /* an index into `case_distances` */
} __attribute__((packed, aligned(2))) CaseRow;

enum { CASE_TURKIC_ROW = 1 << 21, CASE_SEQUENCE = 1 << 22, LONGEST_CASE_SEQUENCE = 3 };

extern const CaseRow case_rows[];
/* For each CaseForm, what to add to the code; or CASE_SEQUENCE plus an index into `case_sequences`. */
extern const int32_t case_distances[][5];
extern const uint16_t case_sequences[][LONGEST_CASE_SEQUENCE];
