/* String#crypt. The library is loaded on first use, so that no binary depends on it. */
#include <dlfcn.h>

#include "string/bytes.h"

/* The hash; nil for a salt that the library refuses, and false if there is no library. */
PRIMITIVE(allocates) VALUE string_crypt(String *key, String *salt) {
  void *library = dlopen("libcrypt.so.1", RTLD_LAZY);
  char *(*crypt)(const char *, const char *) = library ? dlsym(library, "crypt") : NULL;
  if (!crypt) return FALSE_VALUE;
  const char *hash = crypt(string_to_c(key), string_to_c(salt));
  return hash ? (VALUE)string_from_c(hash, ENCODING_BINARY) : NIL;
}
