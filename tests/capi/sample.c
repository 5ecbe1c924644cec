/* An extension that uses the API in the ways that are hardest for Pyrope. It also compiles as C++, and for CRuby. */
#include <ruby.h>
#include <ruby/encoding.h>
#include <ruby/util.h>

typedef char FitsEnding[DLEXT_MAXLEN == sizeof DLEXT - 1 ? 1 : -1];

typedef struct {
  VALUE content;
} Cell;

static long freed_count;
static VALUE remembered;

static void mark_cell(void *cell) { rb_gc_mark(((Cell *)cell)->content); }

static void free_cell(void *cell) {
  freed_count++;
  xfree(cell);
}

static const rb_data_type_t cell_type = {"cell", {mark_cell, free_cell}, NULL, NULL, 0};
static const rb_data_type_t safe_cell_type = {
  "safe cell", {mark_cell, free_cell}, &cell_type, NULL,
  RUBY_TYPED_WB_PROTECTED | RUBY_TYPED_FREE_IMMEDIATELY | RUBY_TYPED_FROZEN_SHAREABLE,
};

static VALUE allocate_cell(VALUE klass) {
  Cell *cell;
  return TypedData_Make_Struct(klass, Cell, &cell_type, cell);
}

static VALUE allocate_safe_cell(VALUE klass) {
  Cell *cell;
  return TypedData_Make_Struct(klass, Cell, &safe_cell_type, cell);
}

static Cell *cell_of(VALUE object) { return (Cell *)rb_check_typeddata(object, &cell_type); }
static VALUE cell_get(VALUE self) { return cell_of(self)->content; }
static VALUE cell_set(VALUE self, VALUE content) { return cell_of(self)->content = content; }
static VALUE safe_cell_set(VALUE self, VALUE content) { return RB_OBJ_WRITE(self, &cell_of(self)->content, content); }
static VALUE cell_copy(VALUE self, VALUE other) { return cell_set(self, cell_get(other)); }

static VALUE content_of(VALUE self, VALUE cell) { return cell_get(cell); }
static VALUE freed(VALUE self) { return LONG2NUM(freed_count); }
static VALUE remember(VALUE self, VALUE value) { return remembered = value; }
static VALUE recall(VALUE self) { return remembered; }

/* Keeps the pointer across the block, which may collect. */
static VALUE fill(VALUE self, VALUE array) {
  VALUE *items = RARRAY_PTR(array);
  for (long index = 0; index < RARRAY_LEN(array); index++) items[index] = rb_yield(LONG2NUM(index));
  return array;
}

/* Writes beyond the length, and asks for the pointer again before it sets that. */
static VALUE alphabet(VALUE self, VALUE count) {
  VALUE text = rb_str_buf_new(1);
  for (long index = 0; index < NUM2LONG(count); index += 2) {
    rb_str_modify_expand(text, 2);
    RSTRING_PTR(text)[index] = 'a' + index % 26;
    RSTRING_PTR(text)[index + 1] = 'b' + index % 26;
    rb_str_set_len(text, index + 2);
  }
  return text;
}

/* As pg's encoders do, this keeps its pointer while it asks how much room there is. */
static VALUE initial(VALUE self, VALUE encoding) {
  VALUE text = rb_str_new(NULL, 0);
  char *end = RSTRING_PTR(text);
  ENCODING_SET(text, rb_to_encoding_index(encoding));
  if (rb_str_capacity(text) > 0) *end++ = 'a';
  rb_str_set_len(text, end - RSTRING_PTR(text));
  return text;
}

static VALUE has_room(VALUE self, VALUE text) { return rb_str_capacity(text) > 0 ? Qtrue : Qfalse; }
static VALUE c_length(VALUE self, VALUE text) { return SIZET2NUM(strlen(RSTRING_PTR(text))); }

static VALUE yield_nil(VALUE unused) { return rb_yield(Qnil); }
static VALUE note(VALUE log) { return rb_ary_push(log, rb_errinfo()); }
static VALUE describe(VALUE prefix, VALUE error) { return rb_sprintf("%" PRIsVALUE " %+" PRIsVALUE, prefix, error); }
static VALUE ensuring(VALUE self, VALUE log) { return rb_ensure(yield_nil, Qnil, note, log); }
static VALUE rescuing(VALUE self) { return rb_rescue(yield_nil, Qnil, describe, ID2SYM(rb_intern("rescued"))); }

static VALUE protecting(VALUE self, VALUE between) {
  int state;
  VALUE result = rb_protect(yield_nil, Qnil, &state);
  rb_funcall(between, rb_intern("call"), 1, INT2FIX(state));
  if (state) rb_jump_tag(state);
  return result;
}

