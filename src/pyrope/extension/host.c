/* CRuby's half of the crossing to the guest, compiled against the headers of the Ruby that is to load it.
 * The generated file that includes it defines `define_guest_entries`. */
#include <ruby.h>
#include <ruby/encoding.h>
#include <ruby/re.h>

#include "extension/host.h"
#include "numbers.h"
#include "ticker.h"

_Static_assert(RUBY_FIXNUM_FLAG == 1 && sizeof(VALUE) == sizeof(HostValue), "fixnums cross as they are");

HostValue host_no_items;
static VALUE bridge, scratch;
/* For each entry, nil while it must not run; or the constants that it relies on and the bindings to copy. */
static VALUE entry_plans;
static long change_count = 1, connected_at;
/* An exception that waits for the call to be wound up. */
static int pending_jump;

HostKind host_kind(HostValue value) {
  if (NIL_P(value)) return HOST_NIL;
  if (value == Qfalse || value == Qtrue) return value ? HOST_TRUE : HOST_FALSE;
  if (RB_FLOAT_TYPE_P(value)) return HOST_FLOAT;
  if (SYMBOL_P(value)) return HOST_SYMBOL;
  VALUE klass = RBASIC_CLASS(value);
  switch (BUILTIN_TYPE(value)) {
  case T_BIGNUM: return HOST_BIGNUM;
  case T_RATIONAL: return HOST_RATIONAL;
  case T_OBJECT: return HOST_OBJECT;
  case T_STRING: return klass == rb_cString ? HOST_STRING : HOST_OTHER;
  case T_ARRAY: return klass == rb_cArray ? HOST_ARRAY : HOST_OTHER;
  case T_REGEXP: return klass == rb_cRegexp ? HOST_REGEXP : HOST_OTHER;
  case T_STRUCT: return klass == rb_cRange ? HOST_RANGE : HOST_STRUCT;
  case T_HASH: return klass == rb_cHash ? HOST_HASH : HOST_OTHER;
  default: return HOST_OTHER;
  }
}

/* Calling a method could switch threads in the middle of a copy, so a Hash's traits are found without one. */
static VALUE default_proc_flag, probe_key, equal_probe_key, absent_key;

static void prepare_hash_probes(void) {
  VALUE with = rb_eval_string("Hash.new {}"), without = rb_eval_string("Hash.new");
  default_proc_flag = (RBASIC(with)->flags ^ RBASIC(without)->flags) & ~(VALUE)(FL_USER0 - 1);
  rb_gc_register_mark_object(probe_key = rb_obj_freeze(rb_str_new_cstr("probe")));
  rb_gc_register_mark_object(equal_probe_key = rb_str_new_cstr("probe"));
  absent_key = ID2SYM(rb_intern("a key that only Pyrope knows"));
}

bool host_is_plain_hash(HostValue hash) {
  if (RBASIC(hash)->flags & default_proc_flag) return false;
  VALUE empty = rb_hash_clear(rb_hash_dup(hash));
  rb_hash_aset(empty, probe_key, Qtrue);
  return RTEST(rb_hash_lookup(empty, equal_probe_key));
}

static VALUE default_of(VALUE hash) {
  return RBASIC(hash)->flags & default_proc_flag ? Qtrue : rb_hash_aref(hash, absent_key);
}

HostValue host_class(HostValue value) { return RBASIC_CLASS(value); }
bool host_is_kind_of(HostValue value, HostValue module) { return RTEST(rb_obj_is_kind_of(value, module)); }
bool host_is_frozen(HostValue value) { return OBJ_FROZEN(value); }
double host_float(HostValue value) { return RFLOAT_VALUE(value); }
HostList host_list(HostValue array) { return (HostList){RARRAY_CONST_PTR(array), RARRAY_LEN(array)}; }

long host_floats(const HostValue *items, long count, double *numbers) {
  long index = 0;
  for (; index < count && RB_FLONUM_P(items[index]); index++) numbers[index] = flonum_value(items[index]);
  return index;
}

