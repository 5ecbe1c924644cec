/* Objects that wrap C data, and allocators.
 *
 * Such an object is an ordinary one with FLAG_C_ACCESS, whose Data follows its slots. So its instance variables are as
 * quick as any.
 */
#include "boundary.h"
#include "heap/pages.h"
#include "heap/vector.h"
#include "native/native.h"
#include "object/heirs.h"

/* CRuby's objects stay young this long, so extensions often fill in a new one with no write barrier. */
#define COLLECTIONS_OF_YOUTH 3

/* The young generation is kept this much larger for each object that every collection must scan. */
#define BYTES_PER_RESCAN 512

typedef struct Data {
  struct RData shown;
  uint32_t user_flags;
  uint8_t age;
  bool has_barriers;
} Data;

/* Pairs of an object and its Data, the old ones first. A dead object's class may be gone, so it cannot tell its Data. */
static Vector living;
static size_t old_length, rescanned;

/* Triples of a function, its pointer and whether to free that afterwards. */
static Vector postponed;

bool capi_has_postponed_work;
bool capi_is_collecting;

static inline bool is_data(VALUE value) { return has_type(value, TYPE_OBJECT) && (header_of(value)->flags & FLAG_C_ACCESS); }
static inline Data *data_of(VALUE object) { return (Data *)(((Object *)object)->slots + dispatch_class(object)->capacity); }
static inline bool has_flag(const Data *data, VALUE flag) { return data->shown.type && (data->shown.type->flags & flag); }

static RUBY_DATA_FUNC marker_of(const Data *data) { return data->shown.type ? data->shown.type->function.dmark : data->shown.dmark; }

static void mark_contents(const Data *data) {
  RUBY_DATA_FUNC mark = marker_of(data);
  if (!mark || !data->shown.data) return;
  capi_is_collecting = true;
  if (has_flag(data, RUBY_TYPED_DECL_MARKING)) {
    for (const size_t *offset = (const size_t *)mark; *offset != RUBY_REF_END; offset++)
      rb_gc_mark(*(VALUE *)((char *)data->shown.data + *offset));
  } else {
    mark(data->shown.data);
  }
  capi_is_collecting = false;
}

static void trace_data(VALUE object) {
  Data *data = data_of(object);
  if (data->shown.type && !marker_of(data)) return;
  if (!data->has_barriers || data->age < COLLECTIONS_OF_YOUTH) {
    data->age += data->has_barriers;
    heap_remember(header_of(object));
    rescanned++;
  }
  mark_contents(data);
}

/* While this is set, marking only makes a list. */
static Vector *listed;

API void rb_gc_mark(VALUE value) { UNLIKELY(listed) ? vector_push(listed, value) : heap_mark(value); }
API void rb_gc_mark_movable(VALUE value) { rb_gc_mark(value); }
API void rb_gc_mark_and_move(VALUE *field) { rb_gc_mark(*field); }

API void rb_gc_mark_locations(const VALUE *start, const VALUE *end) {
  if (LIKELY(!listed)) heap_mark_conservatively(start, end);
}

API void rb_gc_mark_maybe(VALUE word) { rb_gc_mark_locations(&word, &word + 1); }

VALUE capi_shared_references(VALUE object) {
  if (!has_flag(data_of(object), RUBY_TYPED_FROZEN_SHAREABLE)) return NIL;
  Vector found = {0};
  listed = &found;
  mark_contents(data_of(object));
  listed = NULL;
  Array *references = array_new(found.length);
  for (size_t index = 0; index < found.length; index++) {
    if (is_heap(found.items[index]) && class_id_of(found.items[index]) != CLASS_Hidden) array_push(references, found.items[index]);
  }
  free(found.items);
  return (VALUE)references;
}

static void free_with(RUBY_DATA_FUNC function, void *pointer, bool is_ours) {
  if (function == RUBY_DEFAULT_FREE) return xfree(pointer);
  if (function) function(pointer);
  if (is_ours) xfree(pointer);
}

