/* Calling methods and blocks, from the VM, from native code and from C. */
#pragma once

#include "object/module.h"
#include "object/symbol.h"
#include "vm/context.h"

/* How the VM gets to a site's method. The bits above these hold the Linked of a body, or the slot of an attribute. */
typedef enum Route {
  ROUTE_SIMPLE_BODY, /* bytecode that `takes_simply` the arguments */
  ROUTE_BODY,        /* bytecode that `takes_plainly` the arguments */
  ROUTE_ENTRY,
  ROUTE_READER,
  ROUTE_WRITER,
  ROUTE_NEW,
  ROUTE_PROC_CALL,
} Route;

#define ROUTE_BITS 3

/* A site holds what it found for its last receiver. For its other classes it turns to a table that all sites share. */
typedef struct CallSite {
  CallCache cache;
  uintptr_t route; /* for a `super`, the `super_origin` that the cache is for */
  Symbol name;
  uint16_t flags; /* CALL_ constants */
  uint16_t keyword_count;
  const Symbol *keywords;
} CallSite;

/* Beside the CALL_ constants of the image: the arguments must be rearranged before the call. */
#define CALL_COMPLEX 0x100
/* It gives a block, and has yet to see whether its first callee ignores that. */
#define CALL_BLOCK_UNCHECKED 0x200

static inline VALUE call_entry(Frame *frame, Method *method, VALUE self, Arguments arguments, const VALUE *argv, VALUE block) {
  return method->callable.entry(frame, &method->callable, self, arguments, argv, block);
}

/* `self` is the caller's, for protected methods. Only its class is looked at. */
VALUE call_site_slowly(Frame *frame, CallSite *site, VALUE receiver, Arguments count, const VALUE *argv, VALUE block, VALUE self);

static ALWAYS_INLINE VALUE call_site(Frame *frame, CallSite *site, VALUE receiver, Arguments count, const VALUE *argv, VALUE block, VALUE self) {
  if (LIKELY(site->cache.key == dispatch_key(receiver))) return call_entry(frame, site->cache.method, receiver, count, argv, block);
  return call_site_slowly(frame, site, receiver, count, argv, block, self);
}

/* The Method that the site's name has for the receiver, whatever its visibility; or NULL. */
Method *call_site_lookup(const CallSite *site, VALUE receiver);

static inline bool is_reachable(const CallSite *site, const Method *method) {
  return method && (method->visibility == VISIBILITY_PUBLIC || (site->flags & CALL_FUNCTIONAL));
}

/* Fills the cache, for a receiver that missed it. False if the call has to go through `call_site_indirectly`. */
bool call_site_refill(CallSite *site, VALUE receiver, Arguments count);

/* Fills the cache for a name that is refined, at a site which sees no refinements. */
void call_site_fill(CallSite *site, VALUE receiver, Arguments count);

/* For a call that is rearranged, refined, protected or refused. It must come right after `call_site_refill`. */
VALUE call_site_indirectly(Frame *frame, CallSite *site, VALUE receiver, Arguments count, const VALUE *argv, VALUE block, VALUE self);

/* Where a `super` with plain arguments goes, or NULL if it has to go through `call_super`. */
Method *super_method(Environment *environment, CallSite *site);

VALUE call_super(Frame *frame, Environment *environment, CallSite *site, Arguments count, const VALUE *argv, VALUE block);

static inline VALUE call_proc(Frame *frame, Proc *proc, Arguments arguments, const VALUE *argv, VALUE block) {
  return proc->callable.entry(frame, &proc->callable, proc->self, arguments, argv, block);
}

VALUE yield_site_slowly(Frame *frame, const CallSite *site, VALUE block, Arguments count, const VALUE *argv);

static ALWAYS_INLINE VALUE yield_site(Frame *frame, const CallSite *site, VALUE block, Arguments count, const VALUE *argv) {
  if (LIKELY(block != NIL && !(site->flags & CALL_COMPLEX))) return call_proc(frame, (Proc *)block, count, argv, NIL);
  return yield_site_slowly(frame, site, block, count, argv);
}

/* Whether the value has no such method, and none of the hooks by which it could claim to. */
PRIMITIVE(reads) bool lacks_method(VALUE value, Symbol name);

/* What `respond_to?` answers, or nil if that depends on a user's `respond_to_missing?`. */
PRIMITIVE(reads) VALUE method_availability(VALUE value, Symbol name, bool includes_private);

/* Calls a method whatever its visibility, or else `method_missing`. */
VALUE call_method(Frame *frame, VALUE receiver, Symbol name, Arguments arguments, const VALUE *argv, VALUE block);

/* CALL_METHOD(frame, receiver, "name", arguments...) and CALL_RUNTIME(frame, "name", arguments...). */
#define CALL_METHOD(frame, receiver, name, ...) \
  ({ \
    const VALUE values_[] = {__VA_ARGS__}; \
    call_method(frame, receiver, SYMBOL(name), sizeof values_ / sizeof(VALUE), values_, NIL); \
  })
