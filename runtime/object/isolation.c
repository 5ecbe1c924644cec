/* Keeping Ractors from common state, a block from its outer variables, and a moved object from its methods. */
#include "object/isolation.h"

#include "instructions.h"
#include "object/heirs.h"
#include "pyrope.h"
#include "vm/decoding.h"
#include "vm/tracing.h"

bool ractor_was_made, other_ractor_is_running;

PRIMITIVE(writes) void isolation_start(void) {
  ractor_was_made = true;
  trace_everywhere();
}

/* A block may be the body of a method from `define_method`. */
static bool starts_block(const Code *code, long index) { return index == 0 && code->linked->signature.kind == KIND_BLOCK; }

bool needs_isolation_check(const Code *code, long index, long opcode) {
  switch (opcode) {
  case OPCODE_get_global: case OPCODE_set_global: case OPCODE_get_ivar: case OPCODE_set_ivar:
  case OPCODE_get_constant: case OPCODE_get_scoped_constant: case OPCODE_primitive: return true;
  default: return starts_block(code, index);
  }
}

static VALUE *register_at(const Frame *frame, Register offset) { return (VALUE *)((char *)frame->environment->registers + offset); }

/* A lookup may run hooks, so it must not be repeated: this finishes the instruction. */
static VALUE deliver_constant(Frame *frame, long index, VALUE value, VALUE scope, Symbol name, Register dst) {
  if (value == UNWIND) return UNWIND;
  if (is_heap(value) && !is_module(value) && CALL_RUNTIME(frame, "ractor_reads_constant", scope, name, value) == UNWIND) return UNWIND;
  *register_at(frame, dst) = value;
  frame->position = code_instruction(frame->environment->callee->code->linked, index + 1);
  return NIL;
}

static VALUE check_primitive(Frame *frame, const struct insn_primitive *call) {
  static PrimitiveWrapper tests_global, aliases_global;
  for (const PrimitiveEntry *entry = primitive_table; !(tests_global && aliases_global) && entry < primitive_table + primitive_count; entry++) {
    if (strcmp(entry->name, "global_defined?") == 0) tests_global = entry->wrapper;
    if (strcmp(entry->name, "global_alias") == 0) aliases_global = entry->wrapper;
  }
  if (call->name == tests_global) return CALL_RUNTIME(frame, "ractor_uses_global", *register_at(frame, call->arguments[0]));
  return call->name == aliases_global ? CALL_RUNTIME(frame, "ractor_aliases_global") : NIL;
}

static VALUE check_instruction(Frame *frame, long index, long opcode) {
  void *instruction = (void *)frame->position;
  VALUE self = frame->environment->registers[SELF_REGISTER];
  switch (opcode) {
  case OPCODE_get_global: return CALL_RUNTIME(frame, "ractor_uses_global", ((struct insn_get_global *)instruction)->cache->name);
  case OPCODE_set_global: return CALL_RUNTIME(frame, "ractor_uses_global", ((struct insn_set_global *)instruction)->cache->name);
  case OPCODE_get_ivar: return is_module(self) ? CALL_RUNTIME(frame, "ractor_reads_variable", self, ((struct insn_get_ivar *)instruction)->name) : NIL;
  case OPCODE_set_ivar: return is_module(self) ? CALL_RUNTIME(frame, "ractor_writes_variable", self) : NIL;
  case OPCODE_get_constant: {
    struct insn_get_constant *get = instruction;
    Lexical *lexical = frame->environment->callee->lexical;
    return deliver_constant(frame, index, constant_get_cached(frame, lexical, get->name, &get->cache), (VALUE)lexical, get->name, get->dst);
  }
  case OPCODE_get_scoped_constant: {
    struct insn_get_scoped_constant *get = instruction;
    VALUE scope = get->scope == ABSENT_REGISTER ? UNDEFINED : *register_at(frame, get->scope);
    VALUE value = scoped_constant_get_cached(frame, scope, get->name, &get->cache);
    return deliver_constant(frame, index, value, scope == UNDEFINED ? (VALUE)class_table[CLASS_Object] : scope, get->name, get->dst);
  }
  case OPCODE_primitive: return check_primitive(frame, instruction);
  default: return NIL;
  }
}

bool check_isolation(Frame *frame, long index, long opcode) {
  const Callable *callee = frame->environment->callee;
  bool starts_method = callee->header.type == TYPE_METHOD && starts_block(callee->code, index);
  if (starts_method && CALL_RUNTIME(frame, "ractor_calls_block_method", ((const Method *)callee)->data) == UNWIND) return false;
  return !other_ractor_is_running || check_instruction(frame, index, opcode) != UNWIND;
}

static void add_outer_accesses(Array *accesses, Code *code, long nesting) {
  for (Decoded decoded = decoding_start(code); decode_next(&decoded);) {
    bool is_write = decoded.opcode == OPCODE_set_outer;
    if (!is_write && decoded.opcode != OPCODE_get_outer && decoded.opcode != OPCODE_make_block) continue;
    const uint8_t *cursor = decoded.operands;
    if (!is_write) skip_integers(&cursor, 1); /* dst */
    if (decoded.opcode == OPCODE_make_block) {
      add_outer_accesses(accesses, unit_code(code->unit, read_integer(&cursor)), nesting + 1);
      continue;
    }
    long depth = read_integer(&cursor) - nesting;
    const VALUE access[] = {box_fixnum(depth), box_fixnum(read_integer(&cursor)), box_bool(is_write)};
    if (depth > 0) array_push(accesses, (VALUE)array_from(access, 3));
  }
}

/* [depth, register, whether it writes] for each use of an outer variable by a block or by those within it. */
PRIMITIVE(allocates) Array *code_outer_accesses(Code *code) {
  Array *accesses = array_new(0);
  add_outer_accesses(accesses, code, 0);
  return accesses;
}

static Environment *snapshot_of(const Environment *environment) {
  Callable *callee = environment->callee;
  if (callee->outer) {
    Environment *outer = snapshot_of(callee->outer);
    size_t size = callee->header.type == TYPE_METHOD ? sizeof(Method) : sizeof(Proc);
    callee = memcpy(heap_allocate(CONTENTS_OBJECTS, size), callee, size);
    callee->header.flags = 0;
    callee->outer = outer;
  }
  Environment *copy = environment_allocate(callee, environment->registers[SELF_REGISTER], NIL);
  copy->header.detail &= ~ENVIRONMENT_RUNNING;
  size_t size = callee->code->linked->signature.local_count * sizeof(VALUE);
  memcpy(&copy->registers[FIRST_LOCAL_REGISTER], &environment->registers[FIRST_LOCAL_REGISTER], size);
  return copy;
}

/* From now on the block sees its outer variables as they are at present, and has a `$~` of its own. */
PRIMITIVE(writes) void proc_snapshot_variables(Proc *proc) {
  if (proc->callable.outer) store_reference(proc, (VALUE *)&proc->callable.outer, (VALUE)snapshot_of(proc->callable.outer));
}

PRIMITIVE(writes) void singleton_set_superclass(Module *singleton, Module *superclass) {
  store_reference(singleton, &singleton->superclass, (VALUE)superclass);
  superclass->has_heirs = true;
  heirs_join_superclass(singleton);
  module_set_chain(singleton, array_from((VALUE *)&singleton, 1));
}