static void release(Data *data, bool may_wait) {
  void *pointer = data->shown.data;
  if (!pointer) return;
  RUBY_DATA_FUNC function = data->shown.type ? data->shown.type->function.dfree : data->shown.dfree;
  bool is_ours = has_flag(data, RUBY_TYPED_EMBEDDABLE);
  if (!may_wait || !function || function == RUBY_DEFAULT_FREE || has_flag(data, RUBY_TYPED_FREE_IMMEDIATELY)) {
    free_with(function, pointer, is_ours);
    data->shown.data = NULL;
    return;
  }
  vector_push(&postponed, (VALUE)function);
  vector_push(&postponed, (VALUE)pointer);
  vector_push(&postponed, is_ours);
  capi_has_postponed_work = true;
}

static void sweep(bool full) {
  capi_is_collecting = true;
  size_t kept = full ? 0 : old_length;
  for (size_t index = kept; index < living.length; index += 2) {
    if (!heap_survives(living.items[index])) {
      release((Data *)living.items[index + 1], true);
      continue;
    }
    living.items[kept++] = living.items[index];
    living.items[kept++] = living.items[index + 1];
  }
  living.length = old_length = kept;
  capi_is_collecting = false;
  if (heap_young_limit < rescanned * BYTES_PER_RESCAN) heap_young_limit = rescanned * BYTES_PER_RESCAN;
  rescanned = 0;
}

void capi_do_postponed_work(void) {
  capi_has_postponed_work = false;
  while (postponed.length > 0) {
    const VALUE *triple = &postponed.items[postponed.length -= 3];
    free_with((RUBY_DATA_FUNC)triple[0], (void *)triple[1], triple[2]);
  }
}

static VALUE release_all(VALUE unused) {
  heap_disable(true);
  capi_do_postponed_work();
  while (living.length > 0) release((Data *)living.items[(living.length -= 2) + 1], false);
  old_length = 0;
  return unused;
}

/* What the class would make if it had no allocator in C. */
static VALUE allocate_plainly(VALUE value) {
  Module *klass = (Module *)value, *base = klass;
  while (base->superclass != NIL && (base->instance_type == TYPE_FOREIGN || !base->is_core)) base = (Module *)base->superclass;
  uint8_t type = klass->instance_type;
  klass->instance_type = base->instance_type;
  VALUE object = allocate(pyrope_call->frame, klass);
  klass->instance_type = type;
  if (object == UNWIND) capi_unwind();
  return object;
}

static COLD void prepare_class(Module *klass) {
  if (klass->instance_type == TYPE_OBJECT && klass->id != CLASS_Object) {
    rb_undef_alloc_func((VALUE)klass);
    rb_warn("undefining the allocator of T_DATA class %" PRIsVALUE, (VALUE)klass);
  }
  uint8_t type = klass->instance_type;
  klass->instance_type = TYPE_OBJECT;
  VALUE first = allocate(pyrope_call->frame, klass); /* which lays it out */
  klass->instance_type = type;
  if (first == UNWIND) capi_unwind();
}

static VALUE wrap(VALUE value, struct RData shown) {
  if (UNLIKELY(capi_has_postponed_work)) capi_do_postponed_work();
  capi_count_malloc();
  if (UNLIKELY(value && !is_class(value))) rb_unexpected_type(value, T_CLASS);
  Module *klass = value ? (Module *)value : class_table[CLASS_Hidden];
  if (UNLIKELY(!klass->is_instantiated || (klass->instance_type == TYPE_OBJECT && klass->id != CLASS_Object))) prepare_class(klass);
  Object *object = allocate_object(TYPE_OBJECT, klass->id, sizeof *object + klass->capacity * sizeof(VALUE) + sizeof(Data));
  object->header.flags = FLAG_C_ACCESS;
  for (long slot = 0; slot < klass->capacity; slot++) object->slots[slot] = is_among(klass->raw_slots, slot) ? RAW_UNDEFINED : UNDEFINED;
  Data *data = data_of((VALUE)object);
  *data = (Data){shown, .has_barriers = shown.type && (shown.type->flags & RUBY_TYPED_WB_PROTECTED)};
  vector_push(&living, (VALUE)object);
  vector_push(&living, (VALUE)data);
  return (VALUE)object;
}

