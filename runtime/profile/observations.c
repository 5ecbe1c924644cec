#include "profile/observations.h"

#include <stdlib.h>

#include "instructions.h"
#include "number/bignum.h"
#include "system/system.h"
#include "tiering/sampler.h"
#include "vm/decoding.h"
#include "vm/handlers.h"
#include "vm/settings.h"
#include "vm/tracing.h"
#include "vm/units.h"

/* Native code computes with integers a little past the fixnums in registers, so those are told from real bignums. */
enum { SEEN_WIDE_INTEGER = -1, SEEN_BIGNUM = -2, SEEN_OTHERS = -3 };

#define KIND_LIMIT 6
#define WIDE_LIMBS 2

/* An evaluated unit is kept for the profile once one of its instructions is hot. */
#define HOT_RUNS 1000
#define RARE_RUNS 32

typedef struct Operand {
  int32_t register_number;
  int32_t kinds[KIND_LIMIT]; /* the last is SEEN_OTHERS */
  uint64_t counts[KIND_LIMIT];
} Operand;

typedef struct Site {
  const void *handler;
  uint64_t runs, exits, unwinds;
  Operand *operands;
  uint32_t operand_count;
  bool sees_self;
} Site;

struct Observations {
  Site **by_offset; /* for each word of the linked instructions */
  Site *sites;
  Operand self;
};

Watch watch;
static long hot_count;

static bool shows_operands(long opcode) {
  return opcode != OPCODE_move && opcode != OPCODE_primitive && opcode != OPCODE_close_block && opcode != OPCODE_rethrow;
}

static Observations *observations_of(Code *code) {
  if (code->observations) return code->observations;
  const Linked *linked = code->linked;
  long operand_count = 0;
  for (Decoded each = decoding_start(code); decode_next(&each);) operand_count += shows_operands(each.opcode) * each.input_count;
  size_t word_count = linked->positions[linked->instruction_count - 1].offset / sizeof(VALUE) + 1;
  size_t size = sizeof(Observations) + word_count * sizeof(Site *) + linked->instruction_count * sizeof(Site) + operand_count * sizeof(Operand);
  Observations *made = memset(allocate_bytes(size), 0, size);
  made->by_offset = (Site **)(made + 1);
  made->sites = (Site *)(made->by_offset + word_count);
  Operand *operand = (Operand *)(made->sites + linked->instruction_count);
  for (Decoded each = decoding_start(code); decode_next(&each);) {
    Site *site = made->by_offset[linked->positions[each.index].offset / sizeof(VALUE)] = &made->sites[each.index];
    *site = (Site){.operands = operand, .operand_count = shows_operands(each.opcode) * each.input_count};
    site->handler = unfused_handler(code_instruction(linked, each.index), each.opcode);
    site->sees_self = each.index == 0 || each.opcode == OPCODE_loop; /* a long call may have begun unwatched */
    for (uint32_t index = 0; index < site->operand_count; index++) operand++->register_number = each.inputs[index];
  }
  code->observations = made;
  write_barrier_all(code);
  return made;
}

static void set_handler(Code *code, long index) { *(const void **)code_instruction(code->linked, index) = vm_handlers[HANDLER_do_observe]; }

/* Most codes will not run again, so one with no observations is only watched where native code could start. */
void watch_code(Code *code) {
  /* What the VM finishes for the core's native code would pass for all that it does. */
  if ((code_is_core(code) && code->entry != vm_enter && !code->observations) || is_traced(code)) return;
  if (watch != WATCH_ALL) {
    Window window = {0};
    for (Decoded each = decoding_start(code); decode_next(&each);)
      choose_handler(&window, (void *)code_instruction(code->linked, each.index), each.opcode);
  }
  if (watch == WATCH_NOTHING) return;
  if (!code->observations) {
    for (Decoded each = decoding_start(code); decode_next(&each);) {
      if (each.index == 0 || each.opcode == OPCODE_loop || each.opcode == OPCODE_make_block) set_handler(code, each.index);
    }
  }
  for (uint32_t index = 0; code->observations && index < code->linked->instruction_count; index++) {
    if (watch == WATCH_ALL || code->observations->sites[index].runs < RARE_RUNS) set_handler(code, index);
  }
}

static void watch_units(const Array *roots, bool is_only_closeness) {
  for (long number = 0; number < roots->length; number++) {
    const Array *codes = ((Code *)array_get(roots, number))->unit->codes;
    for (long index = 0; index < codes->length; index++) {
      Code *code = (Code *)array_get(codes, index);
      if ((VALUE)code == NIL || !code->linked || (is_only_closeness && !code->observations)) continue;
      watch_code(code);
      if (watch == WATCH_NOTHING && !is_traced(code)) code->observations = NULL;
    }
  }
}

