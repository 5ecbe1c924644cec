/* A Coroutine is a stack that can be left and entered again: the engine of a Fiber, and of a Thread's first one.
 *
 * A switch hands over one value. `undefined` tells Ruby to look closer: either the switch was not allowed, or the
 * Coroutine has been interrupted meanwhile.
 */
#include "collection/hash.h"
#include "object/ivar.h"
#include "platform/stack_pool.h"
#include "platform/stack_switch.h"
#include "system/signal.h"
#include "system/system.h"
#include "vm/call.h"
#include "vm/shortcut.h"
#include "vm/tracing.h"

typedef struct Coroutine {
  Foreign foreign;
  void *pointer; /* these three are saved while it is not running */
  Context saved;
  Frame *frame;
  struct Coroutine *root; /* its thread's first */
  struct Coroutine *resumer, *resuming;
  VALUE body;  /* what `%run` is sent to */
  VALUE fiber; /* nil for a root, until it is asked for */
  /* The method around its block has a $~ and a $_ of its own here. They are swapped in while it runs. */
  Environment *home;
  VALUE other_frame_locals;
  Stack stack;
  CoroutineState state;
  bool is_interrupted;
} Coroutine;

static Coroutine *running;
static VALUE handed;

static Coroutine *as_coroutine(Foreign *foreign) { return (Coroutine *)foreign; }
static VALUE or_nil(Coroutine *coroutine) { return coroutine ? (VALUE)coroutine : NIL; }
static StackKind stack_kind(const Coroutine *self) { return self->root == self ? STACK_THREAD : STACK_FIBER; }

static void mark_coroutine(Foreign *foreign) {
  Coroutine *coroutine = as_coroutine(foreign);
  heap_mark(coroutine->body);
  heap_mark(coroutine->fiber);
  heap_mark(coroutine->other_frame_locals);
  if (coroutine->home) heap_mark((VALUE)coroutine->home);
  heap_mark(or_nil(coroutine->root));
  heap_mark(or_nil(coroutine->resumer));
  heap_mark(or_nil(coroutine->resuming));
  if (coroutine->state != COROUTINE_YIELDED && coroutine->state != COROUTINE_SUSPENDED) return;
  heap_mark_conservatively(&coroutine->saved, &coroutine->saved + 1);
  heap_mark_conservatively(coroutine->pointer, coroutine->saved.stack_top);
}

static void release_stack(Foreign *foreign) {
  Coroutine *coroutine = as_coroutine(foreign);
  if (coroutine->stack.bottom) stack_release(stack_kind(coroutine), coroutine->stack);
  coroutine->stack.bottom = NULL;
}

static const ForeignType coroutine_type = {"coroutine", mark_coroutine, release_stack};

static Coroutine *allocate_coroutine(VALUE body, VALUE fiber, Coroutine *root) {
  Coroutine *coroutine = foreign_new(&coroutine_type, sizeof *coroutine);
  coroutine->body = body;
  coroutine->fiber = fiber;
  coroutine->other_frame_locals = NIL;
  coroutine->root = root ? root : coroutine;
  return coroutine;
}

PRIMITIVE(writes) Foreign *coroutine_running(void) {
  if (UNLIKELY(!running)) {
    running = allocate_coroutine(NIL, NIL, NULL);
    running->state = COROUTINE_RUNNING;
    heap_add_root(&running);
  }
  return &running->foreign;
}

PRIMITIVE(allocates) Foreign *coroutine_for_fiber(VALUE fiber) {
  return &allocate_coroutine(fiber, fiber, as_coroutine(coroutine_running())->root)->foreign;
}

PRIMITIVE(allocates) Foreign *coroutine_for_thread(VALUE task) {
  coroutine_running();
  return &allocate_coroutine(task, NIL, NULL)->foreign;
}

static ALWAYS_INLINE void swap_frame_locals(Coroutine *coroutine) {
  Environment *home = coroutine->home;
  if (!home || LIKELY(home->frame_locals == coroutine->other_frame_locals)) return;
  VALUE outgoing = home->frame_locals;
  store_reference(home, &home->frame_locals, coroutine->other_frame_locals);
  store_reference(coroutine, &coroutine->other_frame_locals, outgoing);
}

static void set_home(Environment *environment) {
  while (environment && environment->callee->outer) environment = environment->callee->outer;
  swap_frame_locals(running);
  running->home = environment;
  running->other_frame_locals = NIL;
  write_barrier_all(running);
  swap_frame_locals(running);
}

