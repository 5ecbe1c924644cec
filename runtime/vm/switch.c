/* Reads a `switch`'s table off its tests. Each is a `load_integer` or `load_symbol`, a `send` of ===, and a branch. */
#include "instructions.h"
#include "profile/observations.h"
#include "string/bytes.h"
#include "vm/image.h"

void switch_prepare(Code *code, struct insn_switch *insn) {
  const Linked *linked = code->linked;
  size_t capacity = 4UL << (63 - __builtin_clzl(insn->count)), size = capacity * sizeof(SwitchCase);
  /* A String holds the table, for the collector's sake. */
  String *holder = string_buffer(size + sizeof(SwitchCase), ENCODING_BINARY);
  code_cache(code, insn->slot, (VALUE)holder);
  SwitchCase *cases = memset((void *)INSTRUCTION_ALIGNED((uintptr_t)holder->bytes), 0, size);
  insn->cache = (SwitchCache){cases, capacity - 1, symbol_entry(SYMBOL("==="))->fast_path - 1};
  const char *test = code_instruction(linked, code_instruction_index(linked, insn) + 1);
  for (long count = insn->count; count > 0; count--) {
    VALUE literal = ((const struct insn_load_integer *)test)->value; /* a `load_symbol` has the same form */
    long index = code_instruction_index(linked, test);
    const struct insn_branch_if *branch = code_instruction(linked, index + 2);
    const char *taken = (const char *)branch + branch->target, *passed = code_instruction(linked, index + 3);
    bool jumps_on_match = own_handler(code, branch) == vm_handlers[OPCODE_branch_if];
    SwitchCase *found = switch_find(&insn->cache, literal);
    if (found->literal != literal) *found = (SwitchCase){literal, (jumps_on_match ? taken : passed) - (const char *)insn};
    test = jumps_on_match ? passed : taken;
  }
  for (SwitchCase *each = cases; each < cases + capacity; each++) {
    if (each->literal == FALSE_VALUE) each->distance = test - (const char *)insn;
  }
}
