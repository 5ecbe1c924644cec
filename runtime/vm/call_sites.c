/* Filling call sites' caches. */
#include "object/originals.h"
#include "pyrope.h"

/* What a site found, for every site that calls the same name in the same way. */
typedef struct Resolution {
  CallCache cache;
  uintptr_t route;
  uint64_t selector;
} Resolution;

#define RESOLUTION_COUNT 4096

static Resolution resolutions[RESOLUTION_COUNT] __attribute__((aligned(64)));

static inline uint64_t selector_of(const CallSite *site, Arguments count) {
  return site->name << 24 | site->flags << 8 | (count < UINT8_MAX ? count : UINT8_MAX);
}

static uintptr_t attribute_route(const Method *method, VALUE receiver, Route route) {
  long slot = ivar_plain_slot(receiver, method->data);
  return slot < 0 ? ROUTE_ENTRY : slot << ROUTE_BITS | route;
}

static uintptr_t route_to(const Method *method, VALUE receiver, Arguments count) {
  const Callable *callee = &method->callable;
  if (callee->entry == vm_enter) {
    uintptr_t body = (uintptr_t)code_linked(callee->code);
    return takes_simply(callee, count) ? body | ROUTE_SIMPLE_BODY : takes_plainly(callee, count) ? body | ROUTE_BODY : ROUTE_ENTRY;
  }
  if (method->kind == METHOD_READER && count == 0) return attribute_route(method, receiver, ROUTE_READER);
  if (method->kind == METHOD_WRITER && count == 1) return attribute_route(method, receiver, ROUTE_WRITER);
  return callee->entry == builtin_new ? ROUTE_NEW : callee->entry == builtin_call ? ROUTE_PROC_CALL : ROUTE_ENTRY;
}

Method *call_site_lookup(const CallSite *site, VALUE receiver) {
  Method *method = method_lookup_for(receiver, site->name);
  /* Making one of the core's methods private is a patch too. */
  bool is_original = method && method->is_core && (method->visibility == VISIBILITY_PUBLIC || (site->flags & CALL_FUNCTIONAL));
  bool is_intercepted = (site->flags & CALL_FROM_CORE) && !is_original;
  return is_intercepted ? method_for_core(site, dispatch_class(receiver), method) : method;
}

/* The key is read first, since linking the method may run the collector, which may invalidate it. */
void call_site_fill(CallSite *site, VALUE receiver, Arguments count) {
  uint64_t key = dispatch_key(receiver);
  Method *method = call_site_lookup(site, receiver);
  bool is_direct = is_reachable(site, method) && !(site->flags & CALL_COMPLEX);
  site->route = is_direct ? route_to(method, receiver, count) : ROUTE_ENTRY;
  site->cache = (CallCache){is_direct ? key : key | INDIRECT_KEY, method};
}

static __attribute__((noinline)) bool resolve(CallSite *site, VALUE receiver, Arguments count, Resolution *shared) {
  site->cache.key = 0;
  if ((symbol_entry(site->name)->flags & SYMBOL_REFINED) || (site->flags & CALL_BLOCK_UNCHECKED)) return false;
  call_site_fill(site, receiver, count);
  *shared = (Resolution){site->cache, site->route, selector_of(site, count)};
  return !(site->cache.key & INDIRECT_KEY);
}

bool call_site_refill(CallSite *site, VALUE receiver, Arguments count) {
  uint64_t key = dispatch_key(receiver), selector = selector_of(site, count);
  if (site->cache.key == (key | INDIRECT_KEY)) return false;
  Resolution *shared = &resolutions[cache_index((uint32_t)key + (uint16_t)selector * 3, site->name, RESOLUTION_COUNT)];
  if (UNLIKELY((shared->cache.key & ~INDIRECT_KEY) != key || shared->selector != selector)) return resolve(site, receiver, count, shared);
  site->cache = shared->cache;
  site->route = shared->route;
  return shared->cache.key == key;
}
