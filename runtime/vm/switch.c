/* Reads a `switch`'s table off its tests. Each is a `load_integer` or `load_symbol`, a `send` of ===, and a branch. */
#include "instructions.h"
#include "profile/observations.h"
#include "vm/image.h"

void switch_prepare(Code *code, struct insn_switch *insn) {
  const Linked *linked = code->linked;
  Hash *distances = table_new();
  code_cache(code, insn->slot, (VALUE)distances);
  const char *test = code_instruction(linked, code_instruction_index(linked, insn) + 1);
  for (long count = insn->count; count > 0; count--) {
    const struct insn_load_integer *load = (const void *)test;
    bool is_integer = own_handler(code, load) == vm_handlers[OPCODE_load_integer];
    VALUE literal = is_integer ? load->value : ((const struct insn_load_symbol *)load)->name;
    long index = code_instruction_index(linked, test);
    const struct insn_branch_if *branch = code_instruction(linked, index + 2);
    const char *taken = (const char *)branch + branch->target, *passed = code_instruction(linked, index + 3);
    bool jumps_on_match = own_handler(code, branch) == vm_handlers[OPCODE_branch_if];
    if (table_get(distances, literal) == UNDEFINED)
      table_set(distances, literal, box_fixnum((jumps_on_match ? taken : passed) - (const char *)insn));
    test = jumps_on_match ? passed : taken;
  }
  insn->cache = (SwitchCache){distances, test - (const char *)insn, symbol_entry(SYMBOL("==="))->fast_path - 1};
}