static int encoding_index(int guest_number) {
  return guest_number == 0 ? rb_ascii8bit_encindex() : guest_number == 1 ? rb_utf8_encindex() : rb_usascii_encindex();
}

HostText host_text(HostValue value) {
  VALUE string = SYMBOL_P(value) ? rb_sym2str(value) : RB_TYPE_P(value, T_BIGNUM) ? rb_big2str(value, 16) : value;
  int number = 2;
  while (number >= 0 && encoding_index(number) != ENCODING_GET(string)) number--;
  return (HostText){RSTRING_PTR(string), RSTRING_LEN(string), number};
}

HostValue host_list_new(long capacity) {
  VALUE list = rb_ary_new_capa(capacity);
  rb_ary_push(scratch, list);
  return list;
}

void host_list_push(HostValue list, const HostValue *items, long count) { rb_ary_cat(list, items, count); }

static int collect_pair(VALUE key, VALUE value, VALUE list) {
  rb_ary_cat(list, (VALUE[]){key, value}, 2);
  return ST_CONTINUE;
}

static int collect_variable(ID name, VALUE value, st_data_t list) {
  return rb_is_instance_id(name) ? collect_pair(ID2SYM(name), value, list) : ST_CONTINUE;
}

HostValue host_items(HostValue value) {
  HostKind kind = host_kind(value);
  if (kind == HOST_ARRAY) return value;
  VALUE list = host_list_new(3), first, last;
  int is_exclusive;
  switch (kind) {
  case HOST_HASH:
    rb_ary_push(list, default_of(value));
    rb_hash_foreach(value, collect_pair, list);
    return list;
  case HOST_RANGE:
    rb_range_values(value, &first, &last, &is_exclusive);
    return rb_ary_cat(list, (VALUE[]){first, last, is_exclusive ? Qtrue : Qfalse}, 3);
  case HOST_RATIONAL: return rb_ary_cat(list, (VALUE[]){rb_rational_num(value), rb_rational_den(value)}, 2);
  case HOST_REGEXP: return rb_ary_cat(list, (VALUE[]){RREGEXP_SRC(value), INT2FIX(rb_reg_options(value))}, 2);
  default:
    for (long index = 0; index < RSTRUCT_LEN(value); index++) rb_ary_push(list, RSTRUCT_GET(value, index));
    return list;
  }
}

HostValue host_variables(HostValue value) {
  VALUE list = host_list_new(0);
  rb_ivar_foreach(value, collect_variable, list);
  return list;
}

HostValue host_special(HostKind kind) { return kind == HOST_NIL ? Qnil : kind == HOST_TRUE ? Qtrue : Qfalse; }
HostValue host_from_float(double number) { return DBL2NUM(number); }

HostValue host_from_text(HostKind kind, HostText text) {
  VALUE string = rb_enc_str_new(text.bytes, text.length, rb_enc_from_index(encoding_index(text.encoding)));
  return kind == HOST_SYMBOL ? rb_str_intern(string) : kind == HOST_BIGNUM ? rb_str2inum(string, 16) : string;
}

HostValue host_from_items(HostKind kind, const HostValue *items) {
  return kind == HOST_RANGE ? rb_range_new(items[0], items[1], RTEST(items[2])) : rb_rational_new(items[0], items[1]);
}

HostValue host_allocate(HostKind kind, HostValue klass) {
  return kind == HOST_ARRAY ? rb_ary_new() : kind == HOST_HASH ? rb_hash_new() : rb_obj_alloc(klass);
}

void host_set_text(HostValue string, HostText text) {
  HostText old = host_text(string);
  bool is_alike = old.length == text.length && old.encoding == text.encoding;
  if (is_alike && memcmp(old.bytes, text.bytes, old.length) == 0) return;
  rb_str_replace(string, host_from_text(HOST_STRING, text));
}

