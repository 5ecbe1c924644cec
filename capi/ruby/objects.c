/* Types, classes, Symbols and instance variables. */
#include "boundary.h"
#include "object/symbol_collection.h"

/* The core makes all of these as plain objects, so its nearest class tells what CRuby would say. */
static enum ruby_value_type type_of_core_instances(Module *klass) {
  static Hash *known;
  if (!known) rb_gc_register_mark_object((VALUE)(known = table_new()));
  VALUE type = table_get(known, (VALUE)klass);
  if (UNLIKELY(type == UNDEFINED)) {
    if (capi_is_collecting) return T_OBJECT;
    table_set(known, (VALUE)klass, type = RUBY("type_of_instances", (VALUE)klass));
  }
  return unbox_fixnum(type);
}

API enum ruby_value_type pyrope_object_type(VALUE object) {
  switch (header_of(object)->type) {
  case TYPE_OBJECT: {
    if (header_of(object)->flags & FLAG_C_ACCESS) return T_DATA;
    Module *klass = dispatch_class(object);
    while (!klass->is_core || klass->kind == MODULE_SINGLETON) klass = (Module *)klass->superclass;
    return klass->id == CLASS_Object ? T_OBJECT : type_of_core_instances(klass);
  }
  case TYPE_STRING: return T_STRING;
  case TYPE_ARRAY: return T_ARRAY;
  case TYPE_HASH: return T_HASH;
  case TYPE_BIGNUM: return T_BIGNUM;
  case TYPE_FLOAT: return T_FLOAT;
  case TYPE_MODULE: return is_class(object) ? T_CLASS : T_MODULE;
  case TYPE_PROC: return T_DATA;
  default: return T_IMEMO;
  }
}

/* T_DATA here means untyped data. */
API void rb_check_type(VALUE value, int type) {
  bool is_untyped = type != T_DATA || (has_type(value, TYPE_OBJECT) && (header_of(value)->flags & FLAG_C_ACCESS) && !RTYPEDDATA_P(value));
  if (TYPE(value) != type || !is_untyped) rb_unexpected_type(value, type);
}

API VALUE rb_class_of(VALUE value) { return (VALUE)dispatch_class(value); }
API VALUE rb_obj_class(VALUE value) { return (VALUE)class_of(value); }
API VALUE pyrope_basic_class(VALUE value) { return class_id_of(value) == CLASS_Hidden ? 0 : rb_class_of(value); }

API VALUE rb_class_real(VALUE klass) {
  while (klass && is_singleton_class((Module *)klass)) klass = ((Module *)klass)->superclass;
  return klass;
}

static VALUE singleton_or_unwind(Frame *frame, VALUE value) { return or_unwind(singleton_class(frame, value)); }
API VALUE rb_singleton_class(VALUE value) { return CHECKED(singleton_or_unwind, value); }

static Module *class_or_module(VALUE value) {
  if (UNLIKELY(!is_module(value))) rb_raise(rb_eTypeError, "class or module required");
  return (Module *)value;
}

API VALUE rb_obj_is_kind_of(VALUE value, VALUE module) { return box_bool(is_kind_of(value, class_or_module(module))); }
API VALUE rb_obj_is_instance_of(VALUE value, VALUE klass) { return box_bool(class_of(value) == class_or_module(klass)); }

API const char *rb_class2name(VALUE klass) {
  const Module *real = (Module *)rb_class_real(klass);
  return real->has_permanent_name ? string_to_c((String *)real->name) : capi_lasting_text(rb_class_path((VALUE)real));
}

API const char *rb_obj_classname(VALUE value) { return rb_class2name(rb_obj_class(value)); }

VALUE constant_try_get(Module *module, Symbol name, bool through_object);

API VALUE rb_const_get(VALUE module, ID id) {
  VALUE value = constant_try_get(capi_as_module(module), ID2SYM(id), true);
  return value != UNDEFINED ? value : RUBY("load_constant", module, ID2SYM(id));
}

API VALUE rb_obj_frozen_p(VALUE value) { return box_bool(is_frozen(value)); }
API VALUE rb_obj_freeze(VALUE value) { return object_freeze(value); }
API void rb_obj_freeze_inline(VALUE value) { object_freeze(value); }
API void rb_check_frozen(VALUE value) { CHECKED(check_frozen, value); }

/* Nothing is lost if ObjectSpace can see such an object. */
API VALUE rb_obj_hide(VALUE value) { return value; }

