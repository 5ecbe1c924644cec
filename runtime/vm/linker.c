/* Turns a code's record into threaded instructions, each with its handler's address and room for its cache. */
#include <stdio.h>
#include <stdlib.h>

#include "heap/vector.h"
#include "inline/snippets.h"
#include "instructions.h"
#include "profile/observations.h"
#include "vm/decoding.h"
#include "vm/handlers.h"
#include "vm/tracing.h"

static VALUE code_retain(Code *code, VALUE value) {
  if (!is_heap(value)) return value;
  if (!code->literals) store_reference(code, (VALUE *)&code->literals, (VALUE)array_new(4));
  array_push(code->literals, value);
  return value;
}

static String *code_string(Code *code, Text text, int encoding) {
  return (String *)code_retain(code, (VALUE)string_intern(text.bytes, text.length, encoding));
}

static VALUE special_value(long which) {
  static const VALUE values[] = {[SPECIAL_NIL] = NIL, [SPECIAL_FALSE] = FALSE_VALUE, [SPECIAL_TRUE] = TRUE_VALUE, [SPECIAL_UNDEFINED] = UNDEFINED};
  return values[which];
}

static void link_call_site(CallSite *site, Symbol name, long flags, const Array *keywords) {
  site->name = name;
  site->flags = flags | (keywords || (flags & (CALL_SPLAT | CALL_KEYWORD_SPLAT)) ? CALL_COMPLEX : 0);
  site->keyword_count = keywords ? keywords->length : 0;
  site->keywords = keywords ? array_view(keywords) : NULL;
}

static void link_send(CallSite *site, Symbol name, long flags, const Array *keywords, Register block) {
  bool may_warn = block != ABSENT_REGISTER && !(flags & CALL_FROM_CORE);
  link_call_site(site, name, flags | (may_warn ? CALL_BLOCK_UNCHECKED : 0), keywords);
}

static Register read_register_operand(const uint8_t **cursor) {
  long number = read_integer(cursor);
  return number == NO_REGISTER ? ABSENT_REGISTER : number * sizeof(VALUE);
}

static uint32_t read_registers(const uint8_t **cursor, Register *registers) {
  long count = read_integer(cursor);
  for (long index = 0; index < count; index++) registers[index] = read_register_operand(cursor);
  return count;
}

static Array *read_names(Code *code, const uint8_t **cursor) {
  long count = read_integer(cursor);
  if (count == 0) return NULL;
  Array *names = array_new(count);
  while (names->length < count) array_push(names, unit_symbol(code->unit, read_integer(cursor)));
  return (Array *)code_retain(code, (VALUE)names);
}

static int read_encoding(const Unit *unit, const uint8_t **cursor) {
  Text name = unit_text(unit, read_integer(cursor));
  return encoding_named(name.bytes, name.length);
}

static int compare_primitive(const void *name, const void *entry) {
  const Text *text = name;
  const char *candidate = ((const PrimitiveEntry *)entry)->name;
  return strncmp(text->bytes, candidate, text->length) ?: -(candidate[text->length] != '\0');
}

static VALUE unknown_primitive(Frame *frame, const VALUE *registers, const Register *operands) {
  (void)registers, (void)operands;
  return raise_error(frame, "NotImplementedError", "this primitive is not in the binary");
}

static PrimitiveWrapper read_primitive(const Unit *unit, const uint8_t **cursor) {
  Text name = unit_text(unit, read_integer(cursor));
  const PrimitiveEntry *entry = bsearch(&name, primitive_table, primitive_count, sizeof *entry, compare_primitive);
  return entry ? entry->wrapper : snippet_named(name) ?: unknown_primitive;
}

#include "linker.inc"

