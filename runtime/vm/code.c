/* Units, and what can be known of a code without linking it. */
#include "native/native.h"
#include "pyrope.h"
#include "vm/image.h"

Text unit_text(const Unit *unit, long index) {
  uint32_t start = image_word(unit->image, IMAGE_OFFSETS + index);
  return (Text){(const char *)unit->image + start, image_word(unit->image, IMAGE_OFFSETS + index + 1) - start};
}

static int unit_encoding(const Unit *unit) {
  if (LIKELY(unit->flags >> UNIT_ENCODING_SHIFT == 0)) return ENCODING_UTF8;
  Text name = unit_text(unit, unit->flags >> UNIT_ENCODING_SHIFT);
  return encoding_named(name.bytes, name.length);
}

long code_encoding(Code *code) { return unit_encoding(code->unit); }

Symbol unit_symbol(const Unit *unit, long index) {
  Text text = unit_text(unit, index);
  return symbol_intern(text.bytes, text.length, unit_encoding(unit));
}

Unit *unit_new(const uint8_t *image, int32_t number) {
  Unit *unit = allocate_cleared_object(TYPE_UNIT, CLASS_Hidden, sizeof *unit);
  unit->flags = image_word(image, IMAGE_FLAGS);
  unit->number = number;
  unit->image = image;
  unit->origin = unit->lexical = NIL;
  Array *codes = array_new(image_word(image, IMAGE_CODE_COUNT));
  array_resize(codes, image_word(image, IMAGE_CODE_COUNT));
  store_reference(unit, (VALUE *)&unit->codes, (VALUE)codes);
  Text path = unit_text(unit, 0);
  store_reference(unit, &unit->path, freeze((VALUE)string_new(path.bytes, path.length, ENCODING_UTF8)));
  return unit;
}

Code *unit_code(Unit *unit, long index) {
  if (array_get(unit->codes, index) != NIL) return (Code *)array_get(unit->codes, index);
  Code *code = allocate_cleared_object(TYPE_CODE, CLASS_Hidden, sizeof *code);
  code->index = index;
  code->entry = native_entry(unit->number, index) ?: vm_enter;
  code->unit = unit;
  code->owner = NIL;
  code->assigned_ivars = UNDEFINED;
  array_set(unit->codes, index, (VALUE)code);
  return code;
}

Code *code_load(String *image) {
  uint8_t *bytes = allocate_bytes(image->length);
  memcpy(bytes, image->bytes, image->length);
  Unit *unit = unit_new(bytes, -1);
  unit->size = image->length;
  return unit_code(unit, 0);
}

Signature code_signature(const Code *code) {
  if (code->linked) return code->linked->signature;
  const uint8_t *image = code->unit->image;
  const uint8_t *cursor = image + image_word(image, IMAGE_OFFSETS + image_word(image, IMAGE_STRING_COUNT) + 1 + code->index);
  Signature signature;
  int32_t *const fields[] = {
    &signature.kind, &signature.name, &signature.line, &signature.parent, &signature.flags,
    &signature.required, &signature.optional, &signature.rest, &signature.post, &signature.keywords,
    &signature.keyword_rest, &signature.block_register,
  };
  for (size_t index = 0; index < sizeof fields / sizeof *fields; index++) *fields[index] = read_integer(&cursor);
  signature.keyword_flags = cursor;
  skip_integers(&cursor, signature.keywords);
  signature.local_count = read_integer(&cursor);
  signature.local_names = cursor;
  skip_integers(&cursor, signature.local_count);
  signature.register_count = read_integer(&cursor);
  signature.body = cursor;
  return signature;
}

long code_instruction_index(const Linked *linked, const void *instruction) {
  uint32_t offset = (const char *)instruction - linked->instructions;
  long low = 0, high = linked->instruction_count - 1;
  while (low < high) {
    long middle = (low + high) / 2;
    if (linked->positions[middle].offset < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

long code_line_at(Code *code, long instruction_index) {
  if (instruction_index < 0) return code_signature(code).line;
  return code_linked(code)->positions[instruction_index].line;
}

Array *code_describe(Code *code) {
  Signature signature = code_signature(code);
  const VALUE fields[] = {
    box_fixnum(signature.kind), unit_symbol(code->unit, signature.name), box_fixnum(signature.line),
    box_fixnum(signature.flags), box_fixnum(signature.required), box_fixnum(signature.optional),
    box_fixnum(signature.rest), box_fixnum(signature.post), box_fixnum(signature.keywords),
    box_fixnum(signature.keyword_rest), box_fixnum(signature.block_register),
  };
  return array_from(fields, sizeof fields / sizeof(VALUE));
}

Array *code_local_names(Code *code) {
  Signature signature = code_signature(code);
  Array *names = array_new(signature.local_count);
  while (names->length < (uint32_t)signature.local_count) array_push(names, unit_symbol(code->unit, read_integer(&signature.local_names)));
  return names;
}

Array *code_required_keywords(Code *code) {
  Signature signature = code_signature(code);
  Array *flags = array_new(signature.keywords);
  while (flags->length < (uint32_t)signature.keywords) array_push(flags, box_bool(read_integer(&signature.keyword_flags)));
  return flags;
}

VALUE code_parent(Code *code) {
  long parent = code_signature(code).parent;
  return parent < 0 ? NIL : (VALUE)unit_code(code->unit, parent);
}

void code_mark_ruby2_keywords(Code *code) { code_linked(code)->signature.flags |= CODE_RUBY2_KEYWORDS; }

void code_cache(Code *code, long slot, VALUE value) {
  if (!code->cached) store_reference(code, (VALUE *)&code->cached, (VALUE)array_new(slot + 1));
  while (code->cached->length <= slot) array_push(code->cached, UNDEFINED);
  array_set(code->cached, slot, value);
}
