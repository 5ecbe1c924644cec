/* Finds where CRuby keeps an instance variable. Its headers give an object's slots but not their order, so the order is
 * observed, and an object that does not look as expected is always left to `rb_ivar_get` and `rb_ivar_set`. */
#include "support.h"

#include <ruby/ractor.h>

#define KNOWN_COUNT 1024
enum { ABSENT = -1, UNKNOWN = -2 };

/* All that has been found out, by layout and name: for reading, and for writing. */
static Field known[2][KNOWN_COUNT];

static Field *known_for(VALUE object, const Field *field, bool is_write) {
  return &known[is_write][((layout_of(object) + field->name) * 0x9e3779b97f4a7c15 >> 32) % KNOWN_COUNT];
}

static bool is_about(const Field *found, VALUE object, const Field *field) {
  return found->layout == layout_of(object) && found->name == field->name;
}

static bool has_slots(VALUE object) {
  return RB_TYPE_P(object, T_OBJECT) && (HAS_SHAPES || !RB_FL_TEST_RAW(RBASIC(object)->klass, RUBY_FL_SINGLETON));
}

static bool is_embedded(VALUE object) { return SLOTS(object) == ROBJECT(object)->as.ary; }

#if HAS_SHAPES
typedef struct Survey {
  const VALUE *slots;
  long count;
} Survey;

static int compare_slot(ID name, VALUE value, st_data_t data) {
  Survey *survey = (Survey *)data;
  (void)name;
  survey->count = survey->slots[survey->count] == value ? survey->count + 1 : -1;
  return survey->count < 0 ? ST_STOP : ST_CONTINUE;
}

/* An object of too many shapes has a hash table in place of slots, whose second word is never a value. */
static long slot_count(VALUE object) {
  Survey survey = {SLOTS(object), 0};
  rb_ivar_foreach(object, compare_slot, (st_data_t)&survey);
  return survey.count >= 2 || is_embedded(object) ? survey.count : -1;
}
#else
static long slot_count(VALUE object) { return ROBJECT_NUMIV(object); }
#endif

/* The slot is the one through which the variable can be changed. Nothing runs before it is changed back. */
static long slot_of(VALUE object, ID name) {
  long count = slot_count(object);
  if (!RTEST(rb_ivar_defined(object, name))) return HAS_SHAPES && count >= 0 ? ABSENT : UNKNOWN;
  VALUE value = rb_ivar_get(object, name), other = value == Qtrue ? Qfalse : Qtrue;
  for (long index = 0; index < count; index++) {
    VALUE *slot = &SLOTS(object)[index];
    if (*slot != value) continue;
    *slot = other;
    bool is_it = rb_ivar_get(object, name) == other;
    *slot = value;
    if (is_it) return index;
  }
  return UNKNOWN;
}

VALUE read_field_slowly(VALUE object, Field *field) {
  if (!has_slots(object)) return rb_ivar_get(object, field->name);
  Field *found = known_for(object, field, false);
  /* Without shapes, a variable that is absent now may be there in the next object of the class. */
  if (!is_about(found, object, field) || (!HAS_SHAPES && found->index < 0)) {
    /* Another Ractor could see `slot_of` change it. */
    if (RB_OBJ_SHAREABLE_P(object)) return rb_ivar_get(object, field->name);
    *found = (Field){layout_of(object), slot_of(object, field->name), 0, field->name};
  }
  if (found->index == ABSENT) return Qnil;
  if (found->index == UNKNOWN || !has_field(object, found)) return rb_ivar_get(object, field->name);
  *field = *found;
  return field_value(object, field);
}

void write_field_slowly(VALUE object, Field *field, VALUE value) {
  Field *found = has_slots(object) ? known_for(object, field, true) : NULL;
  bool is_known = found && is_about(found, object, field);
  if (is_known && found->index >= 0 && has_field(object, found)) {
    *field = *found;
    fill_field(object, field, value);
    return;
  }
  VALUE before = found ? layout_of(object) : 0;
  rb_ivar_set(object, field->name, value);
  if (!found || is_known) return;
  VALUE change = before ^ layout_of(object);
  /* Adding a variable is repeated only where it took no memory. */
  bool is_repeatable = !change || (!(change & ~SHAPE_BITS) && is_embedded(object));
  *found = (Field){before, is_repeatable ? slot_of(object, field->name) : UNKNOWN, change, field->name};
}

/* A new Struct's members are nil. One that keeps them elsewhere has a length and a pointer here. */
VALUE *find_member(VALUE record, Field *field, long index) {
  VALUE klass = RBASIC(record)->klass;
  if (klass == field->change || RB_FL_TEST_RAW(klass, RUBY_FL_SINGLETON)) return NULL;
  VALUE sample = rb_obj_alloc(klass);
  field->change = klass;
  for (long position = 0; position < NUM2LONG(rb_struct_size(sample)); position++) {
    if (!NIL_P(words_of(sample)[position])) return NULL;
  }
  field->layout = klass, field->change = 0;
  return &words_of(record)[index];
}

/* For a member, and without shapes, a layout is a class's address, which must not come to mean another class. */
static void mark_layouts(void *unused) {
  (void)unused;
  for (Field *field = fields; field < fields + counts.fields; field++) {
    if (!HAS_SHAPES || !field->name) rb_gc_mark(field->layout & ~(VALUE)1), rb_gc_mark(field->change);
  }
  if (HAS_SHAPES) return;
  for (long index = 0; index < counts.sites; index++) rb_gc_mark(sites[index].field.layout & ~(VALUE)1);
  for (long index = 0; index < 2 * KNOWN_COUNT; index++) rb_gc_mark(known[index % 2][index / 2].layout & ~(VALUE)1);
}

void define_fields(void) {
  static const rb_data_type_t type = {.wrap_struct_name = "pyrope", .function = {.dmark = mark_layouts}};
  rb_gc_register_mark_object(TypedData_Wrap_Struct(0, &type, known));
}