/* Passes over an instruction's operands, and returns its linked size. */
static ALWAYS_INLINE size_t skip_operands(const uint8_t **cursor, long opcode) {
  const struct InstructionLayout *layout = &instruction_layouts[opcode];
  skip_integers(cursor, layout->single_count);
  long register_count = layout->has_registers ? read_integer(cursor) : 0;
  skip_integers(cursor, register_count);
  if (layout->has_names) skip_integers(cursor, read_integer(cursor));
  return INSTRUCTION_ALIGNED(layout->size + register_count * sizeof(Register));
}

/* Nil if there are none. Each new subclass asks again, so the answer is kept. */
static VALUE assigned_ivars(Code *code) {
  if (code->assigned_ivars != UNDEFINED) return code->assigned_ivars;
  Array *names = array_new(0);
  for (Decoded each = decoding_start(code); decode_next(&each);) {
    if (each.opcode == OPCODE_set_ivar) array_push(names, unit_symbol(code->unit, each.name));
    if (each.opcode == OPCODE_make_block) {
      skip_integers(&each.operands, 1);
      VALUE inner = assigned_ivars(unit_code(code->unit, read_integer(&each.operands)));
      if (inner != NIL) array_append(names, (Array *)inner, 0, array_length((Array *)inner));
    }
  }
  store_reference(code, &code->assigned_ivars, array_is_empty(names) ? NIL : (VALUE)names);
  return code->assigned_ivars;
}

void code_collect_ivars(Code *code, Hash *names) {
  VALUE found = assigned_ivars(code);
  for (long index = 0; found != NIL && index < array_length((Array *)found); index++)
    table_set(names, array_get((Array *)found, index), TRUE_VALUE);
}

/* Each instruction's place, and then the end's. The result lasts until the next call. */
static const Position *place_instructions(const uint8_t **start, long count, long line) {
  static Position *positions;
  static long capacity;
  if (count >= capacity) positions = checked_realloc(positions, (capacity = 2 * count + 64) * sizeof *positions);
  const uint8_t *cursor = *start;
  Position next = {0, line};
  for (long index = 0; index < count; index++) {
    long opcode = read_integer(&cursor);
    next.line += read_integer(&cursor);
    positions[index] = next;
    next.offset += skip_operands(&cursor, opcode);
  }
  positions[count] = next;
  *start = cursor;
  return positions;
}

static Linked *allocate_linked(const Signature *signature) {
  const uint8_t *cursor = signature->body;
  long count = read_integer(&cursor);
  const Position *positions = place_instructions(&cursor, count, signature->line);
  size_t instruction_bytes = positions[count].offset;
  long handler_count = read_integer(&cursor);
  size_t size = sizeof(Linked) + instruction_bytes + (signature->keywords + signature->local_count) * sizeof(VALUE) + count * sizeof(Position) +
                handler_count * sizeof(Handler) + count;
  Linked *linked = memset(allocate_bytes(size), 0, size);
  linked->signature = *signature;
  linked->instruction_count = count;
  linked->handler_count = handler_count;
  linked->instructions = (char *)(linked + 1);
  linked->keyword_names = (Symbol *)(linked->instructions + instruction_bytes);
  linked->initial_locals = linked->keyword_names + signature->keywords;
  linked->positions = memcpy(linked->initial_locals + signature->local_count, positions, count * sizeof *positions);
  linked->handlers = (Handler *)(linked->positions + count);
  linked->opcodes = (uint8_t *)(linked->handlers + handler_count);
  for (Handler *handler = linked->handlers; handler < linked->handlers + handler_count; handler++) {
    int32_t *const fields[] = {&handler->kind, &handler->start, &handler->end, &handler->target, &handler->value_register, &handler->block_register};
    for (size_t index = 0; index < sizeof fields / sizeof *fields; index++) *fields[index] = read_integer(&cursor);
    handler->start = positions[handler->start].offset;
    handler->end = positions[handler->end].offset;
  }
  return linked;
}

static void name_keywords(const Unit *unit, Linked *linked) {
  const Signature *signature = &linked->signature;
  const uint8_t *cursor = signature->local_names;
  skip_integers(&cursor, signature->required + signature->optional + signature->rest + signature->post);
  for (long index = 0; index < signature->keywords; index++) linked->keyword_names[index] = unit_symbol(unit, read_integer(&cursor));
}

