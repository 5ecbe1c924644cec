#include "extension/pairs.h"

#include "heap/vector.h"

enum { LASTING, PASSING };

Pairs pairs;

void pairs_boot(Module *opaque_class) {
  pairs.opaque_class = opaque_class;
  heap_add_root(&pairs.guests);
  for (int span = LASTING; span <= PASSING; span++) {
    heap_add_root(&pairs.by_host[span]);
    heap_add_root(&pairs.by_guest[span]);
  }
  pairs_clear();
}

void pairs_clear(void) {
  pairs.guests = array_new(0);
  pairs.by_host[LASTING] = table_new();
  pairs.by_guest[LASTING] = table_new();
  pairs.by_host[PASSING] = pairs.by_guest[PASSING] = NULL;
  pairs.module_count = pairs.lasting_count = 0;
}

static void index_pair(int span, long index) {
  table_set(pairs.by_host[span], box_fixnum(pairs.hosts[index]), box_fixnum(index));
  table_set(pairs.by_guest[span], array_get(pairs.guests, index), box_fixnum(index));
}

void pairs_add(HostValue host, VALUE guest) {
  long index = pair_count();
  if (!pairs.by_host[PASSING]) {
    pairs.by_host[PASSING] = table_new();
    pairs.by_guest[PASSING] = table_new();
  }
  if (index == pairs.capacity) {
    pairs.capacity = 2 * index + 64;
    pairs.hosts = checked_realloc(pairs.hosts, pairs.capacity * sizeof *pairs.hosts);
  }
  pairs.hosts[index] = host;
  array_push(pairs.guests, guest);
  index_pair(PASSING, index);
}

static long find(Hash *const *tables, VALUE key) {
  VALUE index = table_get(tables[LASTING], key);
  if (is_undefined(index) && tables[PASSING]) index = table_get(tables[PASSING], key);
  return is_undefined(index) ? -1 : unbox_fixnum(index);
}

long pair_of_host(HostValue host) { return find(pairs.by_host, box_fixnum(host)); }
long pair_of_guest(VALUE guest) { return find(pairs.by_guest, guest); }

void pairs_make_lasting(void) {
  for (; pairs.lasting_count < pair_count(); pairs.lasting_count++) index_pair(LASTING, pairs.lasting_count);
  pairs.by_host[PASSING] = pairs.by_guest[PASSING] = NULL;
}

void pairs_end_call(void) {
  array_resize(pairs.guests, pairs.lasting_count);
  pairs.by_host[PASSING] = pairs.by_guest[PASSING] = NULL;
}

HostList guest_pinned(void) { return (HostList){pairs.hosts, pairs.guests ? pair_count() : 0}; }

long pair_of_module_binding(HostValue bindings, long index) {
  HostList binding = host_list(host_list(bindings).items[index]);
  return host_kind(binding.items[1]) == HOST_NIL ? pair_of_host(binding.items[0]) : -1;
}

static bool holds_no_hash(VALUE value, int depth) {
  if (is_hash(value) || depth == 0) return false;
  if (!is_array(value) && !has_type(value, TYPE_OBJECT)) return true;
  Array *parts = is_array(value) ? (Array *)value : ivar_names(value);
  for (long index = 0; index < array_length(parts); index++) {
    VALUE part = array_get(parts, index);
    if (!holds_no_hash(is_array(value) ? part : ivar_get(value, part), depth - 1)) return false;
  }
  return true;
}

bool is_simple_key(VALUE key) { return holds_no_hash(key, 4); }

static uint64_t mix_list(uint64_t state, HostValue array) {
  HostList list = host_list(array);
  return hash_word(state ^ hash_bytes(list.items, list.length * sizeof *list.items));
}

uint64_t host_fingerprint(HostValue bindings) {
  uint64_t state = 0;
  for (long index = 0; index < host_list(bindings).length; index++) {
    long module = pair_of_module_binding(bindings, index);
    if (module >= 0) state = mix_list(state, host_variables(pairs.hosts[module]));
  }
  for (long index = pairs.lasting_count; index < pair_count(); index++) {
    HostValue host = pairs.hosts[index];
    if (class_id_of(array_get(pairs.guests, index)) == pairs.opaque_class->id) continue;
    HostKind kind = host_kind(host);
    state = hash_word(state + 2 * kind + host_is_frozen(host));
    if (kind == HOST_STRING) {
      HostText text = host_text(host);
      state ^= hash_bytes(text.bytes, text.length) + text.encoding;
    }
    if (kind == HOST_ARRAY || kind == HOST_HASH || kind == HOST_STRUCT) state = mix_list(state, host_items(host));
    if (kind == HOST_OBJECT || kind == HOST_STRUCT) state = mix_list(state, host_variables(host));
  }
  return state;
}
