/* Copies the host's objects to the guest. Each is first paired with an empty counterpart and filled later, so cycles
 * and depth need no care. */
#include "collection/record.h"
#include "extension/pairs.h"
#include "string/bytes.h"

static VALUE import_text(HostKind kind, HostValue value) {
  HostText text = host_text(value);
  if (kind == HOST_BIGNUM) return integer_from_hex(text.bytes, text.length);
  if (text.encoding < 0) return UNWIND;
  if (kind == HOST_SYMBOL) return symbol_intern(text.bytes, text.length, text.encoding);
  String *string = string_new(text.bytes, text.length, text.encoding);
  return host_is_frozen(value) ? freeze((VALUE)string) : (VALUE)string;
}

static VALUE import_composite(Frame *frame, HostKind kind, HostValue value) {
  HostValue items = host_items(value);
  VALUE parts[3];
  for (long index = 0; index < host_list(items).length; index++) {
    HostValue item = host_list(items).items[index];
    /* The ends of a Range are compared at once, before any contents are there. */
    if (!is_fixnum(item) && host_kind(item) > HOST_STRING) return UNWIND;
    if ((parts[index] = import_value(frame, item)) == UNWIND) return UNWIND;
  }
  if (kind == HOST_RANGE) return range_new(frame, parts[0], parts[1], is_truthy(parts[2]));
  if (kind == HOST_RATIONAL) return CALL_METHOD(frame, parts[0], "quo", parts[1]);
  VALUE regexp_class = constant_read(frame, class_table[CLASS_Object], SYMBOL("Regexp"));
  VALUE regexp = regexp_class == UNWIND ? UNWIND : CALL_METHOD(frame, regexp_class, "new", parts[0], parts[1]);
  return regexp != UNWIND && host_is_frozen(value) ? freeze(regexp) : regexp;
}

/* The guest can hold and return a foreign object, and withdraws if it does more. But a test of its class would just be
 * false, so it must not be of a kind that the file names. The first module is Object, which the file cannot name. */
static VALUE import_opaque(Frame *frame, HostValue value) {
  for (long index = 1; index < pairs.module_count; index++) {
    if (host_is_kind_of(value, pairs.hosts[index])) return UNWIND;
  }
  return allocate(frame, pairs.opaque_class);
}

static Module *paired_class(HostValue value) {
  long index = pair_of_host(host_class(value));
  return index >= 0 && index < pairs.module_count ? (Module *)array_get(pairs.guests, index) : NULL;
}

/* Fresh memory for a long Array costs more than filling it, so the last one is used again: what a call leaves behind
 * is either unreachable or refilled before it is next read. */
static Array *array_for(long length) {
  static Array *spare;
  if (length < 4096 || length > 4L << 20 || (spare && pair_of_guest((VALUE)spare) >= 0)) return array_new(length);
  if (!spare) {
    heap_add_root(&spare);
    spare = array_new(length);
  }
  return spare;
}

static VALUE counterpart(Frame *frame, HostKind kind, HostValue value) {
  switch (kind) {
  case HOST_BIGNUM:
  case HOST_STRING: return import_text(kind, value);
  case HOST_ARRAY: return (VALUE)array_for(host_list(value).length);
  case HOST_HASH: return host_is_plain_hash(value) ? (VALUE)hash_new() : import_opaque(frame, value);
  case HOST_RANGE:
  case HOST_RATIONAL:
  case HOST_REGEXP: return import_composite(frame, kind, value);
  case HOST_OBJECT:
  case HOST_STRUCT: return paired_class(value) ? allocate(frame, paired_class(value)) : import_opaque(frame, value);
  default: return import_opaque(frame, value);
  }
}

VALUE import_value(Frame *frame, HostValue value) {
  if (is_fixnum(value)) return value;
  HostKind kind = host_kind(value);
  if (kind <= HOST_TRUE) return kind == HOST_NIL ? NIL : box_bool(kind == HOST_TRUE);
  if (kind == HOST_FLOAT) return box_float(host_float(value));
  if (kind == HOST_SYMBOL) return import_text(kind, value);
  long index = pair_of_host(value);
  if (index >= 0) return array_get(pairs.guests, index);
  VALUE guest = counterpart(frame, kind, value);
  if (guest != UNWIND) pairs_add(value, guest);
  return guest;
}

static bool can_refill(VALUE guest, HostValue value) {
  if (!is_heap(guest) || is_fixnum(value) || pair_of_guest(guest) >= 0 || pair_of_host(value) >= 0) return false;
  switch (host_kind(value)) {
  case HOST_ARRAY: return is_array(guest);
  case HOST_HASH: return is_hash(guest) && host_is_plain_hash(value);
  case HOST_OBJECT:
  case HOST_STRUCT: return class_of(guest) == paired_class(value);
  case HOST_STRING: {
    /* A literal may be shared, so it is kept only as it is. */
    VALUE fresh = is_string(guest) ? import_text(HOST_STRING, value) : UNWIND;
    return fresh != UNWIND && is_frozen(fresh) == is_frozen(guest) && string_equal((String *)fresh, (String *)guest) &&
           string_encoding((String *)fresh) == string_encoding((String *)guest);
  }
  default: return false;
  }
}