API VALUE rb_obj_reveal(VALUE value, VALUE klass) {
  Module *wanted = capi_as_module(klass);
  if (!is_heap(value) || class_of(value) == wanted) return value;
  if (header_of(value)->type == TYPE_OBJECT) rb_raise(rb_eNotImpError, "an object's class cannot be changed");
  if (!wanted->is_instantiated) rb_obj_alloc(klass);
  header_of(value)->class_id = wanted->id;
  write_barrier_all((void *)value);
  return value;
}

API VALUE rb_equal(VALUE value, VALUE other) { return box_bool(value == other || RTEST(SEND(value, "==", other))); }
API int rb_eql(VALUE value, VALUE other) { return value == other || RTEST(SEND(value, "eql?", other)); }
API VALUE rb_obj_as_string(VALUE value) { return is_string(value) ? value : RUBY("to_text", value); }

static inline bool is_operator(int character) { return rb_ispunct(character) && character != '_' && character != '$'; }

static inline ID id_of(Symbol symbol) {
  const SymbolEntry *entry = symbol_entry(symbol);
  return UNLIKELY(entry->length == 1 && is_operator(entry->bytes[0])) ? (ID)entry->bytes[0] : symbol;
}

API VALUE rb_id2sym(ID id) { return is_symbol(id) ? id : id && id < 128 ? symbol_intern(&(char){id}, 1, ENCODING_US_ASCII) : Qfalse; }

API ID rb_sym2id(VALUE symbol) {
  if (UNLIKELY(!is_symbol(symbol))) RUBY("refuse_type", symbol, capi_text("symbol"));
  symbol_pin(symbol); /* an ID may be kept anywhere */
  return id_of(symbol);
}

API ID rb_intern2(const char *name, long length) { return id_of(symbol_intern(name, length, ENCODING_UTF8)); }
API ID rb_intern(const char *name) { return rb_intern2(name, strlen(name)); }
API ID rb_intern_str(VALUE name) { return rb_sym2id(rb_str_intern(name)); }

API VALUE rb_str_intern(VALUE name) {
  return LIKELY(string_is_valid(capi_string(name))) ? symbol_from_string((String *)name) : SEND(name, "to_sym");
}

API VALUE rb_to_symbol(VALUE name) { return is_symbol(name) ? name : is_string(name) ? rb_str_intern(name) : RUBY("to_symbol", name); }
API ID rb_to_id(VALUE name) { return rb_sym2id(rb_to_symbol(name)); }

API VALUE rb_sym2str(VALUE symbol) {
  if (UNLIKELY(!is_symbol(symbol))) RUBY("refuse_type", symbol, capi_text("symbol"));
  return (VALUE)symbol_name(symbol);
}

API VALUE rb_id2str(ID id) { return ID2SYM(id) ? rb_sym2str(ID2SYM(id)) : Qfalse; }
API const char *rb_id2name(ID id) { return ID2SYM(id) ? string_to_c(symbol_name(ID2SYM(id))) : NULL; }

API VALUE rb_check_symbol(volatile VALUE *name) {
  if (is_symbol(*name)) return *name;
  if (!is_string(*name)) *name = rb_sym2str(rb_to_symbol(*name));
  const String *text = (String *)*name;
  return string_is_valid((String *)text) ? symbol_find(text->bytes, text->length, string_encoding((String *)text)) : rb_str_intern(*name);
}

API ID rb_check_id(volatile VALUE *name) {
  VALUE symbol = rb_check_symbol(name);
  return symbol == NIL ? 0 : rb_sym2id(symbol);
}

/* An extension may give a variable a name with no `@`, to hide it. The core's hidden names start with `@%`. */
static COLD Symbol hidden_name(Symbol name) {
  static Hash *names;
  if (!names) rb_gc_register_mark_object((VALUE)(names = table_new()));
  if (table_get(names, name) == UNDEFINED) table_set(names, name, RUBY("hidden_variable", name));
  return table_get(names, name);
}

static inline Symbol variable_name(ID id) {
  Symbol name = ID2SYM(id);
  return LIKELY(symbol_entry(name)->length > 0 && symbol_entry(name)->bytes[0] == '@') ? name : hidden_name(name);
}

API VALUE rb_ivar_get(VALUE object, ID id) {
  VALUE value = ivar_get(object, variable_name(id));
  return LIKELY(value != UNDEFINED) ? value : id == SYMBOL("bt") ? RUBY("unmade_backtrace", object) : NIL;
}

API VALUE rb_ivar_set(VALUE object, ID id, VALUE value) {
  rb_check_frozen_inline(object);
  ivar_set(object, variable_name(id), value);
  return value;
}

