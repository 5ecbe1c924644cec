/* Verifying what native code relies on: before its first use, and again whenever something that it names changes.
 *
 * An assumption about a class that does not exist yet holds, since no object can pass a guard for that class. So does one
 * about a unit that has not been loaded, since its code can only be reached through such a guard.
 */
#include "heap/vector.h"
#include "native/frame_readers.h"
#include "native/index.h"
#include "object/originals.h"
#include "pyrope.h"
#include "vm/decoding.h"
#include "vm/fast_paths.h"
#include "vm/units.h"

enum { UNSEEN, HOLDS, FAILED, BROKEN_FOR_GOOD };

uint64_t native_changes = 1;
static bool has_broken; /* something that held has failed, and its functions do not know yet */

/* The assumptions that have been checked, by the names, classes and units that they mention. */
static Index watchers;
static Vector watched_classes;

static uint64_t name_key(Symbol name) { return (name >> 8) * 3; }
static uint64_t class_key(uint32_t id) { return id * 3UL + 1; }
static uint64_t unit_key(int32_t number) { return number * 3UL + 2; }

static bool is_reference_to(CodeReference reference, const Code *code) {
  return code && code->unit->number == reference.unit && (int32_t)code->index == reference.index;
}

static bool check(const NativeProgram *native, int index);

static bool method_holds(const NativeProgram *native, const Assumption *assumed, VALUE *link) {
  Module *klass = class_table[assumed->class_id];
  if (!klass) return true;
  if (assumed->other >= 0 && !check(native, assumed->other)) return false;
  Method *method = assumed->other < 0 ? method_lookup(klass, assumed->name) : method_lookup_super(klass, (Method *)native->links[assumed->other]);
  if (assumed->kind == ASSUME_NO_METHOD) return !method;
  if (!method || method->kind != assumed->method_kind || method->visibility > assumed->visibility) return false;
  const Code *code = method->callable.code;
  if (is_c_method(method)) {
    if (assumed->value) return false; /* which names a built-in */
  } else if (code ? !is_reference_to(assumed->code, code) : method->data != assumed->value) {
    return false;
  }
  *link = (VALUE)method;
  return true;
}

/* The scope that a code runs in, from the bodies around it. NULL if one has not run yet, or ran for several modules. */
static Lexical *scope_of(Code *code, bool *is_ambiguous) {
  VALUE parent = code_parent(code);
  long kind = code_signature(code).kind;
  if (kind == KIND_EVAL) return (*is_ambiguous |= !is_heap(code->unit->lexical)) ? NULL : (Lexical *)code->unit->lexical;
  if (kind != KIND_CLASS_BODY && kind != KIND_FILE) return scope_of((Code *)parent, is_ambiguous);
  *is_ambiguous |= code->owner == FALSE_VALUE;
  if (!is_module(code->owner)) return NULL;
  Lexical *outer = parent == NIL ? NULL : scope_of((Code *)parent, is_ambiguous);
  if (parent != NIL && !outer) return NULL;
  Lexical *lexical = lexical_new(outer, code->owner, false, false);
  lexical->is_core = code_is_core(code);
  return lexical;
}

/* The assumption about `module::name` does not say whether the core or a user wrote it, so both must see one value. */
static VALUE undisputed_holder(Module *module, Symbol name) {
  VALUE holder = scoped_constant_holder(module, name, false);
  if (holder == NIL) return NIL;
  const Module *for_core = scoped_constant_holder_for_core(module, name);
  return table_get(for_core->constants, name) == table_get(((Module *)holder)->constants, name) ? holder : NIL;
}

static bool constant_holds(const Assumption *assumed, VALUE *link) {
  VALUE holder = NIL;
  long hindrances = CONSTANT_DEPRECATED;
  if (assumed->code.unit >= 0) {
    bool is_ambiguous = false;
    Lexical *lexical = scope_of(referenced_code(assumed->code), &is_ambiguous);
    if (is_ambiguous) return false;
    if (lexical) holder = constant_holder(lexical, assumed->name);
  } else if (class_table[assumed->class_id]) {
    holder = undisputed_holder(class_table[assumed->class_id], assumed->name);
    hindrances |= CONSTANT_PRIVATE;
  }
  bool is_plain = holder != NIL && !(constant_flags((Module *)holder, assumed->name) & hindrances);
  VALUE value = is_plain ? table_get(((Module *)holder)->constants, assumed->name) : UNDEFINED;
  if (*link != UNDEFINED) return value == *link;
  VALUE expected = assumed->other >= 0 ? (VALUE)class_table[assumed->other] : assumed->value ?: value;
  /* Native code exits where it finds `undefined`, so a wrong prediction costs only the paths that read it. */
  if (value == expected) *link = value;
  return true;
}

