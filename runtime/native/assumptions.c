/* Verifying what native code relies on: before its first use, and again whenever something that it names changes.
 *
 * An assumption about a class that does not exist yet holds, since no object can pass a guard for that class.
 */
#include "native/native.h"
#include "pyrope.h"
#include "vm/fast_paths.h"
#include "vm/units.h"

enum { UNVERIFIED, HOLDS, BROKEN_FOR_GOOD };

uint64_t native_changes = 1;
static bool anything_holds;

static bool is_reference_to(CodeReference reference, const Code *code) {
  return code && code->unit->number == reference.unit && (int32_t)code->index == reference.index;
}

static bool verify(const NativeProgram *native, int index);

static bool method_holds(const NativeProgram *native, const Assumption *assumed, VALUE *link) {
  Module *klass = class_table[assumed->class_id];
  if (!klass) return true;
  if (assumed->other >= 0 && !verify(native, assumed->other)) return false;
  Method *method = assumed->other < 0 ? method_lookup(klass, assumed->name) : method_lookup_super(klass, (Method *)native->links[assumed->other]);
  if (assumed->kind == ASSUME_NO_METHOD) return !method;
  if (!method || method->kind != assumed->method_kind || method->visibility > assumed->visibility) return false;
  const Code *code = method->callable.code;
  if (code ? !is_reference_to(assumed->code, code) : method->data != assumed->value) return false;
  if (code && code->linked && (code->linked->signature.flags & CODE_RUBY2_KEYWORDS)) return false;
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

static bool constant_holds(const Assumption *assumed, VALUE *link) {
  VALUE holder = NIL;
  long hindrances = CONSTANT_DEPRECATED;
  if (assumed->code.unit >= 0) {
    bool is_ambiguous = false;
    Lexical *lexical = scope_of(referenced_code(assumed->code), &is_ambiguous);
    if (is_ambiguous) return false;
    if (lexical) holder = constant_holder(lexical, assumed->name);
  } else if (class_table[assumed->class_id]) {
    holder = scoped_constant_holder(class_table[assumed->class_id], assumed->name, false);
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

static bool layout_holds(const NativeProgram *native, uint32_t class_id) {
  Module *klass = class_table[class_id];
  if (!klass) return true;
  class_lay_out(klass);
  const PredictedClass *predicted = native_class_in(native, class_id);
  if (klass->instance_type != TYPE_OBJECT || !predicted || (klass->capacity != predicted->slot_count && class_id != CLASS_Main)) return false;
  if (klass->raw_slots != predicted->raw_slots) return false;
  for (uint32_t slot = 0; slot < predicted->slot_count; slot++) {
    if (table_get(klass->slots, predicted->slots[slot]) != box_fixnum(slot)) return false;
  }
  return true;
}

static bool holds(const NativeProgram *native, const Assumption *assumed, VALUE *link) {
  switch ((AssumptionKind)assumed->kind) {
  case ASSUME_METHOD:
  case ASSUME_NO_METHOD:
    return method_holds(native, assumed, link);
  case ASSUME_CONSTANT:
    return constant_holds(assumed, link);
  case ASSUME_LAYOUT:
    return layout_holds(native, assumed->class_id);
  case ASSUME_ANCESTOR: {
    Module *klass = class_table[assumed->class_id], *ancestor = class_table[assumed->other];
    return !klass || !ancestor || module_inherits(klass, ancestor) == (assumed->value != 0);
  }
  case ASSUME_FAST_PATHS:
    return !(fast_paths_redefined & assumed->value);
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

static bool check(const NativeProgram *native, int index) {
  const Assumption *assumed = &native->assumptions[index];
  if (assumed->name) symbol_entry(assumed->name)->flags |= SYMBOL_ASSUMED;
  bool reads_its_unit = assumed->code.unit >= 0 && assumed->kind != ASSUME_METHOD;
  if (reads_its_unit && !numbered_unit(assumed->code.unit)) return false;
  bool result = holds(native, assumed, &native->links[index]);
  write_barrier_all(native_links_holder);
  /* Running code keeps a constant's value in registers, so its link must never change. */
  native->states[index] = result ? HOLDS : assumed->kind == ASSUME_CONSTANT ? BROKEN_FOR_GOOD : UNVERIFIED;
  return result;
}

static bool verify(const NativeProgram *native, int index) {
  return native->states[index] == HOLDS || (native->states[index] == UNVERIFIED && check(native, index));
}

bool native_verify(NativeFunction *function) {
  if (!has_booted || function->is_retired || function->refused_at == native_changes) return false;
  anything_holds = true;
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

static void invalidate_dependents(const NativeProgram *native) {
  for (NativeFunction *function = native->functions; function < native->functions + native->function_count; function++) {
    for (const int32_t *index = function->assumptions; function->is_valid && *index >= 0; index++)
      function->is_valid = native->states[*index] == HOLDS;
  }
}

void native_recheck(Symbol name) {
  if (!anything_holds || (name != NIL && !(symbol_entry(name)->flags & SYMBOL_ASSUMED))) return;
  native_changes++;
  EACH_PROGRAM(native) {
    bool all_hold = true;
    for (int index = 0; index < native->assumption_count; index++) {
      const Assumption *assumed = &native->assumptions[index];
      if (native->states[index] == HOLDS && assumed->kind < LINK_CODE && (name == NIL || assumed->name == name)) all_hold &= check(native, index);
    }
    if (!all_hold) invalidate_dependents(native);
  }
}

void native_retire(const NativeProgram *native) {
  native_changes++;
  for (NativeFunction *function = native->functions; function < native->functions + native->function_count; function++) {
    function->is_valid = false;
    function->is_retired = true;
  }
}

void native_scope_copied(Code *code) {
  while (code_signature(code).kind == KIND_METHOD || code_signature(code).kind == KIND_BLOCK) code = (Code *)code_parent(code);
  if (code_is_core(code)) return;
  if (code_signature(code).kind == KIND_EVAL) code->unit->lexical = FALSE_VALUE;
  else code->owner = FALSE_VALUE;
  native_recheck(NIL);
}

void native_scope_entered(Code *body, const Lexical *lexical) {
  bool is_ordinary = (code_signature(body).kind == KIND_FILE) == !lexical->parent;
  VALUE owner = is_ordinary && (body->owner == NIL || body->owner == lexical->module) ? lexical->module : FALSE_VALUE;
  if (owner == body->owner) return;
  store_reference(body, &body->owner, owner);
  if (body->unit->number >= 0) native_recheck(NIL);
}