static void set_initial_locals(Linked *linked) {
  const Signature *signature = &linked->signature;
  linked->plain_limit = signature->required + signature->optional;
  long first_keyword = linked->plain_limit + signature->rest + signature->post;
  for (long index = 0; index < signature->local_count; index++) {
    bool is_optional = index >= signature->required && index < linked->plain_limit;
    linked->initial_locals[index] = is_optional || (index >= first_keyword && index < first_keyword + signature->keywords) ? UNDEFINED : NIL;
  }
}

/* A Proc's surplus arguments are copied too, and then overwritten, so they need registers. */
static uint16_t plain_counts(const Signature *signature, bool is_strict) {
  if (signature->register_count > MOST_UNMEASURED_REGISTERS) return 0;
  if (signature->rest || signature->post || signature->keyword_rest) return 0;
  const uint8_t *flags = signature->keyword_flags;
  for (long index = 0; index < signature->keywords; index++) {
    if (read_integer(&flags)) return 0;
  }
  long most = is_strict ? signature->required + signature->optional : signature->register_count - FIRST_LOCAL_REGISTER;
  uint16_t counts = 0;
  for (long count = is_strict ? signature->required : 0; count <= most && count < PLAIN_COUNT_LIMIT; count++) counts |= 1 << count;
  return !is_strict && (signature->flags & CODE_SPREADS_ARRAY) ? counts & ~(1 << 1) : counts;
}

static uint8_t simple_counts(const Signature *signature, uint16_t plain) {
  if (signature->register_count > USUAL_REGISTER_COUNT || signature->keywords) return 0;
  uint8_t counts = 0;
  long most = signature->required + signature->optional;
  for (long count = signature->optional ? most : 0; count <= most && count < SIMPLE_COUNT_LIMIT; count++)
    counts |= (signature->local_count - count <= SIMPLE_LOCAL_COUNT) << count;
  return counts & plain;
}

void code_link(Code *code) {
  Signature signature = code_signature(code);
  Linked *linked = allocate_linked(&signature);
  name_keywords(code->unit, linked);
  set_initial_locals(linked);
  Window window = {0};
  const uint8_t *cursor = signature.body;
  for (long index = 0, count = read_integer(&cursor); index < count; index++) {
    long opcode = linked->opcodes[index] = read_integer(&cursor);
    skip_integers(&cursor, 1);
    link_instruction(code, linked, index, opcode, &cursor);
    choose_handler(&window, linked->instructions + linked->positions[index].offset, opcode);
  }
  code->linked = linked;
  for (int is_strict = 0; is_strict <= CALLABLE_STRICT; is_strict++) {
    code->plain_counts[is_strict] = plain_counts(&signature, is_strict);
    code->simple_counts[is_strict] = simple_counts(&signature, code->plain_counts[is_strict]);
  }
  write_barrier_all(code);
  if (UNLIKELY(watch != WATCH_NOTHING)) watch_code(code);
  if (UNLIKELY(has_traced_instructions)) trace_linked(code);
}

void code_find_native(Code *code) {
  Entry former = code->entry;
  code->entry = native_entry(code->unit->number, code->index) ?: vm_enter;
  if (!code->linked) return;
  /* Sites may have a route straight to its bytecode. */
  if (former == vm_enter && code->entry != vm_enter) caches_invalidate();
  for (Decoded each = decoding_start(code); decode_next(&each);) {
    void *instruction = (void *)code_instruction(code->linked, each.index);
    if (each.opcode == OPCODE_loop) ((struct insn_loop *)instruction)->cache = native_loop_entry(code, each.index);
    if (each.opcode == OPCODE_make_block) ((struct insn_make_block *)instruction)->cache = native_loop_entry(code, each.index);
  }
}
