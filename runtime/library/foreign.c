/* Calls into optional system libraries, which are opened only when a program requires what needs them.
 *
 * Addresses are fixnums, and lib/ is trusted to keep to each library's ABI. What a program's own mistakes can lead to
 * is checked: a resource that was released, or an object of another kind, raises instead of reaching the library.
 */
#include <dlfcn.h>
#include <stdlib.h>

#include "collection/array.h"
#include "library/linked.h"
#include "string/bytes.h"
#include "vm/context.h"

enum { MOST_ARGUMENTS = 10 };

typedef long (*Function)(long, long, long, long, long, long, long, long, long, long);

/* Memory that is given back when the collector finds it unused. */
typedef struct Resource {
  Foreign foreign;
  void *address;
  void (*destroy)(void *);
  bool is_ours;
} Resource;

static void release(Foreign *foreign) {
  Resource *resource = (Resource *)foreign;
  if (resource->address && resource->destroy) resource->destroy(resource->address);
  if (resource->is_ours) free(resource->address);
  resource->address = NULL;
}

static const ForeignType resource_type = {"resource", NULL, release};

/* The handle of every library that is linked in. */
enum { LINKED = 1 };

static bool is_linked(const char *file) {
  for (const char *const *stem = linked_libraries; stem && *stem; stem++) {
    if (strlen(*stem) == strcspn(file, ".-") && !strncmp(*stem, file, strlen(*stem))) return true;
  }
  return false;
}

/* Both are 0 for what is not found. */
PRIMITIVE(writes) long library_open(String *name) {
  const char *file = string_to_c(name);
  return is_linked(file) ? LINKED : (long)dlopen(file, RTLD_LAZY);
}

PRIMITIVE(reads) long library_function(long library, String *name) {
  const char *wanted = string_to_c(name);
  if (library != LINKED) return (long)dlsym((void *)library, wanted);
  const LinkedFunction *function = linked_functions;
  while (function->name && strcmp(function->name, wanted)) function++;
  return (long)function->address;
}

/* False if the value has no meaning to C. */
static bool find_word(VALUE value, long *word) {
  if (is_fixnum(value)) *word = unbox_fixnum(value);
  else if (is_string(value)) *word = (long)((String *)value)->bytes;
  else if (value == NIL || value == FALSE_VALUE || value == TRUE_VALUE) *word = value == TRUE_VALUE;
  else if (!has_type(value, TYPE_FOREIGN) || ((Foreign *)value)->type != &resource_type) return false;
  else return (*word = (long)((Resource *)value)->address) != 0;
  return true;
}

static bool find_memory(VALUE base, long offset, char **place) {
  long word;
  if (!find_word(base, &word) || word == 0) return false;
  *place = (char *)word + offset;
  return true;
}

static VALUE refuse(Frame *frame) {
  return raise_error(frame, "RuntimeError", "closed or uninitialized native object");
}

/* An argument is a fixnum, a String's bytes, a resource, a boolean or nil. `is_int` is for a result of 32 bits. */
PRIMITIVE(calls, result = Integer) VALUE library_call(Frame *frame, long function, Array *arguments, bool is_int) {
  long words[MOST_ARGUMENTS] = {0};
  for (long index = 0; index < array_length(arguments) && index < MOST_ARGUMENTS; index++) {
    if (!find_word(array_get(arguments, index), &words[index])) return refuse(frame);
  }
  long result = ((Function)function)(words[0], words[1], words[2], words[3], words[4], words[5],
                                     words[6], words[7], words[8], words[9]);
  return box_fixnum(is_int ? (int)result : result);
}

/* Takes over what a library made. `destroy` is the function that ends it, or 0. */
PRIMITIVE(writes) Foreign *resource_adopt(long address, long destroy) {
  Resource *resource = foreign_new(&resource_type, sizeof *resource);
  resource->address = (void *)address;
  resource->destroy = (void (*)(void *))destroy;
  return &resource->foreign;
}

/* Cleared memory. `weight` is about how much the library will allocate for it. */
PRIMITIVE(writes) Foreign *resource_allocate(long size, long destroy, long weight) {
  Resource *resource = (Resource *)resource_adopt(0, destroy);
  if (!(resource->address = calloc(1, size))) abort();
  resource->is_ours = true;
  heap_count_external(size + weight);
  return &resource->foreign;
}

PRIMITIVE(writes) void resource_release(Foreign *resource) { release(resource); }

/* In these `base` is anything that `library_call` takes, and `size` is 4 or 8. */
PRIMITIVE(calls, result = Integer) VALUE memory_load(Frame *frame, VALUE base, long offset, long size) {
  char *place;
  if (!find_memory(base, offset, &place)) return refuse(frame);
  return box_fixnum(size == 4 ? *(const int *)place : *(const long *)place);
}

PRIMITIVE(calls, result = nil) VALUE memory_store(Frame *frame, VALUE base, long offset, long size, VALUE value) {
  char *place;
  long word;
  if (!find_memory(base, offset, &place) || !find_word(value, &word)) return refuse(frame);
  if (size == 4) *(int *)place = word;
  else *(long *)place = word;
  return NIL;
}

/* A negative length means up to the first NUL. */
PRIMITIVE(calls, result = String) VALUE memory_string(Frame *frame, VALUE base, long length, long encoding) {
  char *bytes = "";
  if (length != 0 && !find_memory(base, 0, &bytes)) return refuse(frame);
  return (VALUE)string_new(bytes, length < 0 ? (long)strlen(bytes) : length, encoding);
}
