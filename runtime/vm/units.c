#include "vm/units.h"

#include "heap/vector.h"
#include "native/native.h"
#include "pyrope.h"
#include "system/system.h"
#include "vm/image.h"

static Array *numbered, *kept;
static Vector tracked;
bool units_are_tracked;

static long embedded_count(void) { return core_unit_count + program.unit_count; }

void units_boot(void) {
  heap_add_root(&numbered);
  heap_add_root(&kept);
  numbered = array_new(embedded_count());
  array_resize(numbered, embedded_count());
  kept = array_new(0);
}

Unit *numbered_unit(long number) {
  if (number < embedded_count() && array_get(numbered, number) == NIL) {
    const EmbeddedUnit *unit = number < core_unit_count ? &core_units[number] : &program.units[number - core_unit_count];
    array_set(numbered, number, (VALUE)unit_new(unit->image, number));
  }
  return number < numbered->length && array_get(numbered, number) != NIL ? (Unit *)array_get(numbered, number) : NULL;
}

long unit_number_limit(void) { return numbered->length; }

/* The path is the first string, and may differ. Native code takes its strings from the unit that really runs. */
static bool is_same_but_for_path(const Unit *unit, const AwaitedUnit *awaited) {
  const uint8_t *own = unit->image, *other = awaited->image;
  if (memcmp(own, other, IMAGE_OFFSETS * sizeof(uint32_t)) != 0) return false;
  uint32_t own_start = image_word(own, IMAGE_OFFSETS + 1), other_start = image_word(other, IMAGE_OFFSETS + 1);
  if (unit->size - own_start != awaited->size - other_start) return false;
  for (uint32_t index = 1; index <= image_word(own, IMAGE_STRING_COUNT) + image_word(own, IMAGE_CODE_COUNT); index++) {
    if (image_word(own, IMAGE_OFFSETS + index) - own_start != image_word(other, IMAGE_OFFSETS + index) - other_start) return false;
  }
  uint32_t from = own_start;
  for (const int32_t *hidden = awaited->hidden_strings;; hidden++) {
    uint32_t to = *hidden < 0 ? unit->size : image_word(own, IMAGE_OFFSETS + *hidden);
    if (memcmp(own + from, other + other_start + (from - own_start), to - from) != 0) return false;
    if (*hidden < 0) return true;
    from = image_word(own, IMAGE_OFFSETS + *hidden + 1);
  }
}

/* Native code knows nothing of refinements, and only a file shows its own `using`. */
static bool has_refinements(const Unit *unit) {
  for (const Lexical *scope = is_heap(unit->lexical) ? (Lexical *)unit->lexical : NULL; scope; scope = scope->parent) {
    if (scope->refinements != NIL) return true;
  }
  return false;
}

static bool take_awaited_number(Unit *unit, const NativeProgram *native) {
  for (const AwaitedUnit *awaited = native->awaited; awaited < native->awaited + native->awaited_count; awaited++) {
    if (numbered_unit(awaited->number) || !is_same_but_for_path(unit, awaited) || has_refinements(unit)) continue;
    if ((long)numbered->length <= awaited->number) array_resize(numbered, awaited->number + 1);
    array_set(numbered, unit->number = awaited->number, (VALUE)unit);
    for (long index = 0; index < unit->codes->length; index++) {
      if (array_get(unit->codes, index) != NIL) code_find_native((Code *)array_get(unit->codes, index));
    }
    native_changes++;
    return true;
  }
  return false;
}

static bool mentions(const Unit *unit, const char *name) {
  for (uint32_t index = 0; index < image_word(unit->image, IMAGE_STRING_COUNT); index++) {
    Text text = unit_text(unit, index);
    if (text.length == (long)strlen(name) && memcmp(text.bytes, name, text.length) == 0) return true;
  }
  return false;
}

bool unit_mentions(Code *code, String *name) { return mentions(code->unit, string_to_c(name)); }

/* Loaded code has dropped the locals that the units known to it could not reach. It can be made again for this one. */
static void offer(Unit *unit) {
  const NativeProgram *native = newest_native_program();
  if (take_awaited_number(unit, native) || native_loaded_count == 0) return;
  if (!native->keeps_all_locals && (mentions(unit, "binding") || mentions(unit, "eval"))) native_retire(native);
}

void unit_announce(Code *root, VALUE origin, VALUE lexical) {
  Unit *unit = root->unit;
  store_reference(unit, &unit->lexical, lexical);
  if (units_are_tracked) {
    store_reference(unit, &unit->origin, origin);
    vector_push(&tracked, (VALUE)unit);
  }
  offer(unit);
}

bool units_agree_with(const NativeProgram *native) {
  for (const AwaitedUnit *awaited = native->awaited; awaited < native->awaited + native->awaited_count; awaited++) {
    const Unit *unit = numbered_unit(awaited->number);
    if (unit && !is_same_but_for_path(unit, awaited)) return false;
  }
  return true;
}

void units_offer_all(void) {
  const Array *roots = unit_roots();
  for (long index = 0; index < roots->length; index++) {
    Unit *unit = ((Code *)array_get(roots, index))->unit;
    if (unit->number < 0) offer(unit);
  }
}

void unit_keep(Code *code) {
  if (!code->unit->is_kept) array_push(kept, (VALUE)code->unit);
  code->unit->is_kept = true;
}

static size_t old_count;

static void sweep_tracked(bool full) {
  size_t count = full ? 0 : old_count;
  for (size_t index = count; index < tracked.length; index++) {
    if (heap_survives(tracked.items[index])) tracked.items[count++] = tracked.items[index];
  }
  old_count = tracked.length = count;
}

void units_track(void) {
  if (!units_are_tracked) heap_add_weak_table(sweep_tracked);
  units_are_tracked = true;
}

Array *unit_roots(void) {
  bool was_disabled = heap_disable(true);
  Array *roots = program_codes();
  for (size_t index = 0; index < tracked.length; index++) array_push(roots, (VALUE)unit_code((Unit *)tracked.items[index], 0));
  heap_disable(was_disabled);
  return roots;
}

Array *unit_codes(Code *code) {
  Array *codes = array_new(code->unit->codes->length);
  while (codes->length < code->unit->codes->length) array_push(codes, (VALUE)unit_code(code->unit, codes->length));
  return codes;
}

String *unit_image(Code *code) { return string_new((const char *)code->unit->image, code->unit->size, ENCODING_BINARY); }
