/* Under AddressSanitizer, only the bytes that an allocation asked for may be touched, and only until it is collected. */
#pragma once

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define IS_SANITIZED true
#define forbid_memory(start, size) __asan_poison_memory_region(start, size)
#define allow_memory(start, size) __asan_unpoison_memory_region(start, size)
#else
#define IS_SANITIZED false
#define forbid_memory(start, size) ((void)0)
#define allow_memory(start, size) ((void)0)
#endif
