/* Starting the API, and the guards. */
#include "boundary.h"

#include "object/symbol_collection.h"

extern const EmbeddedUnit capi_units[];
extern const int capi_unit_count;

Call *pyrope_call;
VALUE capi_module;

__attribute__((noinline)) void capi_unwind(void) { TAKE_ESCAPE(pyrope_call->guard); }

VALUE capi_enter(const Call *call, VALUE (*function)(VALUE), VALUE argument) {
  Call own = *call;
  own.outer_error = context.error_info;
  if (SET_ESCAPE(own.guard)) return capi_abandon(&own);
  capi_begin(&own);
  return capi_end(&own, function(argument));
}

bool capi_attempt(VALUE (*function)(VALUE), VALUE argument, VALUE *result) {
  if (UNLIKELY(ruby_stack_check())) CHECKED(raise_stack_overflow);
  Call *outer = pyrope_call, own = *outer;
  if (SET_ESCAPE(own.guard)) {
    capi_reach_guard(&own);
    pyrope_call = outer;
    return false;
  }
  capi_begin(&own);
  *result = capi_end(&own, function(argument));
  pyrope_call = outer;
  return true;
}

VALUE capi_call_ruby(Symbol *cache, const char *name, VALUE receiver, int count, const VALUE *values, VALUE block) {
  if (UNLIKELY(!*cache)) *cache = symbol_from_c(name);
  return CHECKED(call_method, receiver, *cache, count, values, block);
}

VALUE capi_text(const char *text) { return text ? (VALUE)string_from_c(text, ENCODING_UTF8) : NIL; }
Symbol capi_symbol(const char *name) { return symbol_intern(name, strlen(name), ENCODING_UTF8); }

const char *capi_lasting_text(VALUE text) {
  if (text == NIL) return NULL;
  Symbol symbol = is_symbol(text) ? text : symbol_from_string((String *)text);
  symbol_pin(symbol);
  return string_to_c(symbol_name(symbol));
}

/* As when a part of the core is loaded late, no hook is called and no other thread runs. */
static VALUE run_units(Frame *frame) {
  bool had_booted = has_booted;
  has_booted = false;
  VALUE result = NIL;
  for (int index = 0; index < capi_unit_count && result != UNWIND; index++) {
    Lexical *lexical = lexical_top_level();
    lexical->is_core = true;
    Code *code = unit_code(unit_new(capi_units[index].image, -1), 0);
    result = environment_run(frame, environment_new(code, main_object(), lexical, NIL));
  }
  if (result != UNWIND) result = constant_read(frame, class_table[CLASS_Internal], SYMBOL("CAPI"));
  VALUE variables = result == UNWIND ? UNWIND : CALL_METHOD(frame, result, "variables");
  for (const Variable *each = capi_variables; variables != UNWIND && each->name; each++) {
    *each->address = table_get((Hash *)variables, symbol_from_c(each->name));
    heap_add_root(each->address);
  }
  has_booted = had_booted;
  request_urgent_interrupt();
  return variables == UNWIND ? UNWIND : result;
}

static VALUE start(VALUE unused) {
  capi_module = CHECKED(run_units);
  capi_roots_boot();
  capi_data_boot();
  capi_overflow_boot();
  return unused;
}

VALUE capi_run(Frame *frame, VALUE self, VALUE (*function)(VALUE), VALUE argument) {
  const Call call = {.frame = frame, .self = self, .block = NIL};
  if (UNLIKELY(!capi_module) && capi_enter(&call, start, NIL) == UNWIND) return UNWIND;
  return capi_enter(&call, function, argument);
}

static VALUE initialize(VALUE initializer) {
  ((void (*)(void))initializer)();
  return NIL;
}

VALUE capi_run_initializer(Frame *frame, void (*initializer)(void)) {
  return capi_run(frame, main_object(), initialize, (VALUE)initializer);
}
