/* The usual `raise`, of an exception whose class overrides none of the methods that raising calls. core/exception/raise.rb
 * has the rules, and every other case. */
#include "object/originals.h"
#include "pyrope.h"
#include "vm/shortcut.h"
#include "vm/tracing.h"

/* What is known of a class of exceptions, or of the singleton class of such a class. */
typedef struct Habits {
  uint64_t key;
  bool is_raised_plainly; /* as an instance */
  bool is_made_plainly;   /* as a class: `exception` is `new` */
} Habits;

static bool has_own(VALUE value, Symbol name) {
  const Method *method = method_lookup_for(value, name);
  return method && method->is_core;
}

/* As the core defined it. */
static Module *top_class(Symbol name) {
  VALUE found = displaced_constants() ? table_get(displaced_constants()->constants, name) : UNDEFINED;
  return (Module *)(found == UNDEFINED ? table_get(class_table[CLASS_Object]->constants, name) : found);
}

static COLD void learn_habits(Habits *habits, VALUE value) {
  Module *exception = top_class(SYMBOL("Exception"));
  bool is_plain = has_own(value, SYMBOL("exception")) && lacks_method(value, SYMBOL("to_str"));
  *habits = (Habits){
    dispatch_key(value),
    is_plain && is_kind_of(value, exception) && has_own(value, SYMBOL("backtrace")) && has_own(value, SYMBOL("set_backtrace")),
    is_plain && is_class(value) && method_lookup_for(value, SYMBOL("exception"))->callable.entry == builtin_new,
  };
}

static ALWAYS_INLINE Habits habits_of(VALUE value) {
  static Habits known[128];
  Habits *habits = &known[class_id_of(value) % 128];
  if (UNLIKELY(habits->key != dispatch_key(value))) learn_habits(habits, value);
  return *habits;
}

/* An exception that only has this message. `undefined` if the class has an `initialize` of its own. */
static VALUE make_plainly(Frame *frame, Module *klass, VALUE message) {
  static SlotCache message_slot;
  static const Code *plain;
  if (UNLIKELY(!plain)) plain = method_lookup_original(top_class(SYMBOL("Exception")), SYMBOL("initialize"))->callable.code;
  const Method *initializer = plain_initializer(klass);
  if (!initializer || initializer->callable.code != plain) return UNDEFINED;
  VALUE exception = (VALUE)instance_new(klass);
  ivar_set_cached(frame, exception, SYMBOL("@%message"), message, &message_slot);
  return exception;
}

/* The exception that the arguments stand for, or `undefined`. */
static VALUE exception_from(Frame *frame, const Method *raiser, Arguments arguments, const VALUE *argv) {
  VALUE source = argv[0], message = arguments == 2 ? argv[1] : NIL;
  if (arguments == 1 && is_string(source)) message = source, source = (VALUE)top_class(SYMBOL("RuntimeError"));
  else if (!is_module(source)) return arguments == 1 ? source : UNDEFINED;
  else if (!habits_of(source).is_made_plainly) return UNDEFINED;
  /* The core's messages are frozen literals, but users may append to a message. */
  if (is_string(message) && is_frozen(message) && (is_hidden_name(raiser->name) || frame_runs_core(frame)))
    message = (VALUE)string_copy((String *)message);
  return make_plainly(frame, (Module *)source, message);
}

static bool is_debugging(void) {
  static Global *debug;
  if (UNLIKELY(!debug)) debug = global_named(SYMBOL("$DEBUG"));
  return debug->cell->getter != NIL || is_truthy(debug->cell->value);
}

SHORTCUT(raise_shortcut) {
  static SlotCache trace_slot;
  if ((arguments != 1 && arguments != 2) || !has_booted || is_tracing() || is_debugging()) return RUN_RUBY();
  /* An exception that is being handled may become the cause. */
  if (context.error_info != NIL && context.error_info != argv[0]) return RUN_RUBY();
  VALUE exception = exception_from(caller, (Method *)callee, arguments, argv);
  if (!has_type(exception, TYPE_OBJECT) || !habits_of(exception).is_raised_plainly || is_frozen(exception)) return RUN_RUBY();
  bool is_new = exception != argv[0];
  if (!is_new && ivar_get(exception, SYMBOL("@%backtrace")) != UNDEFINED) return RUN_RUBY();
  if (is_new || ivar_get_cached(exception, SYMBOL("@%trace"), &trace_slot) == NIL)
    ivar_set_cached(caller, exception, SYMBOL("@%trace"), (VALUE)backtrace_mark(METHOD_FRAME(caller, callee)), &trace_slot);
  return unwind_with(exception);
}