/* The running one is left in `state`. */
static ALWAYS_INLINE VALUE enter(Frame *frame, Coroutine *target, CoroutineState state, VALUE value) {
  Coroutine *self = running;
  self->frame = frame;
  self->saved = context;
  self->state = state;
  write_barrier_all(self);
  swap_frame_locals(self);
  swap_frame_locals(target);
  context = target->saved;
  set_stack_limit(context.stack_limit);
  if (UNLIKELY(self->saved.check_limit == UINTPTR_MAX || signals_want_attention())) {
    if (heap_is_exhausted) request_urgent_interrupt();
    else request_interrupt();
  }
  target->state = COROUTINE_RUNNING;
  running = target;
  handed = value;
  stack_switch(&self->pointer, target->pointer);
  return handed;
}

/* What a switch between fibers gives once it is entered again. */
static ALWAYS_INLINE VALUE arrive(Frame *frame, VALUE value) {
  if (UNLIKELY(is_tracing())) value = trace_fiber_switch(frame, value);
  if (LIKELY(!running->is_interrupted) || value == UNWIND) return value;
  running->is_interrupted = false;
  return UNDEFINED;
}

static Coroutine *successor_of(Coroutine *fiber) {
  Coroutine *next = fiber->resumer;
  fiber->resumer = NULL;
  if (next) return next;
  for (next = fiber->root; next->resuming;) next = next->resuming;
  return next;
}

/* A fiber's result, or its unwinding, goes on in its successor. A thread's result is the Coroutine to run next. */
static void run_coroutine(void) {
  Frame root = {0};
  VALUE result = CALL_METHOD(&root, running->body, "%run", handed);
  Coroutine *self = running, *next = (Coroutine *)result;
  if (self->root == self) {
    result = NIL;
  } else {
    next = successor_of(self);
    next->saved.pending = context.pending;
  }
  release_stack(&self->foreign);
  enter(NULL, next, COROUTINE_FINISHED, result);
  __builtin_unreachable();
}

/* Gives it a stack, if it has not started. */
PRIMITIVE(writes) bool coroutine_prepare(Foreign *foreign) {
  Coroutine *coroutine = as_coroutine(foreign);
  if (coroutine->state != COROUTINE_CREATED || coroutine->stack.bottom) return true;
  Stack stack = coroutine->stack = stack_acquire(stack_kind(coroutine));
  if (!stack.bottom) return false;
  coroutine->saved = (Context){
    .stack_limit = (uintptr_t)stack.bottom + STACK_RESERVE,
    .stack_top = stack.top,
    .pending = NIL,
    .error_info = NIL,
    .local_state = NIL,
  };
  coroutine->pointer = stack_prepare(stack.top, run_coroutine);
  return true;
}

/* What a list of arguments is as one result. A Coroutine that has yet to start takes the list itself. */
static ALWAYS_INLINE VALUE result_for(const Coroutine *target, Array *values) {
  if (target->state == COROUTINE_CREATED) return (VALUE)values;
  if (values->length == 0) return NIL;
  VALUE last = array_get(values, values->length - 1);
  if (is_hash(last)) header_of(last)->detail &= ~HASH_RUBY2_KEYWORDS;
  return values->length == 1 ? last : (VALUE)values;
}

static ALWAYS_INLINE VALUE resume(Frame *frame, Coroutine *target, VALUE value) {
  target->resumer = running;
  running->resuming = target;
  write_barrier_all(target);
  value = enter(frame, target, COROUTINE_SUSPENDED, value);
  running->resuming = NULL;
  return arrive(frame, value);
}

static ALWAYS_INLINE VALUE yield(Frame *frame, VALUE value) {
  return arrive(frame, enter(frame, successor_of(running), COROUTINE_YIELDED, value));
}

PRIMITIVE(calls) VALUE coroutine_resume(Frame *frame, VALUE coroutine, Array *values) {
  Coroutine *target = (Coroutine *)coroutine;
  if (UNLIKELY(coroutine == NIL || target->root != running->root)) return UNDEFINED;
  if (target->state != COROUTINE_YIELDED && !(target->state == COROUTINE_CREATED && coroutine_prepare(&target->foreign)))
    return UNDEFINED;
  return resume(frame, target, result_for(target, values));
}

PRIMITIVE(calls) VALUE coroutine_yield(Frame *frame, Array *values) {
  if (UNLIKELY(!running || !running->resumer)) return UNDEFINED;
  return yield(frame, result_for(running->resumer, values));
}

static COLD VALUE act_on_interruption(Frame *frame) {
  return CALL_METHOD(frame, running->fiber, "%act_on_interruption");
}