API VALUE rb_attr_get(VALUE object, ID id) { return rb_ivar_get(object, id); }
API VALUE rb_ivar_defined(VALUE object, ID id) { return box_bool(ivar_get(object, variable_name(id)) != UNDEFINED); }
API VALUE rb_iv_get(VALUE object, const char *name) { return rb_ivar_get(object, rb_intern(name)); }
API VALUE rb_iv_set(VALUE object, const char *name, VALUE value) { return rb_ivar_set(object, rb_intern(name), value); }
API st_index_t rb_ivar_count(VALUE object) { return RARRAY_LEN(RUBY("variable_names", object)); }

API void rb_ivar_foreach(VALUE object, int (*visit)(ID name, VALUE value, st_data_t data), st_data_t data) {
  VALUE names = RUBY("variable_names", object);
  for (long index = 0; index < RARRAY_LEN(names); index++) {
    ID id = rb_sym2id(RARRAY_AREF(names, index));
    if (visit(id, rb_ivar_get(object, id), data) == ST_STOP) return;
  }
}

/* The block gets a new value and the name that was used, or nothing for a read. */
typedef struct Hooks {
  ID name;
  VALUE *variable;
  rb_gvar_getter_t *getter;
  rb_gvar_setter_t *setter;
} Hooks;

static VALUE run_hook(const Closure *closure, int count, const VALUE *values, VALUE block) {
  (void)block;
  const Hooks *hooks = closure->function;
  if (count == 0) return hooks->getter ? hooks->getter(hooks->name, hooks->variable) : hooks->variable ? *hooks->variable : NIL;
  if (hooks->setter) hooks->setter(values[0], rb_sym2id(values[1]), hooks->variable);
  else if (hooks->variable) *hooks->variable = values[0];
  return values[0];
}

API void rb_define_hooked_variable(const char *name, VALUE *variable, rb_gvar_getter_t *getter, rb_gvar_setter_t *setter) {
  Symbol symbol = RUBY("global_name", capi_text(name));
  Hooks *hooks = ALLOC(Hooks);
  *hooks = (Hooks){rb_sym2id(symbol), variable, getter, setter};
  if (variable) rb_gc_register_address(variable);
  VALUE hook = capi_closure(run_hook, hooks, 0);
  global_store(symbol, NIL);
  global_hook(symbol, hook, hook);
}

API PYROPE_NEVER void rb_gvar_readonly_setter(VALUE value, ID name, VALUE *variable) {
  (void)value, (void)variable;
  rb_name_error(name, "%" PRIsVALUE " is a read-only variable", rb_id2str(name));
}

API VALUE rb_gvar_var_getter(ID name, VALUE *variable) { return (void)name, variable ? *variable : Qnil; }
API void rb_gvar_var_setter(VALUE value, ID name, VALUE *variable) { (void)name, *variable = value; }

API void rb_define_variable(const char *name, VALUE *variable) { rb_define_hooked_variable(name, variable, NULL, NULL); }

API void rb_define_readonly_variable(const char *name, const VALUE *variable) {
  rb_define_hooked_variable(name, (VALUE *)variable, NULL, rb_gvar_readonly_setter);
}

static VALUE get_false(ID name, VALUE *variable) { return (void)name, (void)variable, Qfalse; }

API void rb_define_virtual_variable(const char *name, rb_gvar_getter_t *getter, rb_gvar_setter_t *setter) {
  rb_define_hooked_variable(name, NULL, getter ?: get_false, setter ?: rb_gvar_readonly_setter);
}

API VALUE rb_gv_get(const char *name) { return CHECKED(global_get, global_named(RUBY("global_name", capi_text(name)))); }

API VALUE rb_gv_set(const char *name, VALUE value) {
  CHECKED(global_set, global_named(RUBY("global_name", capi_text(name))), value);
  return value;
}

API VALUE *rb_ruby_verbose_ptr(void) { return &global_named(SYMBOL("$VERBOSE"))->cell->value; }
API VALUE *rb_ruby_debug_ptr(void) { return &global_named(SYMBOL("$DEBUG"))->cell->value; }

static VALUE convert(VALUE value, int type, const char *type_name, const char *method, bool is_optional) {
  if (TYPE(value) == type && !(is_optional && type == T_DATA)) return value;
  VALUE result = RUBY("try_call", value, capi_symbol(method));
  if (is_optional && (result == Qundef || result == Qnil)) return Qnil;
  return TYPE(result) == type ? result : RUBY("refuse_conversion", value, capi_text(type_name), capi_symbol(method), result);
}

API VALUE rb_convert_type(VALUE value, int type, const char *type_name, const char *method) {
  return convert(value, type, type_name, method, false);
}

API VALUE rb_check_convert_type(VALUE value, int type, const char *type_name, const char *method) {
  return convert(value, type, type_name, method, true);
}
