/* Searches with PCRE2, for the rest of the runtime. */
#pragma once

#include "collection/array.h"
#include "regexp/search.h"

/* The result of a search that has no answer. Ruby looks for it in another way. */
#define UNANSWERED box_fixnum(0)

/* A forward search that is soon over. `programs` is a Pattern's, or nil. The result is nil, UNANSWERED, or `offsets`,
 * which then has each group's first and last offset. */
VALUE regexp_search_into(VALUE programs, String *subject, long from, long manner, Array *offsets);
