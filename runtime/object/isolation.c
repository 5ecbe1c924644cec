/* What Ractors need in order to cut a block off from its outer variables, and a moved object from its methods. */
#include "pyrope.h"
#include "vm/decoding.h"
#include "instructions.h"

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
  module_set_chain(singleton, array_from((VALUE *)&singleton, 1));
}