#define CALL_RUNTIME(frame, name, ...) CALL_METHOD(frame, runtime_module(), name, __VA_ARGS__)

/* The Entries of the built-in methods, and of `&:name`. */
VALUE builtin_new(Frame *frame, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block);
VALUE builtin_send(Frame *frame, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block);
VALUE builtin_public_send(Frame *frame, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block);
VALUE builtin_call(Frame *frame, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block);

/* Calls a public method, or else `method_missing`. */
VALUE call_public_method(Frame *frame, VALUE receiver, Symbol name, Arguments arguments, const VALUE *argv, VALUE block);

/* `maximum` is -1 if there is none. */
VALUE raise_argument_count(Frame *frame, long given, long minimum, long maximum) COLD;

/* Whether binding this many arguments is only copying them. */
static ALWAYS_INLINE bool takes_plainly(const Callable *callee, Arguments count) {
  return count < PLAIN_COUNT_LIMIT && callee->code->plain_counts[callee->header.detail & CALLABLE_STRICT] >> count & 1;
}

/* Whether the frame is also of the usual size, and its few other locals start as nil. */
static ALWAYS_INLINE bool takes_simply(const Callable *callee, Arguments count) {
  return count < SIMPLE_COUNT_LIMIT && callee->code->simple_counts[callee->header.detail & CALLABLE_STRICT] >> count & 1;
}

/* The `initialize` to run on a new plain object, or NULL if `new` has more to do or to check. */
static ALWAYS_INLINE Method *plain_initializer(Module *klass) {
  if (UNLIKELY(!klass->is_instantiated || klass->instance_type != TYPE_OBJECT)) return NULL;
  uint64_t key = dispatch_keys[klass->id];
  if (UNLIKELY(klass->initializer.key != key)) klass->initializer = (CallCache){key, method_lookup_slowly(klass->id, SYMBOL("initialize"))};
  return klass->initializer.method;
}

/* Call this before any code is linked. */
void vm_boot(void);

/* With this bit, the arguments are the callee's parameters, already bound. Only a Code's own Entry takes it. */
#define ARGUMENTS_BOUND (1U << 31)

/* The VM's Entry. */
VALUE vm_enter(Frame *caller, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block);

/* Its two halves, for native Entries. The first is false if it raised. */
bool bind_parameters(Frame *caller, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE *parameters);
VALUE vm_enter_bound(Frame *caller, Callable *callee, VALUE self, long count, const VALUE *parameters, VALUE block);

/* Runs an Environment from an instruction; with `unwinding`, as if that instruction had just begun to unwind. */
VALUE vm_run(Frame *caller, Environment *environment, const void *instruction, bool unwinding);

/* Fills the parameters' registers from a call's arguments, or raises ArgumentError. */
VALUE bind_arguments(Frame *frame, const Callable *callee, VALUE *parameters, Arguments arguments, const VALUE *argv);

/* Does the same for a site's keywords with no Hash. False, with nothing raised, unless all is in order. */
bool bind_named_arguments(const Callable *callee, VALUE *parameters, const CallSite *site, long count, const VALUE *argv);

static inline Proc *proc_new(Environment *outer, Code *code, bool is_lambda) {
  Proc *proc = allocate_object(TYPE_PROC, CLASS_Proc, sizeof *proc);
  proc->callable.header.detail = is_lambda ? CALLABLE_STRICT : 0;
  proc->callable.entry = code->entry;
  proc->callable.code = code;
  proc->callable.lexical = outer->callee->lexical;
  proc->callable.outer = outer;
  proc->self = outer->registers[SELF_REGISTER];
  proc->origin = NIL;
  return proc;
}

static inline void proc_close(Proc *proc) { proc->callable.header.detail |= PROC_CLOSED; }

VALUE to_block(Frame *frame, VALUE value);
VALUE stringify(Frame *frame, VALUE value, CallCache *cache);

/* In these three `arguments` is an Array, and `keywords` a Hash or nil. Neither is kept or changed. With nil, a last
 * argument that `ruby2_keywords` has marked gives the keywords. */
PRIMITIVE(calls) VALUE send_with(Frame *frame, VALUE receiver, Symbol name, Array *arguments, VALUE keywords, VALUE block);
PRIMITIVE(calls) VALUE method_call(Frame *frame, Method *method, VALUE self, Array *arguments, VALUE keywords, VALUE block);
PRIMITIVE(calls) VALUE proc_call(Frame *frame, Proc *proc, Array *arguments, VALUE keywords, VALUE block);

/* The lambda that `&:name` means. */
PRIMITIVE(allocates) Proc *symbol_proc(Symbol name);

/* The Method that the refinements active in this frame give for a call, or nil. */
VALUE refined_method(Frame *frame, VALUE receiver, Symbol name);
