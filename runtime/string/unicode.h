/* What characters mean: their Unicode values, case and printability. */
#pragma once

#include "string/characters.h"

/* Whether there is a mapping between its characters and Unicode's. */
PRIMITIVE(reads) bool encoding_is_convertible(long encoding);

/* These give -1 where there is no such character. */
PRIMITIVE(reads) long encoding_to_unicode(long encoding, long code);
PRIMITIVE(reads) long encoding_from_unicode(long encoding, long unicode);

PRIMITIVE(reads) bool encoding_can_print(long encoding, long code);