/* A Float that is not an immediate value comes back as another object. */
static bool is_unchanged(VALUE old, VALUE new) {
  if (old == new || !RB_FLOAT_TYPE_P(old) || !RB_FLOAT_TYPE_P(new)) return old == new;
  return memcmp(&(double){RFLOAT_VALUE(old)}, &(double){RFLOAT_VALUE(new)}, sizeof(double)) == 0;
}

/* Entries that are still there in order stay, so that the host may be iterating over the Hash. */
static void update_hash(VALUE hash, VALUE items) {
  VALUE old = host_items(hash);
  if (!is_unchanged(RARRAY_AREF(old, 0), RARRAY_AREF(items, 0))) rb_hash_set_ifnone(hash, RARRAY_AREF(items, 0));
  long next = 1;
  for (long index = 1; index < RARRAY_LEN(old); index += 2) {
    VALUE key = RARRAY_AREF(old, index);
    if (next == RARRAY_LEN(items) || !is_unchanged(key, RARRAY_AREF(items, next))) {
      rb_hash_delete(hash, key);
      continue;
    }
    if (!is_unchanged(RARRAY_AREF(old, index + 1), RARRAY_AREF(items, next + 1))) {
      rb_hash_aset(hash, key, RARRAY_AREF(items, next + 1));
    }
    next += 2;
  }
  for (; next < RARRAY_LEN(items); next += 2) {
    rb_hash_aset(hash, RARRAY_AREF(items, next), RARRAY_AREF(items, next + 1));
  }
}

void host_set_items(HostValue value, HostValue items) {
  if (RB_TYPE_P(value, T_HASH)) {
    update_hash(value, items);
    return;
  }
  VALUE old = host_items(value);
  if (RB_TYPE_P(value, T_ARRAY) && RARRAY_LEN(old) != RARRAY_LEN(items)) rb_ary_replace(value, items);
  for (long index = 0; index < RARRAY_LEN(items); index++) {
    VALUE item = RARRAY_AREF(items, index);
    if (is_unchanged(RARRAY_AREF(old, index), item)) continue;
    if (RB_TYPE_P(value, T_ARRAY)) rb_ary_store(value, index, item);
    else RSTRUCT_SET(value, index, item);
  }
}

/* The guest cannot remove a variable. */
void host_set_variables(HostValue value, HostValue variables) {
  for (long index = 0; index < RARRAY_LEN(variables); index += 2) {
    ID name = rb_sym2id(RARRAY_AREF(variables, index));
    VALUE item = RARRAY_AREF(variables, index + 1);
    if (NIL_P(item) || !is_unchanged(rb_attr_get(value, name), item)) rb_ivar_set(value, name, item);
  }
}

void host_freeze(HostValue value) { rb_obj_freeze(value); }

static VALUE call_function(VALUE function) { return ((bool (*)(void))function)() ? Qtrue : Qfalse; }
bool host_protect(bool (*function)(void)) { return rb_protect(call_function, (VALUE)function, &pending_jump) == Qtrue; }

static VALUE check_interrupts(VALUE unused) {
  rb_thread_check_ints();
  return unused;
}

static VALUE constant_or(VALUE holder, VALUE name, VALUE absent) {
  return rb_const_defined_at(holder, rb_sym2id(name)) ? rb_const_get_at(holder, rb_sym2id(name)) : absent;
}

/* No hook reports every change of a constant, so each call looks at those that it relies on. */
static bool is_current(VALUE constants) {
  for (long index = 0; index < RARRAY_LEN(constants) && connected_at == change_count; index++) {
    VALUE binding = RARRAY_AREF(constants, index);
    change_count += constant_or(RARRAY_AREF(binding, 0), RARRAY_AREF(binding, 1), Qundef) != RARRAY_AREF(binding, 2);
  }
  return connected_at == change_count;
}

static VALUE running_constants;

bool host_check_interrupts(void) {
  rb_ary_clear(scratch);
  rb_protect(check_interrupts, Qnil, &pending_jump);
  return !pending_jump && is_current(running_constants);
}

