/* Copies the guest's result and its changes to the host. Everything is converted before anything is written. */
#include "collection/record.h"
#include "extension/pairs.h"
#include "number/integer.h"
#include "string/bytes.h"

/* What is to be written to one object: it, then its items and its variables, each of them a list or nil. */
enum { WRITE_TARGET, WRITE_ITEMS, WRITE_VARIABLES, WRITE_SIZE };

static bool export_value(Frame *frame, VALUE value, HostValue *result);

static HostText text_of(String *string) { return (HostText){string->bytes, string->length, string_encoding(string)}; }

static bool export_text(HostKind kind, String *string, HostValue *result) {
  if (string_encoding(string) > ENCODING_US_ASCII || (kind == HOST_SYMBOL && !string_is_valid(string))) return false;
  *result = host_from_text(kind, text_of(string));
  __asm__ volatile("" : : "r"(string));
  return true;
}

static bool export_composite(Frame *frame, HostKind kind, int count, const VALUE *parts, HostValue *result) {
  HostValue items[3];
  for (int index = 0; index < count; index++) {
    if (parts[index] == UNWIND || has_type(parts[index], TYPE_OBJECT) || is_array(parts[index])) return false;
    if (!export_value(frame, parts[index], &items[index])) return false;
  }
  *result = host_from_items(kind, items);
  return true;
}

static bool is_plain_hash(VALUE value) {
  return !(header_of(value)->detail & (HASH_BY_IDENTITY | HASH_HAS_DEFAULT_PROC));
}

static bool counterpart(Frame *frame, VALUE value, HostValue *result) {
  switch (class_id_of(value)) {
  case CLASS_Integer: return export_text(HOST_BIGNUM, integer_to_string(value, 16), result);
  case CLASS_String: return export_text(HOST_STRING, (String *)value, result);
  case CLASS_Array: *result = host_allocate(HOST_ARRAY, 0); return true;
  case CLASS_Hash: *result = host_allocate(HOST_HASH, 0); return true;
  case CLASS_Range: return export_composite(frame, HOST_RANGE, RANGE_SLOT_COUNT, ((Object *)value)->slots, result);
  }
  if ((VALUE)class_of(value) == table_get(class_table[CLASS_Object]->constants, SYMBOL("Rational"))) {
    const VALUE parts[] = {CALL_METHOD(frame, value, "numerator"), CALL_METHOD(frame, value, "denominator")};
    return export_composite(frame, HOST_RATIONAL, 2, parts, result);
  }
  long index = pair_of_guest((VALUE)dispatch_class(value));
  if (index < 0 || index >= pairs.own_count || !has_type(value, TYPE_OBJECT)) return false;
  *result = host_allocate(HOST_OBJECT, pairs.hosts[index]);
  return true;
}

static bool export_value(Frame *frame, VALUE value, HostValue *result) {
  if (is_fixnum(value)) *result = value;
  else if (is_float(value)) *result = host_from_float(unbox_float(value));
  else if (is_symbol(value)) return export_text(HOST_SYMBOL, symbol_name(value), result);
  else if (is_nil(value)) *result = host_special(HOST_NIL);
  else if (!is_heap(value)) *result = host_special(is_truthy(value) ? HOST_TRUE : HOST_FALSE);
  else if (pair_of_guest(value) >= 0) *result = pairs.hosts[pair_of_guest(value)];
  else if (counterpart(frame, value, result)) pairs_add(*result, value);
  else return false;
  return true;
}

static bool push(Frame *frame, HostValue list, VALUE value) {
  HostValue item;
  if (!export_value(frame, value, &item)) return false;
  host_list_push(list, &item, 1);
  return true;
}

static bool holds_same_numbers(HostList list, Array *array) {
  if (list.length != array_length(array)) return false;
  for (long start = 0, count; start < list.length; start += count) {
    VALUE numbers[NUMBER_BATCH];
    count = import_numbers(list, start, numbers);
    if (count == 0 || memcmp(numbers, array->items + start, count * sizeof *numbers) != 0) return false;
  }
  return true;
}

static bool export_array(Frame *frame, HostValue host, Array *array, HostValue *items) {
  if (holds_same_numbers(host_list(host), array)) return true;
  *items = host_list_new(array_length(array));
  HostValue batch[64];
  long count = 0;
  for (long index = 0; index < array_length(array); index++) {
    if (!export_value(frame, array_get(array, index), &batch[count++])) return false;
    if (count < 64 && index + 1 < array_length(array)) continue;
    host_list_push(*items, batch, count);
    count = 0;
  }
  return true;
}

