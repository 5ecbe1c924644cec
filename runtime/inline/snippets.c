#include "inline/snippets.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "pyrope.h"
#include "string/bytes.h"

typedef struct Library {
  const PrimitiveEntry *snippets;
  struct Library *previous;
} Library;

static Library *newest_library;

static PrimitiveWrapper find_in(const PrimitiveEntry *entry, Text name) {
  for (; entry && entry->name; entry++) {
    if (strncmp(entry->name, name.bytes, name.length) == 0 && entry->name[name.length] == '\0') return entry->wrapper;
  }
  return NULL;
}

PrimitiveWrapper snippet_named(Text name) {
  for (const Library *library = newest_library; library; library = library->previous) {
    PrimitiveWrapper found = find_in(library->snippets, name);
    if (found) return found;
  }
  return find_in(program_snippets, name);
}

/* Adds the snippets of a shared library. The result is nil, or else what went wrong. */
PRIMITIVE(writes, result = String, result = nil) VALUE snippets_load(String *path) {
  void *handle = dlopen(string_to_c(path), RTLD_NOW);
  const PrimitiveEntry *snippets = handle ? dlsym(handle, "library_snippets") : NULL;
  if (!snippets) return (VALUE)string_from_c(dlerror(), ENCODING_UTF8);
  Library *library = malloc(sizeof *library);
  *library = (Library){snippets, newest_library};
  newest_library = library;
  return NIL;
}
