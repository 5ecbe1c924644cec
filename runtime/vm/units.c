#include "vm/units.h"

#include "heap/vector.h"
#include "loading/linked_core.h"
#include "native/index.h"
#include "pyrope.h"
#include "system/system.h"
#include "vm/image.h"

static Array *numbered, *kept;
static Vector tracked;
bool units_are_tracked;
static Index awaited_units;
static long awaited_limit, file_count;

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
    const uint8_t *image = number < core_unit_count ? core_unit_image(number) : program.units[number - core_unit_count].image;
    if (image) array_set(numbered, number, (VALUE)unit_new(image, number));
  }
  return number < numbered->length && array_get(numbered, number) != NIL ? (Unit *)array_get(numbered, number) : NULL;
}

long unit_number_limit(void) { return numbered->length > awaited_limit ? numbered->length : awaited_limit; }

static uint32_t size_past_path(const uint8_t *image, uint32_t size) { return size - image_word(image, IMAGE_OFFSETS + 1); }

void units_await(const NativeProgram *native) {
  for (int row = native->awaited_count; row-- > 0;) {
    const AwaitedUnit *awaited = &native->awaited[row];
    index_add(&awaited_units, size_past_path(awaited->image, awaited->size), native, row);
    if (awaited->number >= awaited_limit) awaited_limit = awaited->number + 1;
  }
}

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
static bool has_refinements(const Unit *unit) { return is_heap(unit->lexical) && lexical_has_refinements((Lexical *)unit->lexical); }

static void take_awaited_number(Unit *unit) {
  INDEX_EACH(&awaited_units, size_past_path(unit->image, unit->size), node) {
    const AwaitedUnit *awaited = &node.program->awaited[node.row];
    if (numbered_unit(awaited->number) || !is_same_but_for_path(unit, awaited) || has_refinements(unit)) continue;
    if ((long)numbered->length <= awaited->number) array_resize(numbered, awaited->number + 1);
    array_set(numbered, unit->number = awaited->number, (VALUE)unit);
    for (long index = 0; index < unit->codes->length; index++) {
      if (array_get(unit->codes, index) != NIL) code_find_native((Code *)array_get(unit->codes, index));
    }
    native_recheck_unit(unit);
    return;
  }
}

static bool is_known_to(const Unit *unit, const NativeProgram *native) {
  INDEX_EACH(&awaited_units, size_past_path(unit->image, unit->size), node) {
    if (node.program == native && is_same_but_for_path(unit, &native->awaited[node.row])) return true;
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
  if (unit->number < 0) take_awaited_number(unit);
  if (native_loaded_count == 0 || !(mentions(unit, "binding") || mentions(unit, "eval"))) return;
  for (const NativeProgram *const *each = native_loaded_programs(); *each; each++) {
    if (!(*each)->keeps_all_locals && !is_known_to(unit, *each)) native_retire(*each);
  }
}

void unit_announce(Code *root, VALUE origin, VALUE lexical) {
  Unit *unit = root->unit;
  store_reference(unit, &unit->lexical, lexical);
  file_count += lexical == NIL;
  if (units_are_tracked) {
    store_reference(unit, &unit->origin, origin);
    vector_push(&tracked, (VALUE)unit);
  }
  offer(unit);
}

long announced_file_count(void) { return file_count; }

static bool hide_the_same(const AwaitedUnit *a, const AwaitedUnit *b) {
  for (long index = 0; a->hidden_strings[index] == b->hidden_strings[index]; index++) {
    if (a->hidden_strings[index] < 0) return true;
  }
  return false;
}

/* Whether an earlier module waits for another image under the same number. */
static bool is_disputed(const AwaitedUnit *awaited) {
  const Unit unit = {.image = awaited->image, .size = awaited->size};
  EACH_PROGRAM(native) {
    for (const AwaitedUnit *other = native->awaited; other < native->awaited + native->awaited_count; other++) {
      if (other->number == awaited->number) return !is_same_but_for_path(&unit, other) || !hide_the_same(awaited, other);
    }
  }
  return false;
}

bool units_agree_with(const NativeProgram *native) {
  for (const AwaitedUnit *awaited = native->awaited; awaited < native->awaited + native->awaited_count; awaited++) {
    const Unit *unit = numbered_unit(awaited->number);
    if (unit ? !is_same_but_for_path(unit, awaited) : is_disputed(awaited)) return false;
  }
  return true;
}

void units_offer_all(void) {
  const Array *roots = unit_roots();
  for (long index = 0; index < roots->length; index++) offer(((Code *)array_get(roots, index))->unit);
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

Array *core_roots(void) {
  Array *roots = array_new(core_unit_count);
  for (long number = 0; number < core_unit_count; number++) {
    if (array_get(numbered, number) != NIL) array_push(roots, (VALUE)unit_code(numbered_unit(number), 0));
  }
  return roots;
}

Array *unit_codes(Code *code) {
  Array *codes = array_new(code->unit->codes->length);
  while (codes->length < code->unit->codes->length) array_push(codes, (VALUE)unit_code(code->unit, codes->length));
  return codes;
}

String *unit_image(Code *code) { return string_new((const char *)code->unit->image, code->unit->size, ENCODING_BINARY); }