static bool layout_holds(const NativeProgram *native, uint32_t class_id, bool has_own_allocator) {
  Module *klass = class_table[class_id];
  if (!klass) return true;
  class_lay_out(klass);
  const PredictedClass *predicted = native_class_in(native, class_id);
  bool is_made_elsewhere = klass->instance_type == TYPE_NONE || klass->instance_type == TYPE_FOREIGN;
  if (klass->instance_type != TYPE_OBJECT && !(has_own_allocator && is_made_elsewhere)) return false;
  if (!predicted || (klass->capacity != predicted->slot_count && class_id != CLASS_Main)) return false;
  if (klass->raw_slots != predicted->raw_slots) return false;
  for (uint32_t slot = 0; slot < predicted->slot_count; slot++) {
    if (table_get(klass->slots, predicted->slots[slot]) != box_fixnum(slot)) return false;
  }
  return true;
}

static bool is_any_name_refined;

static bool is_refined(Symbol name) { return symbol_entry(name)->flags & SYMBOL_REFINED; }

static bool names_refined_method(const Code *code) {
  for (Decoded each = decoding_start(code); decode_next(&each);) {
    if (each.name >= 0 && is_refined(unit_symbol(code->unit, each.name))) return true;
  }
  return is_refined(SYMBOL("to_s")) || is_refined(SYMBOL("to_proc"));
}

static bool has_refinements(VALUE lexical) { return is_heap(lexical) && lexical_has_refinements((Lexical *)lexical); }

static bool holds(const NativeProgram *native, const Assumption *assumed, VALUE *link) {
  switch ((AssumptionKind)assumed->kind) {
  case ASSUME_METHOD:
  case ASSUME_NO_METHOD:
    return method_holds(native, assumed, link);
  case ASSUME_CONSTANT:
    return constant_holds(assumed, link);
  case ASSUME_LAYOUT:
    return layout_holds(native, assumed->class_id, assumed->value);
  case ASSUME_ANCESTOR: {
    Module *klass = class_table[assumed->class_id], *ancestor = class_table[assumed->other];
    return !klass || !ancestor || module_inherits(klass, ancestor) == (assumed->value != 0);
  }
  case ASSUME_FAST_PATHS:
    return !(fast_paths_redefined & assumed->value);
  case ASSUME_NO_READER_ALIAS:
    return !unit_names_frame_reader_alias(numbered_unit(assumed->code.unit));
  case ASSUME_UNREFINED:
    return !is_any_name_refined || (assumed->value && !names_refined_method(referenced_code(assumed->code)));
  case ASSUME_UNREFINED_SCOPE:
    return !has_refinements(numbered_unit(assumed->code.unit)->lexical);
  case LINK_CODE:
    *link = (VALUE)referenced_code(assumed->code);
    return true;
  case LINK_STRING: {
    Unit *unit = numbered_unit(assumed->code.unit);
    Text text = unit_text(unit, assumed->other), encoding = unit_text(unit, assumed->value);
    *link = *link ?: (VALUE)string_intern(text.bytes, text.length, encoding_named(encoding.bytes, encoding.length));
    return true;
  }
  case LINK_BIGNUM: {
    Text digits = unit_text(numbered_unit(assumed->code.unit), assumed->other);
    *link = *link ?: integer_from_hex(digits.bytes, digits.length);
    return true;
  }
  case LINK_GLOBAL:
    *link = (VALUE)global_named(assumed->name);
    return true;
  }
  return false;
}

static bool reads_its_unit(const Assumption *assumed) { return assumed->code.unit >= 0 && assumed->kind != ASSUME_METHOD; }

static void watch_class(uint32_t id, const NativeProgram *native, int index) {
  if (!index_first(&watchers, class_key(id)).program) vector_push(&watched_classes, id);
  index_add(&watchers, class_key(id), native, index);
}

static void watch(const NativeProgram *native, int index) {
  const Assumption *assumed = &native->assumptions[index];
  if (reads_its_unit(assumed) && (assumed->kind == ASSUME_CONSTANT || !numbered_unit(assumed->code.unit)))
    index_add(&watchers, unit_key(assumed->code.unit), native, index);
  if (assumed->name) symbol_entry(assumed->name)->flags |= SYMBOL_ASSUMED;
  if (assumed->kind >= LINK_CODE) return;
  if (assumed->name) index_add(&watchers, name_key(assumed->name), native, index);
  if (assumed->class_id) watch_class(assumed->class_id, native, index);
  bool other_is_class = assumed->kind == ASSUME_CONSTANT || assumed->kind == ASSUME_ANCESTOR;
  if (other_is_class && assumed->other >= 0 && !class_table[assumed->other]) watch_class(assumed->other, native, index);
}