void watch_set(long level) {
  bool is_only_closeness = level != WATCH_NOTHING && watch != WATCH_NOTHING;
  watch = level;
  if (watch == WATCH_NOTHING) hot_count = 0;
  watch_units(unit_roots(), is_only_closeness);
  watch_units(core_roots(), is_only_closeness);
}

long hot_instruction_count(void) { return hot_count; }

static ALWAYS_INLINE void tally(Operand *operand, VALUE value) {
  int32_t kind = class_id_of(value);
  if (UNLIKELY(is_bignum(value))) kind = labs(((Bignum *)value)->size) <= WIDE_LIMBS ? SEEN_WIDE_INTEGER : SEEN_BIGNUM;
  long place = 0;
  while (place < KIND_LIMIT - 1 && operand->kinds[place] != kind && operand->counts[place]) place++;
  operand->kinds[place] = place == KIND_LIMIT - 1 ? SEEN_OTHERS : kind;
  operand->counts[place]++;
}

/* The watch may be over. Its end passes over a code that got native code meanwhile, and one whose unit is not kept. */
static COLD void start_observing(Code *code) {
  observations_of(code);
  watch_code(code);
}

static ALWAYS_INLINE Site *site_at(const Code *code, const char *instruction) {
  if (UNLIKELY(!code->observations)) start_observing((Code *)code);
  return code->observations->by_offset[(instruction - linked_instructions(code->linked)) / sizeof(VALUE)];
}

const void *own_handler(const Code *code, const void *instruction) {
  const void *handler = *(const void *const *)instruction;
  if (handler == vm_handlers[HANDLER_do_trace]) return traced_handler(code, instruction);
  return handler == vm_handlers[HANDLER_do_observe] ? site_at(code, instruction)->handler : handler;
}

const void *observe(const Environment *environment, const char *instruction) {
  Code *code = environment->callee->code;
  Site *site = site_at(code, instruction);
  if (UNLIKELY(++site->runs == HOT_RUNS)) {
    hot_count++;
    unit_keep(code);
  }
  if (watch == WATCH_RARE && site->runs >= RARE_RUNS) *(const void **)instruction = site->handler;
  for (Operand *operand = site->operands; operand < site->operands + site->operand_count; operand++)
    tally(operand, environment->registers[operand->register_number]);
  if (UNLIKELY(site->sees_self)) tally(&code->observations->self, environment->registers[SELF_REGISTER]);
  if (UNLIKELY(settings.stress_tiers) && !code_is_core(code)) sampler_note_step();
  return site->handler;
}

void observe_exit(Code *code, long instruction) {
  if (!code->observations && watch != WATCH_NOTHING) start_observing(code);
  observations_of(code)->sites[instruction].exits++;
}

void observe_unwinding(Code *code, const char *instruction) { site_at(code, instruction)->unwinds++; }

static VALUE described(const Operand *operand) {
  Array *kinds = array_new(2);
  for (long place = 0; place < KIND_LIMIT && operand->counts[place]; place++)
    array_push(kinds, ARRAY_OF(box_fixnum(operand->kinds[place]), box_fixnum(operand->counts[place])));
  return (VALUE)kinds;
}

static VALUE described_operands(const Site *site) {
  Array *operands = array_new(site->operand_count);
  while (operands->length < site->operand_count) array_push(operands, described(&site->operands[operands->length]));
  return (VALUE)operands;
}

VALUE code_observations(Code *code) {
  const Observations *observations = code->observations;
  bool has_run = false;
  for (uint32_t index = 0; observations && index < code->linked->instruction_count; index++)
    has_run |= observations->sites[index].runs || observations->sites[index].exits;
  if (!has_run) return NIL;
  Array *rows = (Array *)ARRAY_OF(described(&observations->self));
  for (Decoded each = decoding_start(code); decode_next(&each);) {
    const Site *site = &observations->sites[each.index];
    array_push(rows, ARRAY_OF(box_fixnum(code_line_at(code, each.index)), symbol_from_c(opcode_name(each.opcode)),
                              each.name < 0 ? NIL : unit_symbol(code->unit, each.name), box_fixnum(site->runs),
                              box_fixnum(site->exits), box_fixnum(site->unwinds), described_operands(site)));
  }
  return (VALUE)rows;
}
