/* The objects that exist on both sides. Modules and frozen constants last; the other pairs end with the call. */
#pragma once

#include "extension/host.h"
#include "pyrope.h"

typedef struct Pairs {
  HostValue *hosts;
  Array *guests;
  long capacity;
  /* Object and the file's modules come first, then those of the core that it names, then the other lasting pairs. */
  long own_count, module_count, lasting_count;
  Hash *by_host[2], *by_guest[2]; /* of the lasting ones, and of the others or NULL */
  Module *opaque_class;
} Pairs;

extern Pairs pairs;

static inline long pair_count(void) { return pairs.guests->length; }

void pairs_boot(Module *opaque_class);
void pairs_clear(void);
void pairs_add(HostValue host, VALUE guest);
/* The index, or -1. */
long pair_of_host(HostValue host);
long pair_of_guest(VALUE guest);
void pairs_make_lasting(void);
void pairs_end_call(void);

/* Whether a Hash can take this key before the other Hashes are filled. */
bool is_simple_key(VALUE key);

#define NUMBER_BATCH 256

/* Converts a batch of items, for as long as they are numbers that the guest keeps in a word, and gives their count. */
long import_numbers(HostList list, long start, VALUE *into);

/* The guest's counterpart, whose contents come with `import_contents`; or UNWIND if there can be none. */
VALUE import_value(Frame *frame, HostValue value);
bool import_binding(Frame *frame, HostValue binding);
bool import_contents(Frame *frame, HostValue bindings);

/* Writes the guest's changes to the host and gives it the result; or changes nothing, and is false. */
bool export_all(Frame *frame, HostValue bindings, VALUE value, HostValue *result);

/* Changes whenever the host changes anything that the running call has copied. */
uint64_t host_fingerprint(HostValue bindings);

/* The pair of the module whose variables a binding stands for, or -1. */
long pair_of_module_binding(HostValue bindings, long index);
