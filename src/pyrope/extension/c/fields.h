/* Instance variables, and the members of Structs, through inline caches. */
#pragma once

#include "value.h"

#pragma GCC visibility push(hidden)

#define HAS_SHAPES (RUBY_API_VERSION_CODE >= 30200)
#define SHAPE_BITS (~(VALUE)0 << 32)

#if RUBY_API_VERSION_CODE >= 40000
#define SLOTS ROBJECT_FIELDS
#define SLOTS_FLAG ROBJECT_HEAP
#else
#define SLOTS ROBJECT_IVPTR
#define SLOTS_FLAG ROBJECT_EMBED
#endif

/* Where an instance variable was last found. With `change`, where it is to be added.
 * That of a Struct's member has no name, and two classes: one that keeps its members inside, and one that does not. */
typedef struct Field {
  VALUE layout;
  long index;
  VALUE change; /* to the object's flags */
  ID name;      /* until the literals are loaded, its index among them, or zero */
} Field;

extern Field fields[];
void define_fields(void);

VALUE read_field_slowly(VALUE object, Field *field);
void write_field_slowly(VALUE object, Field *field, VALUE value);
VALUE *find_member(VALUE record, Field *field, long index);

/* Objects with the same layout have each variable at the same index, if they have room for it. */
INLINE VALUE layout_of(VALUE object) {
#if HAS_SHAPES
  return RBASIC(object)->flags & (SHAPE_BITS | RUBY_T_MASK | RUBY_FL_FREEZE | SLOTS_FLAG);
#else
  return RBASIC(object)->klass | (RBASIC(object)->flags & RUBY_FL_FREEZE) / RUBY_FL_FREEZE;
#endif
}

INLINE bool has_field(VALUE object, const Field *field) {
#if HAS_SHAPES
  return layout_of(object) == field->layout;
#else
  return layout_of(object) == field->layout && field->index < ROBJECT_NUMIV(object);
#endif
}

INLINE VALUE field_value(VALUE object, const Field *field) {
  VALUE value = SLOTS(object)[field->index];
  return !HAS_SHAPES && value == Qundef ? Qnil : value;
}

INLINE void fill_field(VALUE object, const Field *field, VALUE value) {
  VALUE *slot = &SLOTS(object)[field->index];
  if (HAS_SHAPES && field->change) RBASIC(object)->flags ^= field->change;
  else if (is_heap(value) && *slot == value) return; /* which spares the write barrier */
  store_reference(object, slot, value);
}

/* These take an object on the heap, and for writing one that is not frozen. */

INLINE VALUE read_field(VALUE object, Field *field) {
  return LIKELY(has_field(object, field)) ? field_value(object, field) : read_field_slowly(object, field);
}

INLINE void write_field(VALUE object, Field *field, VALUE value) {
  if (LIKELY(has_field(object, field))) fill_field(object, field, value);
  else write_field_slowly(object, field, value);
}

INLINE VALUE *words_of(VALUE object) { return (VALUE *)(RBASIC(object) + 1); }

/* NULL for a Struct that keeps its members elsewhere. */
INLINE VALUE *member_place(VALUE record, Field *field, long index) {
  return LIKELY(RBASIC(record)->klass == field->layout) ? &words_of(record)[index] : find_member(record, field, index);
}

INLINE VALUE read_member(VALUE record, Field *field, long index) {
  VALUE *place = member_place(record, field, index);
  return LIKELY(place) ? *place : rb_struct_aref(record, box_fixnum(index));
}

INLINE void write_member(VALUE record, Field *field, long index, VALUE value) {
  VALUE *place = member_place(record, field, index);
  if (LIKELY(place)) store_reference(record, place, value);
  else rb_struct_aset(record, box_fixnum(index), value);
}

/* Its first values are members, and the others instance variables. */
INLINE VALUE object_from(VALUE klass, Field *first, long member_count, bool is_frozen, long count, const VALUE *values) {
  VALUE object = rb_obj_alloc(klass);
#pragma GCC unroll 16
  for (long index = 0; index < count; index++) {
    if (index < member_count) write_member(object, first + index, index, values[index]);
    else write_field(object, first + index, values[index]);
  }
  return is_frozen ? rb_obj_freeze(object) : object;
}

#pragma GCC visibility pop
