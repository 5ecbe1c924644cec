#include "object/originals.h"

#include <stdio.h>

#include "native/native.h"
#include "pyrope.h"

/* CRuby's C calls these by name on any object, in order to reach users' code. */
static const char general_protocol[] =
    " == != === =~ <=> eql? hash inspect coerce respond_to? default initialize_copy _fork"
    " to_s to_str to_a to_ary to_hash to_int to_proc to_json ";

/* And these on an object that stands in for a collection, a stream or an exception. */
static const char stand_in_protocol[] =
    " call each each_entry reverse_each next rewind dig deconstruct deconstruct_keys to_h"
    " << write puts flush read getbyte gets close to_io to_path exception message backtrace ";

/* And these on an object that stands in for a number, such as a Time in a Range. */
static const char numeric_protocol[] = " + - * / % ** -@ < <= > >= div divmod abs succ zero? to_i to_f to_r to_c ";

/* The core's Methods that users have replaced or removed. */
static Hash *originals;

static VALUE key_of(const Module *module, Symbol name) { return box_fixnum((long)module->id << 32 | name >> 8); }

static bool is_core_entry(VALUE entry) { return entry != UNDEFINED && ((Method *)entry)->is_core; }

void original_keep(Module *module, Symbol name) {
  VALUE entry = table_get(module->methods, name);
  if (!is_core_entry(entry)) return;
  if (!originals) {
    heap_add_root(&originals);
    originals = table_new();
  }
  if (table_get(originals, key_of(module, name)) == UNDEFINED) table_set(originals, key_of(module, name), entry);
}

VALUE original_entry(Module *module, Symbol name) {
  VALUE entry = originals ? table_get(originals, key_of(module, name)) : UNDEFINED;
  if (entry == UNDEFINED) entry = table_get(module->methods, name);
  return is_core_entry(entry) ? entry : UNDEFINED;
}

static bool is_listed(const char *list, Symbol name) {
  const SymbolEntry *entry = symbol_entry(name);
  for (const char *word = list + 1; *word; word = strchr(word, ' ') + 1) {
    if (strcspn(word, " ") == entry->length && !memcmp(word, entry->bytes, entry->length)) return true;
  }
  return false;
}

bool is_protocol_name(Symbol name) { return is_listed(general_protocol, name) || is_listed(stand_in_protocol, name); }

/* NilClass to Proc, and not their metaclasses, which have the ids between. */
static bool is_value_class(const Module *klass) {
  return klass->id >= CLASS_NilClass && klass->id <= CLASS_Proc && (klass->id - CLASS_NilClass) % 2 == 0;
}

/* CRuby works on a String, an Array or a Hash directly, whatever its subclass defines. */
static bool has_builtin_storage(const Module *klass) {
  return klass->instance_type == TYPE_STRING || klass->instance_type == TYPE_ARRAY || klass->instance_type == TYPE_HASH;
}

/* Whether users have changed one of the core's classes or modules, as opposed to adding a class of their own. */
static bool is_patch(const Module *klass, const Method *found) {
  return found ? found->owner->is_core || (found->holder && found->holder->is_core) : klass->is_core;
}

static bool is_dispatched(const CallSite *site, const Module *klass, const Method *found) {
  bool is_on_self = site->flags & CALL_FUNCTIONAL;
  if (is_value_class(klass) && site->name == SYMBOL("to_s")) return false; /* `Convert.to_s` is for users' values */
  if (is_listed(general_protocol, site->name) || (is_on_self && site->name == SYMBOL("each"))) return true;
  if (is_value_class(klass) || (is_on_self && has_builtin_storage(klass))) return false;
  bool is_global = found && found->holder && found->holder->id == CLASS_Object;
  if (is_global || klass->instance_type == TYPE_MODULE) return false;
  bool is_core_number = klass->is_core && klass->superclass == (VALUE)class_table[CLASS_Numeric];
  return is_listed(stand_in_protocol, site->name) || (!is_core_number && is_listed(numeric_protocol, site->name));
}

Method *method_for_core(const CallSite *site, Module *klass, Method *found) {
  bool is_shielded = is_value_class(klass) || has_builtin_storage(klass) || is_patch(klass, found);
  if (!is_shielded || is_dispatched(site, klass, found)) return found;
  /* A private one, such as Kernel#print, cannot be what a call with a receiver means. */
  Method *original = method_lookup_original(klass, site->name);
  return original && (original->visibility != VISIBILITY_PRIVATE || (site->flags & CALL_FUNCTIONAL)) ? original : found;
}

bool frame_runs_core(const Frame *frame) {
  if (is_native_frame(frame)) return frame_site(frame)->code.unit < core_unit_count;
  return frame->environment && code_is_core(frame->environment->callee->code);
}

Method *method_for_conversion(const Frame *frame, VALUE value, Symbol name) {
  Method *found = method_lookup(dispatch_class(value), name);
  bool is_shielded = !(found && found->is_core) && !is_heap(value) && frame_runs_core(frame);
  return is_shielded ? method_lookup_original(dispatch_class(value), name) : found;
}

/* For each of the core's modules that has lost a constant, a hidden module that still has it. */
static Hash *displaced;

Module *displaced_constants(const Module *module) {
  VALUE keeper = displaced ? table_get(displaced, box_fixnum(module->id)) : UNDEFINED;
  return keeper == UNDEFINED ? NULL : (Module *)keeper;
}

VALUE displaced_constant(const Module *module, Symbol name) {
  const Module *keeper = displaced_constants(module);
  return keeper ? table_get(keeper->constants, name) : UNDEFINED;
}

void original_constant_keep(Module *module, Symbol name) {
  if (!module->is_core || (constant_flags(module, name) & CONSTANT_FROM_USER)) return;
  VALUE value = table_get(module->constants, name);
  if (value == UNDEFINED || displaced_constant(module, name) != UNDEFINED) return;
  if (!displaced) {
    heap_add_root(&displaced);
    displaced = table_new();
  }
  Module *keeper = displaced_constants(module);
  if (!keeper) {
    keeper = module_new(class_table[CLASS_Module]);
    char name[32]; /* a place in `Internal` hides it from reflection */
    sprintf(name, "DisplacedFrom%u", module->id);
    constant_store(class_table[CLASS_Internal], symbol_from_c(name), (VALUE)keeper);
    table_set(displaced, box_fixnum(module->id), (VALUE)keeper);
  }
  table_set(keeper->constants, name, value);
}
