/* What characters mean: their Unicode values, case and printability. */
#pragma once

#include "string/characters.h"

/* Whether there is a mapping between its characters and Unicode's. */
PRIMITIVE(reads) bool encoding_is_convertible(long encoding);

/* These give -1 where there is no such character. */
PRIMITIVE(reads) long encoding_to_unicode(long encoding, long code);
PRIMITIVE(reads) long encoding_from_unicode(long encoding, long unicode);

PRIMITIVE(reads) bool encoding_can_print(long encoding, long code);

/* For a single-byte encoding, the code point of each byte from 128 up, or 0 where there is none. NULL for others. */
const uint16_t *encoding_upper_half(int encoding);
