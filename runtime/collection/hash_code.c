#include "collection/hash_code.h"

#include <sys/auxv.h>

#include "collection/record.h"

/* Deeper arrays and records, and so recursive ones, are left to their `hash` methods. */
#define PLAIN_DEPTH_LIMIT 4

uint64_t hash_secret[2];

void hashes_boot(void) {
  uint64_t random[2];
  memcpy(random, (const void *)getauxval(AT_RANDOM), sizeof random);
  /* The C library makes its stack canary of the same bytes, so they are not kept as they are. */
  hash_secret[0] = hash_fold(random[0] ^ HASH_MULTIPLIER, random[1] | 1);
  hash_secret[1] = hash_fold(random[1] ^ HASH_MULTIPLIER, hash_secret[0] | 1) | 1;
}

uint64_t hash_word(uint64_t word) { return hash_word_inline(word); }

uint64_t hash_bytes(const void *start, size_t length) { return hash_bytes_inline(start, length); }
long string_hash_code(String *string) { return string_hash_code_inline(string); }

long identity_hash_code(VALUE value) { return (long)hash_word_inline(value) >> 1; }

long hash_code_combine(long seed, long code) {
  return (long)hash_fold(hash_fold(seed ^ hash_secret[0], code ^ hash_secret[1]), HASH_MULTIPLIER) >> 1;
}

static bool has_core_method_of(VALUE value, Symbol name, const Module *owner) {
  const Method *method = method_lookup(dispatch_class(value), name);
  return method && method->callable.code && code_is_core(method->callable.code) && method->name == name &&
         (owner ? method->owner == owner : method->owner->kind == MODULE_MODULE);
}

/* With no owner: Kernel's, which go by identity. */
static bool has_core_key_methods(VALUE value, const Module *owner) {
  return has_core_method_of(value, SYMBOL("hash"), owner) && has_core_method_of(value, SYMBOL("eql?"), owner);
}

typedef enum KeyKind { KEY_OPAQUE, KEY_ARRAY, KEY_RECORD, KEY_IDENTITY } KeyKind;

static KeyKind find_key_kind(VALUE key) {
  if (is_array(key)) return has_core_key_methods(key, class_table[CLASS_Array]) ? KEY_ARRAY : KEY_OPAQUE;
  if (!has_type(key, TYPE_OBJECT)) return KEY_OPAQUE;
  if (has_core_key_methods(key, NULL)) return KEY_IDENTITY;
  const Module *base = record_base(key);
  return base && has_core_key_methods(key, base) ? KEY_RECORD : KEY_OPAQUE;
}

typedef struct KeyClass {
  uint64_t dispatch_key;
  KeyKind kind;
  uint32_t member_count; /* of a record */
} KeyClass;

static KeyClass key_classes[32];

static __attribute__((noinline)) void learn_key_class(KeyClass *entry, VALUE key) {
  KeyKind kind = find_key_kind(key);
  *entry = (KeyClass){dispatch_key(key), kind, kind == KEY_RECORD ? record_size(key) : 0};
}

static ALWAYS_INLINE KeyClass key_class(VALUE key) {
  KeyClass *entry = &key_classes[header_of(key)->class_id / 2 % 32];
  if (UNLIKELY(entry->dispatch_key != dispatch_keys[header_of(key)->class_id])) learn_key_class(entry, key);
  return *entry;
}

static ALWAYS_INLINE bool combine_codes(uint64_t seed, const VALUE *parts, long count, uint64_t *code, int depth) {
  if (depth == PLAIN_DEPTH_LIMIT) return false;
  for (long index = 0; index < count; index++) {
    if (is_fixnum(parts[index])) *code = identity_hash_code(parts[index]);
    else if (!plain_hash_code(parts[index], code, depth + 1)) return false;
    seed = hash_code_combine(seed, *code);
  }
  *code = seed;
  return true;
}

static ALWAYS_INLINE bool parts_equal(const VALUE *parts, const VALUE *others, long count) {
  for (long index = 0; index < count; index++) {
    if (parts[index] != others[index] && !plain_keys_equal(parts[index], others[index])) return false;
  }
  return true;
}

