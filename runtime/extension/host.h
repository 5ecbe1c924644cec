/* Between an extension's two halves. The guest is this runtime. The host is CRuby, whose headers only
 * src/pyrope/extension/host.c includes. docs/extensions.md explains how a call crosses. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* CRuby's VALUE. Its fixnums have the same bits as the guest's. */
typedef unsigned long HostValue;

/* Those that name a class mean exactly that class. */
typedef enum HostKind {
  HOST_NIL,
  HOST_FALSE,
  HOST_TRUE,
  HOST_BIGNUM,
  HOST_FLOAT,
  HOST_SYMBOL,
  HOST_STRING,
  HOST_ARRAY,
  HOST_HASH,
  HOST_RANGE,
  HOST_RATIONAL,
  HOST_REGEXP,
  HOST_OBJECT,
  HOST_STRUCT,
  HOST_OTHER,
} HostKind;

/* Its encoding has the guest's number: binary, UTF-8 or US-ASCII. Any other is -1. */
typedef struct HostText {
  const char *bytes;
  long length;
  int encoding;
} HostText;

typedef struct HostList {
  const HostValue *items; /* until the host next allocates */
  long length;
} HostList;

/* The host's half. These run on the host's stack. */

HostKind host_kind(HostValue value);
HostValue host_class(HostValue value);
bool host_is_kind_of(HostValue value, HostValue module);
bool host_is_frozen(HostValue value);
/* Whether it has no default Proc, and does not compare by identity. */
bool host_is_plain_hash(HostValue hash);
double host_float(HostValue value);
/* Reads items for as long as they are immediate Floats, and gives their count. */
long host_floats(const HostValue *items, long count, double *numbers);
/* A String's or a Symbol's bytes, or a bignum's hexadecimal digits. */
HostText host_text(HostValue value);
HostList host_list(HostValue array);

/* These two give an Array that lives until the call ends. An Array's items are itself. A Hash's are its default and
 * then each key and value, and those of a Range, a Rational or a Regexp are what would make it again. */
HostValue host_items(HostValue value);
/* The name and the value of each instance variable. */
HostValue host_variables(HostValue value);

extern HostValue host_no_items;
/* An Array that lives until the call ends. */
HostValue host_list_new(long capacity);
void host_list_push(HostValue list, const HostValue *items, long count);

HostValue host_special(HostKind kind);
HostValue host_from_float(double number);
HostValue host_from_text(HostKind kind, HostText text);
/* A Range or a Rational. */
HostValue host_from_items(HostKind kind, const HostValue *items);
/* An empty Array or Hash, or an instance of the class. */
HostValue host_allocate(HostKind kind, HostValue klass);

/* Each writes only what differs. */
void host_set_text(HostValue string, HostText text);
void host_set_items(HostValue value, HostValue items);
void host_set_variables(HostValue value, HostValue variables);
void host_freeze(HostValue value);

/* Runs something that uses the functions above. If one raises, it is false, and the call ends by raising. */
bool host_protect(bool (*function)(void));

/* Lets other threads and signal handlers run. False if the call must then be withdrawn. */
bool host_check_interrupts(void);

/* The guest's half. A `binding` is three items: a module, the name of its constant, and the value. With nil for the
 * name, it stands for the module's own instance variables. */

/* Boots the guest and gives its description of the file's definitions. */
bool guest_start(HostValue *description);
/* Pairs the host's modules with the guest's, and forgets any earlier pairs. */
void guest_connect(HostValue modules, HostValue main_object);
/* Copies a constant that can never change. False if it cannot cross. */
bool guest_adopt(HostValue binding);
/* Whether an entry has cost more than it has saved, so that the host had better keep its calls. */
bool guest_is_wasteful(long entry);
/* `bindings` is an Array, or zero for none. `values` are the receiver and the parameters.
 * False if the call was withdrawn, in which case it has had no effect. */
bool guest_call(long entry, HostValue bindings, int count, const HostValue *values, HostValue *result);
/* From any thread: makes the running call ask for `host_check_interrupts`. */
void guest_interrupt(void);
/* The host's objects that the guest knows by their addresses. */
HostList guest_pinned(void);

/* Only one call runs in the guest at a time. */
extern volatile bool guest_is_busy;