static bool check(const NativeProgram *native, int index) {
  const Assumption *assumed = &native->assumptions[index];
  if (native->states[index] == UNSEEN) watch(native, index);
  VALUE link = native->links[index];
  bool is_awaited = reads_its_unit(assumed) && !numbered_unit(assumed->code.unit);
  bool result = is_awaited || holds(native, assumed, &native->links[index]);
  if (native->links[index] != link) write_barrier_all(native_links_holder);
  has_broken |= !result && native->states[index] == HOLDS;
  /* Running code keeps a constant's value in registers, so its link must never change. */
  native->states[index] = result ? HOLDS : assumed->kind == ASSUME_CONSTANT ? BROKEN_FOR_GOOD : FAILED;
  return result;
}

static bool verify(const NativeProgram *native, int index) {
  return native->states[index] == HOLDS || (native->states[index] != BROKEN_FOR_GOOD && check(native, index));
}

bool native_verify(NativeFunction *function) {
  if (!has_booted || function->is_retired || function->refused_at == native_changes) return false;
  for (const int32_t *index = function->assumptions; *index >= 0; index++) {
    if (!verify(function->program, *index)) {
      function->refused_at = native_changes;
      function->refused_by = *index;
      return false;
    }
  }
  for (const int32_t *index = function->callees; *index >= 0; index++) function->program->functions[*index].is_valid = true;
  return function->is_valid = true;
}

static void finish_change(void) {
  native_changes++;
  if (!has_broken) return;
  has_broken = false;
  EACH_PROGRAM(native) {
    for (NativeFunction *function = native->functions; function < native->functions + native->function_count; function++) {
      for (const int32_t *index = function->assumptions; function->is_valid && *index >= 0; index++)
        function->is_valid = native->states[*index] == HOLDS;
    }
  }
}

static void recheck(uint64_t key) {
  INDEX_EACH(&watchers, key, node) {
    if (node.program->states[node.row] == HOLDS) check(node.program, node.row);
  }
}

static void recheck_all(void) {
  EACH_PROGRAM(native) {
    for (int index = 0; index < native->assumption_count; index++) {
      if (native->states[index] == HOLDS && native->assumptions[index].kind < LINK_CODE) check(native, index);
    }
  }
}

void native_recheck(Symbol name) {
  if (name == NIL) recheck_all();
  else if (symbol_entry(name)->flags & SYMBOL_ASSUMED) recheck(name_key(name));
  else return;
  finish_change();
}

void native_name_refined(void) {
  is_any_name_refined = true;
  native_recheck(NIL);
}

void native_recheck_class(const Module *module) {
  recheck(class_key(module->id));
  recheck(class_key(module->id + 1));
  finish_change();
}

static void recheck_constants_of(const Array *chain) {
  for (long index = 0; watchers.count && index < chain->length; index++) {
    HASH_EACH(((Module *)array_get(chain, index))->constants, entry) {
      if (symbol_entry(entry->key)->flags & SYMBOL_ASSUMED) recheck(name_key(entry->key));
    }
  }
}

void native_recheck_heirs(Module *module, const Array *old_chain) {
  if (!module->first_heir) recheck(class_key(module->id)); /* as is usual while a library loads */
  for (size_t index = 0; module->first_heir && index < watched_classes.length; index++) {
    Module *klass = class_table[watched_classes.items[index]];
    if (klass && module_inherits(klass, module)) recheck(class_key(klass->id));
  }
  recheck_constants_of(old_chain);
  recheck_constants_of(module->chain);
  finish_change();
}

void native_recheck_unit(const Unit *unit) {
  if (unit->number < 0) return;
  recheck(unit_key(unit->number));
  finish_change();
}

void native_scope_copied(Code *code) {
  while (code_signature(code).kind == KIND_METHOD || code_signature(code).kind == KIND_BLOCK) code = (Code *)code_parent(code);
  if (code_is_core(code)) return;
  if (code_signature(code).kind == KIND_EVAL) code->unit->lexical = FALSE_VALUE;
  else code->owner = FALSE_VALUE;
  native_recheck_unit(code->unit);
}

void native_scope_entered(Code *body, const Lexical *lexical) {
  bool is_ordinary = (code_signature(body).kind == KIND_FILE) == !lexical->parent;
  VALUE owner = is_ordinary && (body->owner == NIL || body->owner == lexical->module) ? lexical->module : FALSE_VALUE;
  if (owner == body->owner) return;
  store_reference(body, &body->owner, owner);
  native_recheck_unit(body->unit);
}
