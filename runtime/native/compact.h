/* For lukewarm native code: calls in place of the larger inline functions, which halves the C compiler's work. */
#pragma once

#include "native/support.h"

#ifndef OUT_OF_LINE
#define OUT_OF_LINE(name) extern typeof(name) name##_out_of_line;
#endif

OUT_OF_LINE(array_from)
#define array_from array_from_out_of_line
OUT_OF_LINE(call_site)
#define call_site call_site_out_of_line
OUT_OF_LINE(environment_close)
#define environment_close environment_close_out_of_line
OUT_OF_LINE(environment_set)
#define environment_set environment_set_out_of_line
OUT_OF_LINE(environment_without)
#define environment_without environment_without_out_of_line
OUT_OF_LINE(ivar_get_cached)
#define ivar_get_cached ivar_get_cached_out_of_line
OUT_OF_LINE(proc_with)
#define proc_with proc_with_out_of_line
OUT_OF_LINE(yield_site)
#define yield_site yield_site_out_of_line