static VALUE yield_positive(VALUE self) {
  VALUE number = rb_yield(Qnil);
  if (NUM2INT(number) <= 0) rb_raise(rb_eArgError, "%-4d|%5.2f|%.2s|%" PRIsVALUE, NUM2INT(number), 1.5, "abc", self);
  return rb_funcall(number, '+', 1, INT2FIX(1));
}

static VALUE stop_at(RB_BLOCK_CALL_FUNC_ARGLIST(item, wanted)) {
  if (RTEST(rb_funcall(wanted, rb_intern("==="), 1, item))) rb_iter_break_value(item);
  return rb_yield(item);
}

static VALUE find(VALUE self, VALUE source, VALUE wanted) {
  VALUE arguments[] = {source, wanted};
  RETURN_ENUMERATOR(self, 2, arguments);
  return rb_block_call(source, rb_intern("each"), 0, NULL, stop_at, wanted);
}

static VALUE scan(int count, VALUE *values, VALUE self) {
  VALUE first, second, rest, last, keywords, block, found[2];
  const ID names[] = {rb_intern("size"), rb_intern("colour")};
  rb_scan_args(count, values, "11*1:&", &first, &second, &rest, &last, &keywords, &block);
  StringValue(values[0]);
  rb_get_kwargs(keywords, names, 1, 1, found);
  return rb_ary_new_from_args(7, first, second, rest, last, found[0], found[1] == Qundef ? Qnil : found[1], NIL_P(block) ? Qfalse : Qtrue);
}

static int drop_odd(st_data_t key, st_data_t value, st_data_t kept) {
  if (key % 2) return ST_DELETE;
  rb_ary_push(kept, ULONG2NUM(value));
  return ST_CONTINUE;
}

static VALUE even_squares(VALUE self, VALUE count) {
  st_table *table = st_init_numtable();
  for (st_data_t key = NUM2ULONG(count); key > 0; key--) st_insert(table, key, key * key);
  VALUE kept = rb_ary_new();
  st_foreach(table, drop_odd, kept);
  rb_ary_push(kept, ULONG2NUM(table->num_entries));
  st_free_table(table);
  return kept;
}

static VALUE type_of(VALUE self, VALUE value) { return INT2FIX(TYPE(value)); }
static VALUE hide(VALUE self, VALUE object, VALUE value) { return rb_iv_set(object, "secret", value); }
static VALUE reveal(VALUE self, VALUE object) { return rb_iv_get(object, "secret"); }
static VALUE recurse(VALUE self) { return rb_funcall(self, rb_intern("recurse"), 0); }

static VALUE depth(VALUE self, VALUE nested) {
  volatile long below = RB_TYPE_P(nested, T_ARRAY) ? FIX2LONG(depth(self, rb_ary_entry(nested, 0))) : -1;
  return LONG2FIX(below + 1);
}

static VALUE to_words(VALUE self, VALUE number) {
  unsigned char bytes[9];
  int flags = INTEGER_PACK_BIG_ENDIAN | INTEGER_PACK_2COMP, sign = rb_integer_pack(number, bytes, 3, 3, 0, flags);
  return rb_assoc_new(INT2FIX(sign), rb_integer_unpack(bytes, 3, 3, 0, flags));
}

#define FUNCTION(name, arity) rb_define_module_function(sample, #name, name, arity)

#ifdef __cplusplus
extern "C"
#endif
void Init_sample(void) {
  VALUE sample = rb_define_module("Sample");
  VALUE cell = rb_define_class_under(sample, "Cell", rb_cObject), safe_cell = rb_define_class_under(sample, "SafeCell", cell);
  rb_define_alloc_func(cell, allocate_cell);
  rb_define_alloc_func(safe_cell, allocate_safe_cell);
  rb_define_method(cell, "content", cell_get, 0);
  rb_define_method(cell, "content=", cell_set, 1);
  rb_define_method(cell, "initialize_copy", cell_copy, 1);
  rb_define_method(safe_cell, "content=", safe_cell_set, 1);
  rb_gc_register_address(&remembered);
  FUNCTION(content_of, 1), FUNCTION(freed, 0), FUNCTION(remember, 1), FUNCTION(recall, 0), FUNCTION(fill, 1);
  FUNCTION(alphabet, 1), FUNCTION(c_length, 1), FUNCTION(ensuring, 1), FUNCTION(rescuing, 0), FUNCTION(protecting, 1);
  FUNCTION(yield_positive, 0), FUNCTION(find, 2), FUNCTION(scan, -1), FUNCTION(even_squares, 1), FUNCTION(type_of, 1);
  FUNCTION(hide, 2), FUNCTION(reveal, 1), FUNCTION(recurse, 0), FUNCTION(to_words, 1), FUNCTION(has_room, 1);
  FUNCTION(initial, 1);
  FUNCTION(depth, 1);
}