/* Fiber#resume and Fiber.yield enter here, and run their Ruby only if the call is not the usual one. */
static VALUE resume_entry(Frame *caller, Callable *callee, VALUE self, Arguments count, const VALUE *argv,
                          VALUE block) {
  static SlotCache slot;
  Coroutine *target = (Coroutine *)ivar_get_cached(self, SYMBOL("@%coroutine"), &slot);
  if (UNLIKELY(count > 1 || (VALUE)target == NIL || target->state != COROUTINE_YIELDED || target->root != running->root))
    return vm_enter(caller, callee, self, count, argv, block);
  Frame *frame = METHOD_FRAME(caller, callee);
  VALUE result = resume(frame, target, count ? argv[0] : NIL);
  return UNLIKELY(result == UNDEFINED) ? act_on_interruption(frame) : result;
}

static VALUE yield_entry(Frame *caller, Callable *callee, VALUE self, Arguments count, const VALUE *argv, VALUE block) {
  if (UNLIKELY(count > 1 || !running || !running->resumer)) return vm_enter(caller, callee, self, count, argv, block);
  Frame *frame = METHOD_FRAME(caller, callee);
  VALUE result = yield(frame, count ? argv[0] : NIL);
  return UNLIKELY(result == UNDEFINED) ? act_on_interruption(frame) : result;
}

PRIMITIVE(writes) void coroutine_install_entries(Method *resuming, Method *yielding) {
  method_install_entry(resuming, resume_entry);
  method_install_entry(yielding, yield_entry);
}

/* In these two the target must be prepared, and neither running nor finished. */
PRIMITIVE(calls) VALUE coroutine_transfer(Frame *frame, Foreign *target, Array *values) {
  return arrive(frame, enter(frame, as_coroutine(target), COROUTINE_SUSPENDED, result_for(as_coroutine(target), values)));
}

PRIMITIVE(calls, result = nil) VALUE coroutine_switch_thread(Frame *frame, Foreign *target) {
  return enter(frame, as_coroutine(target), COROUTINE_SUSPENDED, NIL);
}

/* Calls the body of a fiber or a thread. A `jump_throw` to the running Coroutine ends it, with nil. */
PRIMITIVE(calls) VALUE coroutine_call_body(Frame *frame, Proc *body, Array *arguments) {
  VALUE keywords = NIL, last = arguments->length ? array_get(arguments, arguments->length - 1) : NIL;
  if (is_hash(last) && hash_is_ruby2_keywords((Hash *)last)) {
    header_of(last)->detail &= ~HASH_RUBY2_KEYWORDS;
    keywords = last;
    array_truncate(arguments, arguments->length - 1);
  }
  coroutine_running();
  set_home(body->callable.outer);
  VALUE result = proc_call(frame, body, arguments, keywords, NIL);
  set_home(NULL);
  if (result != UNWIND || !has_type(context.pending, TYPE_JUMP)) return result;
  const Jump *jump = (Jump *)context.pending;
  if (jump->header.detail == JUMP_THROW) return jump->target == (VALUE)running ? NIL : UNWIND;
  return CALL_RUNTIME(frame, "jump_left_stack", box_bool(jump->header.detail == JUMP_BREAK), jump->value);
}

PRIMITIVE(writes) void coroutine_interrupt(Foreign *coroutine) { as_coroutine(coroutine)->is_interrupted = true; }

/* For one that has not started, or whose thread is gone. */
PRIMITIVE(writes) void coroutine_discard(Foreign *coroutine) {
  as_coroutine(coroutine)->state = COROUTINE_FINISHED;
  release_stack(coroutine);
}

PRIMITIVE(reads) long coroutine_state(Foreign *coroutine) { return as_coroutine(coroutine)->state; }
PRIMITIVE(reads) Foreign *coroutine_root(Foreign *coroutine) { return &as_coroutine(coroutine)->root->foreign; }
PRIMITIVE(reads) VALUE coroutine_resumer(Foreign *coroutine) { return or_nil(as_coroutine(coroutine)->resumer); }
PRIMITIVE(reads) VALUE coroutine_resuming(Foreign *coroutine) { return or_nil(as_coroutine(coroutine)->resuming); }
PRIMITIVE(reads) VALUE coroutine_fiber(Foreign *coroutine) { return as_coroutine(coroutine)->fiber; }

PRIMITIVE(writes) void coroutine_set_fiber(Foreign *coroutine, VALUE fiber) {
  store_reference(coroutine, &as_coroutine(coroutine)->fiber, fiber);
}

/* As `backtrace_capture`, of any Coroutine. */
PRIMITIVE(calls) Array *coroutine_backtrace(Frame *frame, Foreign *foreign) {
  Coroutine *coroutine = as_coroutine(foreign);
  if (coroutine->state == COROUTINE_CREATED || coroutine->state == COROUTINE_FINISHED) return array_new(0);
  return backtrace_capture(coroutine == running ? frame : coroutine->frame, -1);
}
