/* String#crypt. musl has the function. Beside glibc it is in a library, which is loaded on first use so that no binary
 * depends on it. */
#include <dlfcn.h>
#include <unistd.h>

#include "string/bytes.h"

typedef char *(*Crypt)(const char *key, const char *salt);

static Crypt find_crypt(void) {
#ifdef __GLIBC__
  void *library = dlopen("libcrypt.so.1", RTLD_LAZY);
  return library ? dlsym(library, "crypt") : NULL;
#else
  return crypt;
#endif
}

/* The hash; nil for a salt that the library refuses, and false if there is no library. */
PRIMITIVE(allocates) VALUE string_crypt(String *key, String *salt) {
  Crypt function = find_crypt();
  if (!function) return FALSE_VALUE;
  const char *hash = function(string_to_c(key), string_to_c(salt));
  return hash ? (VALUE)string_from_c(hash, ENCODING_BINARY) : NIL;
}