API VALUE rb_data_object_wrap(VALUE klass, void *pointer, RUBY_DATA_FUNC mark, RUBY_DATA_FUNC release) {
  return wrap(klass, (struct RData){pointer, NULL, mark, release});
}

API VALUE rb_data_typed_object_wrap(VALUE klass, void *pointer, const rb_data_type_t *type) {
  return wrap(klass, (struct RData){pointer, type, NULL, NULL});
}

API VALUE rb_data_object_zalloc(VALUE klass, size_t size, RUBY_DATA_FUNC mark, RUBY_DATA_FUNC release) {
  VALUE object = rb_data_object_wrap(klass, NULL, mark, release);
  data_of(object)->shown.data = xcalloc(1, size);
  return object;
}

API VALUE rb_data_typed_object_zalloc(VALUE klass, size_t size, const rb_data_type_t *type) {
  VALUE object = rb_data_typed_object_wrap(klass, NULL, type);
  data_of(object)->shown.data = xcalloc(1, size);
  return object;
}

/* The core's own T_DATA objects, such as a Time, have nothing to show. */
API struct RData *pyrope_data(VALUE object) {
  static struct RData nothing;
  if (LIKELY(is_data(object))) return &data_of(object)->shown;
  if (rb_type(object) != T_DATA) rb_unexpected_type(object, T_DATA);
  nothing = (struct RData){0};
  return &nothing;
}

API int rb_typeddata_inherited_p(const rb_data_type_t *type, const rb_data_type_t *ancestor) {
  while (type && type != ancestor) type = type->parent;
  return type != NULL;
}

API int rb_typeddata_is_kind_of(VALUE object, const rb_data_type_t *type) {
  return is_data(object) && rb_typeddata_inherited_p(data_of(object)->shown.type, type);
}

API int rb_typeddata_is_instance_of(VALUE object, const rb_data_type_t *type) {
  return is_data(object) && data_of(object)->shown.type == type;
}

static PYROPE_NEVER void refuse(VALUE object, const rb_data_type_t *type) {
  const rb_data_type_t *actual = is_data(object) ? data_of(object)->shown.type : NULL;
  if (!actual) RUBY("refuse_type", object, capi_text(type->wrap_struct_name));
  rb_raise(rb_eTypeError, "wrong argument type %s (expected %s)", actual->wrap_struct_name, type->wrap_struct_name);
}

API void *rb_check_typeddata(VALUE object, const rb_data_type_t *type) {
  if (UNLIKELY(!is_data(object))) refuse(object, type);
  const Data *data = data_of(object);
  if (UNLIKELY(data->shown.type != type) && !rb_typeddata_inherited_p(data->shown.type, type)) refuse(object, type);
  return data->shown.data;
}

API void rb_gc_writebarrier(VALUE holder, VALUE value) { write_barrier((void *)holder, value); }

API void rb_gc_writebarrier_unprotect(VALUE object) {
  if (is_data(object)) data_of(object)->has_barriers = false;
  if (is_array(object)) rb_ary_ptr_use_start(object);
  if (is_heap(object)) write_barrier_all((void *)object);
}

/* On a Hash, it says that the default is a Proc to call. */
#define HASH_PROC_FLAG FL_USER2

API VALUE pyrope_flags(VALUE value) {
  if (!is_heap(value)) return 0;
  VALUE flags = is_frozen(value) ? FL_FREEZE : 0;
  if (is_module(value) && is_singleton_class((Module *)value)) flags |= FL_SINGLETON;
  if (is_hash(value) && (header_of(value)->detail & HASH_HAS_DEFAULT_PROC)) flags |= HASH_PROC_FLAG;
  if (header_of(value)->flags & FLAG_EXTRAS) flags |= FL_EXIVAR;
  return is_data(value) ? flags | data_of(value)->user_flags : flags;
}

