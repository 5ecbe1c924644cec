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
  VALUE found = displaced_constant(class_table[CLASS_Object], name);
  return (Module *)(found == UNDEFINED ? table_get(class_table[CLASS_Object]->constants, name) : found);
}

static COLD void learn_habits(Habits *habits, VALUE value) {
  Module *exception = top_class(SYMBOL("Exception"));
  bool is_plain = has_own(value, SYMBOL("exception")) && lacks_method(value, SYMBOL("to_str"));
  *habits = (Habits){
    dispatch_key(value),
    is_plain && is_kind_of(value, exception) && has_own(value, SYMBOL("backtrace")) && has_own(value, SYMBOL("set_backtrace")),
    is_plain && is_class(value) && module_inherits((Module *)value, exception) && method_lookup_for(value, SYMBOL("exception"))->callable.entry == builtin_new,
  };
}

static ALWAYS_INLINE Habits habits_of(VALUE value) {
  static Habits known[128];
  Habits *habits = &known[class_id_of(value) % 128];
  if (UNLIKELY(habits->key != dispatch_key(value))) learn_habits(habits, value);
  return *habits;
}

/* `undefined` if `new` has more to do than to call `initialize`. */
static VALUE make_exception(Frame *frame, Module *klass, Arguments count, VALUE message) {
  static SlotCache message_slot;
  static const Code *plain;
  if (UNLIKELY(!plain)) plain = method_lookup_original(top_class(SYMBOL("Exception")), SYMBOL("initialize"))->callable.code;
  Method *initializer = plain_initializer(klass);
  if (!initializer) return UNDEFINED;
  VALUE exception = (VALUE)instance_new(klass);
  if (initializer->callable.code == plain) ivar_set_cached(frame, exception, SYMBOL("@%message"), message, &message_slot);
  else if (call_entry(frame, initializer, exception, count, &message, NIL) == UNWIND) return UNWIND;
  return exception;
}

/* The exception that the arguments stand for, or `undefined` or UNWIND. */
static VALUE exception_from(Frame *frame, const Method *raiser, Arguments arguments, const VALUE *argv) {
  VALUE source = argv[0], message = arguments == 2 ? argv[1] : NIL;
  if (arguments == 1 && is_string(source)) message = source, source = (VALUE)top_class(SYMBOL("RuntimeError"));
  if (!is_module(source)) return arguments == 1 && has_type(source, TYPE_OBJECT) && habits_of(source).is_raised_plainly ? source : UNDEFINED;
  if (!habits_of(source).is_made_plainly) return UNDEFINED;
  /* The core's messages are frozen literals, but users may append to a message. */
  if (is_string(message) && is_frozen(message) && (is_hidden_name(raiser->name) || frame_runs_core(frame->caller)))
    message = (VALUE)string_copy((String *)message);
  return make_exception(frame, (Module *)source, arguments == 2 || is_string(argv[0]), message);
}

static bool is_debugging(void) {
  static Global *debug;
  if (UNLIKELY(!debug)) debug = global_named(SYMBOL("$DEBUG"));
  return debug->cell->getter != NIL || is_truthy(debug->cell->value);
}

/* Whether there is nothing to do but to note the frames. An exception that is being handled may become the cause. */
static bool is_thrown_plainly(VALUE exception) {
  return (context.error_info == NIL || context.error_info == exception) && habits_of(exception).is_raised_plainly && !is_frozen(exception) &&
         ivar_get(exception, SYMBOL("@%backtrace")) == UNDEFINED && !is_debugging();
}

SHORTCUT(raise_shortcut) {
  static SlotCache trace_slot;
  if ((arguments != 1 && arguments != 2) || !has_booted || is_tracing()) return RUN_RUBY();
  Frame *frame = METHOD_FRAME(caller, callee);
  VALUE exception = exception_from(frame, (Method *)callee, arguments, argv);
  if (exception == UNDEFINED) return RUN_RUBY();
  if (exception == UNWIND) return UNWIND;
  if (!is_thrown_plainly(exception)) return CALL_RUNTIME(frame, "raise_made", exception);
  if (ivar_get_cached(exception, SYMBOL("@%trace"), &trace_slot) == NIL)
    ivar_set_cached(frame, exception, SYMBOL("@%trace"), (VALUE)backtrace_mark(frame), &trace_slot);
  return unwind_with(exception);
}