static void release_guest(void) {
  if (RARRAY_LEN(scratch) > 0) rb_ary_clear(scratch);
  guest_is_busy = false;
  if (RB_UNLIKELY(pending_jump)) {
    int jump = pending_jump;
    pending_jump = 0;
    rb_jump_tag(jump);
  }
}

static VALUE plan_of(long index) { return index < RARRAY_LEN(entry_plans) ? RARRAY_AREF(entry_plans, index) : Qnil; }

/* The result is the bridge itself if the method's own body is to run. */
static VALUE call_guest(long index, int count, const VALUE *values) {
  if (guest_is_busy) return bridge;
  VALUE plan = plan_of(index);
  if (RB_UNLIKELY(connected_at != change_count || (!NIL_P(plan) && !is_current(RARRAY_AREF(plan, 0))))) {
    rb_funcall(bridge, rb_intern("connect"), 1, LONG2NUM(change_count));
    plan = plan_of(index);
    if (guest_is_busy || connected_at != change_count) return bridge;
  }
  if (NIL_P(plan)) return bridge;
  __atomic_store_n(&guest_is_busy, true, __ATOMIC_SEQ_CST);
  ticker_take();
  running_constants = RARRAY_AREF(plan, 0);
  VALUE result, bindings = RARRAY_AREF(plan, 1);
  if (!guest_call(index, RARRAY_LEN(bindings) ? bindings : 0, count, values, &result)) result = bridge;
  release_guest();
  if (guest_is_wasteful(index)) rb_funcall(bridge, rb_intern("stop_copying"), 1, LONG2NUM(index));
  return result;
}

/* The bridge's methods that copying.rb uses. */

static VALUE start_guest(VALUE self) {
  VALUE description;
  guest_is_busy = true;
  if (!guest_start(&description)) description = Qnil;
  release_guest();
  return description;
}

static VALUE note_change(VALUE self) { return LONG2NUM(++change_count); }

/* The block gives the entries' plans. */
static VALUE with_guest_connected(VALUE self, VALUE version, VALUE modules, VALUE main_object) {
  if (guest_is_busy) return Qnil;
  guest_is_busy = true;
  entry_plans = rb_ary_new();
  if (!NIL_P(modules)) {
    guest_connect(modules, main_object);
    VALUE plans = rb_protect(rb_yield, Qnil, &pending_jump);
    if (!pending_jump) entry_plans = plans;
  }
  if (!pending_jump) connected_at = NUM2LONG(version);
  release_guest();
  return Qnil;
}

static VALUE adopt(VALUE self, VALUE binding) { return guest_adopt(binding) ? Qtrue : Qfalse; }
static VALUE constant(VALUE self, VALUE holder, VALUE name) { return constant_or(holder, name, bridge); }

static void mark_pinned(void *unused) {
  HostList pinned = guest_pinned();
  for (long index = 0; index < pinned.length; index++) rb_gc_mark(pinned.items[index]);
}

static const rb_data_type_t pin_type = {.wrap_struct_name = "pyrope", .function = {.dmark = mark_pinned}};

static void define_guest_entries(void);

void pyrope_define_guest(VALUE module) {
  VALUE *roots[] = {&host_no_items, &bridge, &scratch, &entry_plans, &running_constants};
  for (size_t index = 0; index < sizeof roots / sizeof *roots; index++) rb_gc_register_address(roots[index]);
  rb_gc_register_mark_object(TypedData_Wrap_Struct(0, &pin_type, &bridge));
  prepare_hash_probes();
  ticker_repeat_while(&guest_is_busy, guest_interrupt);
  host_no_items = rb_ary_new();
  scratch = rb_ary_new();
  entry_plans = rb_ary_new();
  bridge = module;
  rb_define_singleton_method(bridge, "start_guest", start_guest, 0);
  rb_define_singleton_method(bridge, "note_change", note_change, 0);
  rb_define_singleton_method(bridge, "with_guest_connected", with_guest_connected, 3);
  rb_define_singleton_method(bridge, "adopt", adopt, 1);
  rb_define_singleton_method(bridge, "constant", constant, 2);
  define_guest_entries();
}
