/* Calls into optional system libraries, which are opened only when a program requires what needs them.
 *
 * Addresses are fixnums, and lib/ is trusted to keep to each library's ABI. What a program's own mistakes can lead to
 * is checked: a resource that was released, or an object of another kind, raises instead of reaching the library.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

#include "collection/array.h"
#include "library/linked.h"
#include "platform/malloc_tuning.h"
#include "string/bytes.h"
#include "vm/call.h"
#include "vm/context.h"

enum { MOST_ARGUMENTS = 10 };

typedef long (*Function)(long, long, long, long, long, long, long, long, long, long);

/* Memory that is given back when the collector finds it unused. */
typedef struct Resource {
  Foreign foreign;
  void *address;
  void (*destroy)(void *);
  bool is_ours;
  long weight;
} Resource;

/* What programs have released by hand. As much may be allocated again before a collection could free anything more. */
static long released_weight;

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

static bool find_words(Array *arguments, long *words) {
  for (long index = 0; index < array_length(arguments) && index < MOST_ARGUMENTS; index++) {
    if (!find_word(array_get(arguments, index), &words[index])) return false;
  }
  return true;
}

static long invoke(long function, const long *words) {
  return ((Function)function)(words[0], words[1], words[2], words[3], words[4], words[5],
                              words[6], words[7], words[8], words[9]);
}

/* An argument is a fixnum, a String's bytes, a resource, a boolean or nil. `is_int` is for a result of 32 bits. */
PRIMITIVE(calls, result = Integer) VALUE library_call(Frame *frame, long function, Array *arguments, bool is_int) {
  long words[MOST_ARGUMENTS] = {0};
  if (!find_words(arguments, words)) return refuse(frame);
  long result = invoke(function, words);
  return box_fixnum(is_int ? (int)result : result);
}

/* Callbacks. A library is given one of a few fixed C functions, each with a number. It runs the handler of the call
 * that is in progress, so nothing has to keep a Ruby object alive for the library's sake.
 *
 * A jump out of the handler never crosses the library's frames. The callback returns its refusal, as do all later ones
 * of that call, and the jump goes on once the library has returned. A callback refuses too when there is no handler,
 * as in a destructor. */
typedef struct HandledCall {
  Frame *frame;
  Proc *handler;
  bool is_unwinding;
} HandledCall;

/* Set only while the library's own code runs. A handler may switch threads, which then find it clear. */
static HandledCall *handled_call;

#define EACH_CALLBACK(X) \
  X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17)
enum { CALLBACKS = 18 };
static long refusals[CALLBACKS];

static long run_handler(long number, long a, long b, long c, long d, long e) {
  HandledCall *call = handled_call;
  if (!call || call->is_unwinding) return refusals[number];
  VALUE argv[] = {box_fixnum(number), box_fixnum(a), box_fixnum(b), box_fixnum(c), box_fixnum(d), box_fixnum(e)};
  int saved_errno = errno;
  handled_call = NULL;
  VALUE result = call_proc(call->frame, call->handler, sizeof argv / sizeof *argv, argv, NIL);
  handled_call = call;
  errno = saved_errno;
  call->is_unwinding = result == UNWIND;
  return !call->is_unwinding && is_fixnum(result) ? unbox_fixnum(result) : refusals[number];
}

#define DEFINE_CALLBACK(number) \
  static long callback##number(long a, long b, long c, long d, long e) { return run_handler(number, a, b, c, d, e); }
EACH_CALLBACK(DEFINE_CALLBACK)

/* The address of a callback. `refusal` is the result that tells the library of a failure. */
PRIMITIVE(writes) long library_callback(long number, long refusal) {
#define CALLBACK_ADDRESS(number) callback##number,
  static long (*const callbacks[CALLBACKS])(long, long, long, long, long) = {EACH_CALLBACK(CALLBACK_ADDRESS)};
  if (number < 0 || number >= CALLBACKS) abort();
  refusals[number] = refusal;
  return (long)callbacks[number];
}

/* Like `library_call`, with a handler. That takes a callback's number and its first five arguments, and
 * refuses by returning anything but a fixnum. */
PRIMITIVE(calls, result = Integer) VALUE library_call_handled(Frame *frame, long function, Array *arguments,
                                                              bool is_int, Proc *handler) {
  long words[MOST_ARGUMENTS] = {0};
  if (!find_words(arguments, words)) return refuse(frame);
  HandledCall call = {frame, handler, false};
  handled_call = &call;
  errno = 0;
  long result = invoke(function, words);
  handled_call = NULL;
  /* The collector must see the arguments for as long as a handler can run. */
  __asm__ volatile("" : : "g"(arguments) : "memory");
  return call.is_unwinding ? UNWIND : box_fixnum(is_int ? (int)result : result);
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
  resource->weight = size + weight;
  if (released_weight >= resource->weight) {
    released_weight -= resource->weight;
  } else {
    if (weight > 0) malloc_keep_freed_memory();
    heap_count_external(resource->weight);
  }
  return &resource->foreign;
}

PRIMITIVE(writes) void resource_release(Foreign *foreign) {
  Resource *resource = (Resource *)foreign;
  if (resource->address) released_weight += resource->weight;
  release(foreign);
}

/* In these `base` is anything that `library_call` takes, and `size` is 4 or 8, or for a store 1. */
PRIMITIVE(calls, result = Integer) VALUE memory_load(Frame *frame, VALUE base, long offset, long size) {
  char *place;
  if (!find_memory(base, offset, &place)) return refuse(frame);
  return box_fixnum(size == 4 ? *(const int *)place : *(const long *)place);
}

PRIMITIVE(calls, result = nil) VALUE memory_store(Frame *frame, VALUE base, long offset, long size, VALUE value) {
  char *place;
  long word;
  if (!find_memory(base, offset, &place) || !find_word(value, &word)) return refuse(frame);
  if (size == 1) *place = word;
  else if (size == 4) *(int *)place = word;
  else *(long *)place = word;
  return NIL;
}

/* A negative length means up to the first NUL. */
PRIMITIVE(calls, result = String) VALUE memory_string(Frame *frame, VALUE base, long length, long encoding) {
  char *bytes = "";
  if (length != 0 && !find_memory(base, 0, &bytes)) return refuse(frame);
  return (VALUE)string_new(bytes, length < 0 ? (long)strlen(bytes) : length, encoding);
}
