/* Constants and their caches. */
#pragma once

#include "object/module.h"

/* Steps whenever a cached constant may have become wrong. It also steps at each full collection, so that a cache need
 * not keep its scope alive. */
extern uint64_t constant_epoch;

/* Call this when a module comes into a chain. */
void constants_forget_all_of(const Module *module);

typedef struct ConstantCache {
  uint64_t epoch;
  VALUE scope;
  VALUE value;
  uint64_t version; /* of its name, by which it outlasts changes to other names */
} ConstantCache;

VALUE constant_get_slowly(Frame *frame, Lexical *lexical, Symbol name, ConstantCache *cache);
VALUE scoped_constant_get_slowly(Frame *frame, VALUE scope, Symbol name, ConstantCache *cache);

static ALWAYS_INLINE bool constant_is_cached(const ConstantCache *cache, VALUE scope) {
  return LIKELY(cache->epoch == constant_epoch && cache->scope == scope);
}

static ALWAYS_INLINE VALUE constant_get_cached(Frame *frame, Lexical *lexical, Symbol name, ConstantCache *cache) {
  if (constant_is_cached(cache, (VALUE)lexical)) return cache->value;
  return constant_get_slowly(frame, lexical, name, cache);
}

/* Here and below, a `scope` of zero means that the source gives none. */
static ALWAYS_INLINE VALUE scoped_constant_get_cached(Frame *frame, VALUE scope, Symbol name, ConstantCache *cache) {
  if (constant_is_cached(cache, scope)) return cache->value;
  return scoped_constant_get_slowly(frame, scope, name, cache);
}

VALUE constant_assign(Frame *frame, Lexical *lexical, VALUE scope, Symbol name, VALUE value);

/* The module whose table has the constant that a lookup would reach, or nil. Nothing is autoloaded. */
PRIMITIVE(reads) VALUE constant_holder(Lexical *lexical, Symbol name);
/* The same for `module::name`. With `through_object` it also looks where `const_get` does. */
PRIMITIVE(reads) VALUE scoped_constant_holder(Module *module, Symbol name, bool through_object);
/* The value in this module's own table, autoloaded if need be; or `undefined`. */
PRIMITIVE(calls) VALUE constant_read(Frame *frame, Module *holder, Symbol name);
/* Stores it, names an anonymous module, and tells the caches. No warning is given and no hook is called. */
PRIMITIVE(writes) void constant_store(Module *module, Symbol name, VALUE value);
PRIMITIVE(writes) void constant_remove(Module *module, Symbol name);
PRIMITIVE(reads) long constant_flags(Module *module, Symbol name);
PRIMITIVE(writes) void constant_set_flags(Module *module, Symbol name, long flags);