static bool record_hash_code(Object *record, long count, uint64_t *code, int depth) {
  VALUE members[count + 1];
  for (long slot = 0; slot < count; slot++) members[slot] = slot_get(record, slot);
  return combine_codes(identity_hash_code((VALUE)class_of((VALUE)record)), members, count, code, depth);
}

static bool records_equal(Object *record, Object *other, long count) {
  for (long slot = 0; slot < count; slot++) {
    if (record->slots[slot] != other->slots[slot] && !plain_keys_equal(slot_get(record, slot), slot_get(other, slot)))
      return false;
  }
  return true;
}

bool plain_hash_code(VALUE key, uint64_t *code, int depth) {
  if (is_its_own_key(key)) {
    *code = identity_hash_code(key);
  } else if (!is_heap(key)) {
    *code = identity_hash_code(box_float(0.0));
  } else if (header_of(key)->class_id == CLASS_String) {
    *code = string_hash_code((String *)key);
  } else if (is_bignum(key)) {
    *code = bignum_hash_code(key);
  } else if (is_float(key)) {
    *code = (long)hash_bytes(&((HeapFloat *)key)->number, sizeof(double)) >> 1;
  } else {
    KeyClass known = key_class(key);
    const Array *array = (Array *)key;
    if (known.kind == KEY_ARRAY) return combine_codes(array->length, array_view(array), array->length, code, depth);
    if (known.kind == KEY_RECORD) return record_hash_code((Object *)key, known.member_count, code, depth);
    *code = identity_hash_code(key);
    return known.kind == KEY_IDENTITY;
  }
  return true;
}

bool plain_keys_equal(VALUE key, VALUE other) {
  if (key == other) return true;
  if (is_float(key) && is_float(other)) return unbox_float(key) == unbox_float(other);
  if (!is_heap(key) || !has_type(other, header_of(key)->type)) return false;
  switch (header_of(key)->type) {
  case TYPE_STRING:
    return string_equal((String *)key, (String *)other);
  case TYPE_BIGNUM:
    return bignum_equal(key, other);
  case TYPE_ARRAY: {
    const Array *a = (Array *)key, *b = (Array *)other;
    return a->length == b->length && parts_equal(array_view(a), array_view(b), a->length);
  }
  case TYPE_OBJECT:
    return key_class(key).kind == KEY_RECORD && class_of(key) == class_of(other) &&
           records_equal((Object *)key, (Object *)other, key_class(key).member_count);
  default:
    return false;
  }
}

/* The objects whose `hash` this fiber is running, outermost first. */
static VALUE hashed_objects(Frame *frame) {
  static SlotCache cache;
  VALUE state = context.local_state ?: NIL;
  VALUE objects = state == NIL ? NIL : ivar_get_cached(state, SYMBOL("@hashed_objects"), &cache);
  return objects != NIL ? objects : CALL_RUNTIME(frame, "hashed_objects");
}

/* Coming back to an object abandons every call up to the outermost, which gives 0. So two cycles that are equal get the
 * same code, however far each was unrolled. */
static VALUE call_hash_method(Frame *frame, VALUE value) {
  VALUE token = hashed_objects(frame);
  if (token == UNWIND) return UNWIND;
  Array *objects = (Array *)token;
  long depth = objects->length;
  for (long index = 0; index < depth; index++) {
    if (array_get(objects, index) == value) return jump_throw(frame, token, NIL);
  }
  array_push(objects, value);
  VALUE result = CALL_METHOD(frame, value, "hash");
  array_truncate(objects, depth);
  bool is_abandoned =
      result == UNWIND && has_type(context.pending, TYPE_JUMP) && ((Jump *)context.pending)->target == token;
  return is_abandoned && depth == 0 ? box_fixnum(0) : result;
}

VALUE hash_code(Frame *frame, VALUE value) {
  uint64_t code;
  if (plain_hash_code(value, &code, 0)) return box_fixnum(code);
  VALUE result = call_hash_method(frame, value);
  if (result != UNWIND && !is_integer(result)) result = CALL_RUNTIME(frame, "to_integer", result);
  return result != UNWIND && is_bignum(result) ? box_fixnum(bignum_hash_code(result)) : result;
}
