/* Where an interrupt is taken.
 *
 * Signals, thread switches and finalizers act only at a safe point. Anywhere else the request stays pending, so a core
 * method that calls no user code is atomic at any size. The safe points are:
 *
 * - a call or a loop header in users' code, and the entry to users' code;
 * - a loop header of a core method that may run without end, such as `Range#each`, unless an atomic one is using it;
 * - a call of a Symbol's Proc that users' code gave to an iterator, as in `lists.each(&:sort)`.
 */
#include "native/native.h"
#include "pyrope.h"
#include "system/signal.h"
#include "tiering/sampler.h"
#include "vm/units.h"

/* What a code's frame allows. Each allows all that the earlier ones do. */
typedef enum Openness {
  ATOMIC,
  ITERATING,   /* the Symbol's Proc that it yields to is a safe point */
  TRANSPARENT, /* so are the loops of an endless method that it calls */
  ENDLESS,     /* so are its own loops */
  USERS,
} Openness;

/* A path's beginning, and a method's name or NULL for all. The first that matches decides. */
static const struct Mark {
  const char *path, *name;
  Openness openness;
} marks[] = {
#define ENDLESS_CODE(path, name) {path, name, ENDLESS},
#include "endless_code.inc" /* from src/pyrope/abi/endless_code.py */
  {"core/enumerable/", NULL, TRANSPARENT},
  {"core/fiber/", "%run", TRANSPARENT},
  {"core/array/", NULL, ITERATING},
  {"core/hash/", NULL, ITERATING},
  {"core/set/", NULL, ITERATING},
};

static bool has_path(const Code *code, const char *beginning) {
  Text path = unit_text(code->unit, 0);
  return memmem(path.bytes, path.length, beginning, strlen(beginning));
}

static bool has_name(const Code *code, const char *wanted) {
  Text name = unit_text(code->unit, code_signature(code).name);
  return (size_t)name.length == strlen(wanted) && memcmp(name.bytes, wanted, name.length) == 0;
}

static Openness look_up_openness(const Code *code) {
  for (const struct Mark *mark = marks; mark < marks + sizeof marks / sizeof *marks; mark++)
    if (has_path(code, mark->path) && (!mark->name || has_name(code, mark->name))) return mark->openness;
  return ATOMIC;
}

/* While a request is pending, the VM asks at every call and loop header of the core. */
static Openness openness_of(Code *code) {
  if (!code_is_core(code)) return USERS;
  static struct { const Code *code; Openness openness; } known[251];
  size_t place = (uintptr_t)code / 16 % 251;
  if (known[place].code != code) known[place].code = code, known[place].openness = look_up_openness(code);
  return known[place].openness;
}

/* Gives each frame's Code in turn, innermost first, and then NULL. */
typedef struct Walk {
  const Frame *frame;
  const NativeSite *site; /* the next of the inlined frames, if there is one */
} Walk;

static Code *next_code(Walk *walk) {
  while (!walk->site) {
    const Frame *frame = walk->frame;
    if (!frame) return NULL;
    walk->frame = frame->caller;
    if (is_native_frame(frame)) walk->site = frame_site(frame);
    else if (frame->caller) return frame->environment->callee->code;
  }
  const NativeSite *site = walk->site;
  walk->site = site_outer(site);
  return referenced_code(site->code);
}

/* Whether the innermost frame is at least as open as `innermost`, and the others up to users' code as `outer`. */
static bool is_open(const Frame *frame, Openness innermost, Openness outer) {
  Walk walk = {frame, NULL};
  Openness wanted = innermost;
  for (Code *code; (code = next_code(&walk)); wanted = outer) {
    Openness openness = openness_of(code);
    if (openness == USERS) return true;
    if (openness < wanted) return false;
  }
  return wanted < ENDLESS;
}

/* An error there would leave its queues half changed. */
static bool is_in_scheduler(const Frame *frame) {
  Walk walk = {frame, NULL};
  for (int depth = 0; depth < 3; depth++) {
    Code *code = next_code(&walk);
    if (code && code_is_core(code) && has_path(code, "core/thread/")) return true;
  }
  return false;
}

bool weak_has_notices(void);

static VALUE attend(Frame *frame, Openness innermost, Openness outer, bool is_entering_users_code) {
  if (stack_pointer() < context.stack_limit) return raise_stack_overflow(frame);
  /* Too close to the limit to run a handler: a caller will. */
  if (stack_pointer() < context.stack_limit + STACK_RESERVE / 8) return NIL;
  set_stack_limit(context.stack_limit);
  if (!has_booted || sampler_is_stepping) return NIL;
  VALUE result = sampler_step_if_due(frame);
  if (result != UNWIND && heap_is_exhausted) {
    if (is_in_scheduler(frame)) request_urgent_interrupt();
    else result = raise_no_memory(frame);
  }
  if (!signals_want_attention() && !weak_has_notices()) return result;
  if (result != UNWIND && (is_entering_users_code || is_open(frame, innermost, outer))) return CALL_RUNTIME(frame, "interrupt");
  request_interrupt();
  return result;
}

VALUE pay_attention(Frame *frame) { return attend(frame, ENDLESS, TRANSPARENT, false); }
VALUE pay_attention_entering(Frame *caller, Code *code) { return attend(caller, USERS, USERS, !code_is_core(code)); }
VALUE pay_attention_yielding(Frame *caller) { return attend(caller, ITERATING, ITERATING, false); }
