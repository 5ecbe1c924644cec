#include "vm/handlers.h"

#include "instructions.h"
#include "vm/fast_paths.h"

/* The handlers that do what one does, and also what a neighbour does. 0 where there is none. */
typedef struct Fusions {
  uint16_t with_branch_if, with_branch_unless, after_integer;
} Fusions;

typedef struct InlinedPrimitive {
  PrimitiveWrapper wrapper;
  uint16_t operand_count, handler;
} InlinedPrimitive;

static const Fusions fusions[HANDLER_COUNT] = {FUSIONS};
static const uint16_t pair_starts[HANDLER_COUNT] = {PAIR_STARTS};
static const uint8_t pair_places[HANDLER_COUNT] = {PAIR_PLACES};
static const uint16_t fast_handlers[] = {FAST_HANDLERS};
static const InlinedPrimitive inlined_primitives[] = {INLINED_PRIMITIVES};

static const struct {
  const char *name;
  uint16_t argument_count, handler;
} query_handlers[] = {QUERY_HANDLERS};

static void set_handler(void *instruction, long handler) { *(const void **)instruction = vm_handlers[handler]; }

static long counted(long first, uint32_t count, long general) { return count < COUNTED_LIMIT ? first + count : general; }

/* 0 if there is none. */
static long query_handler(Symbol name, uint32_t argument_count) {
  enum { COUNT = sizeof query_handlers / sizeof *query_handlers };
  static Symbol names[COUNT];
  for (size_t index = 0; index < COUNT; index++) {
    if (UNLIKELY(!names[index])) names[index] = symbol_from_c(query_handlers[index].name);
    if (names[index] == name && query_handlers[index].argument_count == argument_count) return query_handlers[index].handler;
  }
  return 0;
}

static long send_handler(const struct insn_send *send) {
  uint32_t count = send->arguments_count;
  if (send->block != ABSENT_REGISTER) return counted(HANDLER_do_send_with_block_0, count, OPCODE_send);
  long general = counted(HANDLER_do_send_0, count, OPCODE_send);
  if (send->cache.flags & CALL_COMPLEX) return general;
  unsigned group = symbol_entry(send->cache.name)->fast_path;
  if (group && fast_path_names[group - 1].argument_count == (int)count) return fast_handlers[group - 1];
  return query_handler(send->cache.name, count) ?: general;
}

static long primitive_handler(const struct insn_primitive *call) {
  for (size_t index = 0; index < sizeof inlined_primitives / sizeof *inlined_primitives; index++) {
    const InlinedPrimitive *inlined = &inlined_primitives[index];
    if (inlined->wrapper == call->name && inlined->operand_count == call->arguments_count) return inlined->handler;
  }
  return OPCODE_primitive;
}

static long handler_alone(const void *instruction, long opcode) {
  switch (opcode) {
  case OPCODE_send: return send_handler(instruction);
  case OPCODE_primitive: return primitive_handler(instruction);
  case OPCODE_yield: return counted(HANDLER_do_yield_0, ((const struct insn_yield *)instruction)->arguments_count, opcode);
  case OPCODE_new_array: return counted(HANDLER_do_new_array_0, ((const struct insn_new_array *)instruction)->items_count, opcode);
  case OPCODE_jump: return ((const struct insn_jump *)instruction)->target < 0 ? HANDLER_do_jump_back : opcode;
  case OPCODE_get_outer: return ((const struct insn_get_outer *)instruction)->depth == 1 ? HANDLER_do_get_near : opcode;
  case OPCODE_set_outer: return ((const struct insn_set_outer *)instruction)->depth == 1 ? HANDLER_do_set_near : opcode;
  LOAD_CASES return OPCODE_load_integer;
  default: return opcode;
  }
}

const void *lone_handler(const void *instruction, long opcode) { return vm_handlers[handler_alone(instruction, opcode)]; }

const void *unfused_handler(const void *instruction, long opcode) {
  return vm_handlers[opcode == OPCODE_jump ? opcode : handler_alone(instruction, opcode)];
}

static long with_branch(long handler, long opcode) {
  return opcode == OPCODE_branch_if ? fusions[handler].with_branch_if : fusions[handler].with_branch_unless;
}

static bool appends_splat(const struct insn_new_array *array, const struct insn_runtime_call *call) {
  return call->cache.name == SYMBOL("append_splat") && call->arguments[0] == array->dst && call->arguments[1] != array->dst;
}

/* Gives an instruction the handler that also does the next one's work, if there is one. */
static void fuse(void *instruction, long opcode, long handler, const void *next, long next_handler) {
  long fused = opcode == OPCODE_load_integer ? fusions[next_handler].after_integer : 0;
  if (fused && ((struct insn_load_integer *)instruction)->dst == ((const struct insn_send *)next)->arguments[0]) set_handler(instruction, fused);
  else if (opcode == OPCODE_new_array && next_handler == OPCODE_runtime_call && appends_splat(instruction, next))
    set_handler(instruction, HANDLER_do_new_array_with_splat);
  else if (pair_starts[handler] && pair_places[next_handler]) set_handler(instruction, pair_starts[handler] + pair_places[next_handler] - 1);
  else set_handler(instruction, handler);
}

static void fuse_branch(Window *window, Register test, long opcode) {
  Chosen *last = &window->last, *before = &window->before_last;
  long fused = with_branch(last->handler, opcode);
  if (!fused || test != (last->opcode == OPCODE_send ? ((struct insn_send *)last->at)->dst : ((struct insn_primitive *)last->at)->dst)) return;
  last->handler = fused;
  if (before->at) fuse(before->at, before->opcode, before->handler, last->at, fused);
}

void choose_handler(Window *window, void *instruction, long opcode) {
  long handler = handler_alone(instruction, opcode);
  set_handler(instruction, handler);
  if (opcode == OPCODE_branch_if || opcode == OPCODE_branch_unless) fuse_branch(window, ((struct insn_branch_if *)instruction)->test, opcode);
  if (window->last.at) fuse(window->last.at, window->last.opcode, window->last.handler, instruction, handler);
  *window = (Window){{instruction, opcode, handler}, window->last};
}