static bool export_hash(Frame *frame, Hash *hash, HostValue *items) {
  *items = host_list_new(2 * hash_size(hash) + 1);
  if (!is_plain_hash((VALUE)hash) || !push(frame, *items, hash_default(hash))) return false;
  HASH_EACH(hash, entry) {
    if (!is_simple_key(entry->key)) return false;
    if (!push(frame, *items, entry->key) || !push(frame, *items, entry->value)) return false;
  }
  return true;
}

static bool export_members(Frame *frame, HostValue host, Object *record, HostValue *items) {
  long count = host_list(host_items(host)).length;
  if (count != record_size((VALUE)record)) return false;
  *items = host_list_new(count);
  for (long slot = 0; slot < count; slot++) {
    if (!push(frame, *items, slot_get(record, slot))) return false;
  }
  return true;
}

static bool export_variables(Frame *frame, VALUE object, HostValue *variables) {
  Array *names = ivar_names(object);
  *variables = host_list_new(2 * array_length(names));
  for (long index = 0; index < array_length(names); index++) {
    Symbol name = array_get(names, index);
    if (is_hidden_name(name)) continue;
    if (!push(frame, *variables, name) || !push(frame, *variables, ivar_get(object, name))) return false;
  }
  return true;
}

static bool plan_write(Frame *frame, long pair, HostValue writes) {
  HostValue host = pairs.hosts[pair], nil = host_special(HOST_NIL), write[WRITE_SIZE] = {box_fixnum(pair), nil, nil};
  VALUE guest = array_get(pairs.guests, pair);
  if (host_is_frozen(host) || class_id_of(guest) == pairs.opaque_class->id) return true;
  HostKind kind = host_kind(host);
  if (kind == HOST_STRING && string_encoding((String *)guest) > ENCODING_US_ASCII) return false;
  if (kind == HOST_ARRAY && !export_array(frame, host, (Array *)guest, &write[WRITE_ITEMS])) return false;
  if (kind == HOST_HASH && !export_hash(frame, (Hash *)guest, &write[WRITE_ITEMS])) return false;
  if (kind == HOST_STRUCT && !export_members(frame, host, (Object *)guest, &write[WRITE_ITEMS])) return false;
  bool has_variables = kind == HOST_OBJECT || kind == HOST_STRUCT || is_module(guest);
  if (has_variables && !export_variables(frame, guest, &write[WRITE_VARIABLES])) return false;
  host_list_push(writes, write, WRITE_SIZE);
  return true;
}

static void perform_writes(HostValue writes, bool of_hashes) {
  HostValue nil = host_special(HOST_NIL);
  for (long at = 0; at < host_list(writes).length; at += WRITE_SIZE) {
    const HostValue *write = host_list(writes).items + at;
    HostValue items = write[WRITE_ITEMS], variables = write[WRITE_VARIABLES];
    HostValue host = pairs.hosts[unbox_fixnum(write[WRITE_TARGET])];
    VALUE guest = array_get(pairs.guests, unbox_fixnum(write[WRITE_TARGET]));
    if (is_hash(guest) != of_hashes) continue;
    if (is_string(guest)) host_set_text(host, text_of((String *)guest));
    if (items != nil) host_set_items(host, items);
    if (variables != nil) host_set_variables(host, variables);
    if (is_frozen(guest)) host_freeze(host);
  }
}

bool export_all(Frame *frame, HostValue bindings, VALUE value, HostValue *result) {
  if (!export_value(frame, value, result)) return false;
  if (pair_count() == pairs.lasting_count && host_list(bindings).length == 0) return true;
  HostValue writes = host_list_new(WRITE_SIZE);
  for (long index = 0; index < host_list(bindings).length; index++) {
    long module = pair_of_module_binding(bindings, index);
    if (module >= 0 && !plan_write(frame, module, writes)) return false;
  }
  for (long pair = pairs.lasting_count; pair < pair_count(); pair++) {
    if (!plan_write(frame, pair, writes)) return false;
  }
  /* A key must have its contents before it is hashed. */
  perform_writes(writes, false);
  perform_writes(writes, true);
  return true;
}