/* A constant keeps its object where it can, since native code assumes that it does. */
bool import_binding(Frame *frame, HostValue binding) {
  if (host_kind(host_list(binding).items[1]) == HOST_NIL) return true;
  Module *holder = (Module *)import_value(frame, host_list(binding).items[0]);
  Symbol name = import_value(frame, host_list(binding).items[1]);
  if (name == UNWIND) return false;
  HostValue value = host_list(binding).items[2];
  VALUE old = table_get(holder->constants, name);
  if (can_refill(old, value)) pairs_add(value, old);
  VALUE new = import_value(frame, value);
  if (new == UNWIND) return false;
  bool is_same_number = is_float(old) ? is_float(new) && unbox_float(old) == unbox_float(new) && unbox_float(old) != 0
                                      : is_bignum(old) && is_bignum(new) && bignum_equal(old, new);
  if (new != old && !is_same_number) constant_store(holder, name, new);
  return true;
}

long import_numbers(HostList list, long start, VALUE *into) {
  const HostValue *items = list.items + start;
  long limit = list.length - start < NUMBER_BATCH ? list.length - start : NUMBER_BATCH, count = 0;
  for (; count < limit && is_fixnum(items[count]); count++) into[count] = items[count];
  if (count > 0) return count;
  double numbers[NUMBER_BATCH];
  limit = host_floats(items, limit, numbers);
  while (count < limit && is_tagged_float(into[count] = box_float(numbers[count]))) count++;
  return count;
}

static bool import_list(Frame *frame, HostValue list, Array *into) {
  array_resize(into, 0);
  array_reserve(into, host_list(list).length);
  for (HostList source; (source = host_list(list)).length > array_length(into);) {
    VALUE numbers[NUMBER_BATCH];
    long count = import_numbers(source, array_length(into), numbers);
    array_reserve(into, array_length(into) + count);
    memcpy(into->items + into->length, numbers, count * sizeof *numbers);
    into->length += count;
    if (count > 0) continue;
    VALUE item = import_value(frame, source.items[array_length(into)]);
    if (item == UNWIND) return false;
    array_push(into, item);
  }
  return true;
}

static bool fill_variables(Frame *frame, HostValue host, VALUE guest) {
  Array *old = ivar_names(guest), *parts = array_new(0);
  for (long index = 0; index < array_length(old); index++) {
    if (!is_hidden_name(array_get(old, index))) ivar_remove(guest, array_get(old, index));
  }
  if (!import_list(frame, host_variables(host), parts)) return false;
  for (long index = 0; index < array_length(parts); index += 2) {
    ivar_set(guest, array_get(parts, index), array_get(parts, index + 1));
  }
  return true;
}

/* A Hash and its items are left in `hashes`, to be joined once its keys have their contents. */
static bool fill(Frame *frame, HostValue host, VALUE guest, Array *hashes) {
  HostKind kind = host_kind(host);
  if (class_id_of(guest) == pairs.opaque_class->id) return true;
  if (kind != HOST_ARRAY && kind != HOST_HASH && kind != HOST_OBJECT && kind != HOST_STRUCT) return true;
  header_of(guest)->flags &= ~FLAG_FROZEN;
  if (host_is_frozen(host)) freeze(guest);
  if (kind == HOST_ARRAY) return import_list(frame, host, (Array *)guest);
  if (kind == HOST_OBJECT) return record_size(guest) == 0 && fill_variables(frame, host, guest);
  Array *items = array_new(0);
  if (!import_list(frame, host_items(host), items)) return false;
  if (kind == HOST_HASH) {
    array_push(hashes, guest);
    array_push(hashes, (VALUE)items);
    return true;
  }
  if (array_length(items) != record_size(guest)) return false;
  for (long slot = 0; slot < array_length(items); slot++) slot_set((Object *)guest, slot, array_get(items, slot));
  return fill_variables(frame, host, guest);
}

static bool fill_hash(Frame *frame, Hash *hash, Array *items) {
  hash_replace(hash, hash_new());
  hash_set_default(hash, array_get(items, 0));
  for (long index = 1; index < array_length(items); index += 2) {
    VALUE key = array_get(items, index);
    if (!is_simple_key(key) || hash_store(frame, hash, key, array_get(items, index + 1)) == UNWIND) return false;
  }
  /* Keys that were changed in the host's Hash may have become equal. */
  return hash_size(hash) == array_length(items) / 2;
}

bool import_contents(Frame *frame, HostValue bindings) {
  for (long index = 0; index < host_list(bindings).length; index++) {
    long module = pair_of_module_binding(bindings, index);
    if (module < 0) continue;
    HostValue host = pairs.hosts[module];
    if (host_is_frozen(host) || !fill_variables(frame, host, array_get(pairs.guests, module))) return false;
  }
  Array *hashes = array_new(0);
  for (long index = pairs.lasting_count; index < pair_count(); index++) {
    if (!fill(frame, pairs.hosts[index], array_get(pairs.guests, index), hashes)) return false;
  }
  for (long index = 0; index < array_length(hashes); index += 2) {
    if (!fill_hash(frame, (Hash *)array_get(hashes, index), (Array *)array_get(hashes, index + 1))) return false;
  }
  return true;
}