API void pyrope_set_flags(VALUE value, VALUE flags) {
  if (!is_heap(value)) return;
  VALUE user_flags = flags & ~(FL_USER0 - 1);
  if (is_data(value)) data_of(value)->user_flags = user_flags;
  else if (is_hash(value) && user_flags == HASH_PROC_FLAG && is_proc(((Hash *)value)->fallback)) header_of(value)->detail |= HASH_HAS_DEFAULT_PROC;
  else if (user_flags & ~pyrope_flags(value)) rb_raise(rb_eArgError, "only a data object can have the user's flags");
  header_of(value)->flags = (header_of(value)->flags & ~FLAG_FROZEN) | (flags & FL_FREEZE ? FLAG_FROZEN : 0);
}

/* A class keeps its allocator's address, which is 0 if that was undefined. */
static VALUE own_allocator(const Module *klass) {
  return klass->extras ? table_get(klass->extras, SYMBOL("@%allocator")) : UNDEFINED;
}

API rb_alloc_func_t rb_get_alloc_func(VALUE value) {
  const Module *klass = capi_as_module(value);
  if (klass->instance_type != TYPE_FOREIGN) return klass->instance_type == TYPE_NONE ? NULL : allocate_plainly;
  VALUE allocator;
  while ((allocator = own_allocator(klass)) == UNDEFINED) klass = (Module *)klass->superclass;
  return (rb_alloc_func_t)unbox_fixnum(allocator);
}

static VALUE refuse_to_allocate(VALUE klass) { rb_raise(rb_eTypeError, "allocator undefined for %" PRIsVALUE, klass); }

static VALUE allocate_in_c(Frame *frame, Module *klass) {
  const Call call = {.frame = frame, .self = (VALUE)klass, .block = NIL};
  VALUE object = capi_enter(&call, rb_get_alloc_func((VALUE)klass) ?: refuse_to_allocate, (VALUE)klass);
  if (UNLIKELY(object != UNWIND && class_of(object) != klass)) return raise_error(frame, "TypeError", "wrong instance allocation");
  return object;
}

static void hand_down(Module *klass) {
  klass->instance_type = TYPE_FOREIGN;
  HEIRS_EACH(klass, link) {
    Module *heir = link->heir;
    if (heir->kind == MODULE_CLASS && own_allocator(heir) == UNDEFINED && (!heir->is_core || heir->instance_type == TYPE_OBJECT)) hand_down(heir);
  }
}

API void rb_define_alloc_func(VALUE value, rb_alloc_func_t allocator) {
  if (!is_class(value)) rb_unexpected_type(value, T_CLASS);
  if (is_singleton_class((Module *)value)) rb_raise(rb_eTypeError, "can't define an allocator for singleton class %" PRIsVALUE, value);
  ivar_set(value, SYMBOL("@%allocator"), box_fixnum((long)allocator));
  hand_down((Module *)value);
  if (((Module *)value)->is_instantiated) caches_invalidate();
  if (((Module *)value)->is_predicted) native_recheck(NIL);
}

API void rb_undef_alloc_func(VALUE klass) { rb_define_alloc_func(klass, NULL); }

void capi_data_boot(void) {
  heap_trace_c_data = trace_data;
  foreign_allocator = allocate_in_c;
  heap_add_weak_table(sweep);
  RUBY_WITH_BLOCK(capi_action(release_all, NIL), "finally");
}

size_t capi_data_size(VALUE object) {
  const struct RData *shown = is_data(object) ? &data_of(object)->shown : NULL;
  return shown && shown->type && shown->type->function.dsize && shown->data ? shown->type->function.dsize(shown->data) : 0;
}
