/* Calls that take more than an Entry: visibility, `method_missing`, splats and keywords. */
#include "native/native.h"
#include "object/originals.h"
#include "pyrope.h"
#include "vm/fast_paths.h"
#include "vm/shortcut.h"

#define FLAT_LIMIT 8

/* A call's arguments as an Entry takes them. */
typedef struct Flat {
  Arguments arguments;
  const VALUE *argv;
  VALUE room[FLAT_LIMIT];
} Flat;

static void append_keywords(Flat *flat, Hash *keywords) {
  long count = flat->arguments;
  VALUE *argv = count < FLAT_LIMIT ? flat->room : allocate_values(count + 1);
  memcpy(argv, flat->argv, count * sizeof(VALUE));
  argv[count] = (VALUE)keywords;
  flat->arguments = (count + 1) | ARGUMENTS_KEYWORDS;
  flat->argv = argv;
}

/* `keywords` is a Hash that the callee may keep, or NULL. */
static void flatten(Flat *flat, const VALUE *positional, long count, Hash *keywords) {
  flat->arguments = count;
  flat->argv = positional;
  if (keywords && keywords->size > 0) append_keywords(flat, keywords);
}

static inline bool ends_in_keywords(const Array *array) {
  VALUE last = array->length ? array_get(array, array->length - 1) : NIL;
  return is_hash(last) && hash_is_ruby2_keywords((Hash *)last);
}

static void flatten_array(Flat *flat, const Array *array, Hash *keywords) {
  long count = array->length;
  if (!keywords && ends_in_keywords(array)) keywords = hash_copy((Hash *)array_get(array, --count));
  flatten(flat, array_view(array), count, keywords);
}

/* As in CRuby, the copy keeps the class, the instance variables and the default. */
static Hash *copy_with_traits(VALUE keywords) {
  Hash *given = (Hash *)keywords;
  Hash *copy = hash_copy(given);
  if (UNLIKELY(given->header.class_id != CLASS_Hash)) copy->header.class_id = class_of(keywords)->id;
  if (UNLIKELY(given->header.flags & FLAG_EXTRAS)) ivars_copy((VALUE)copy, keywords);
  if (UNLIKELY(given->fallback != NIL)) {
    store_reference(copy, &copy->fallback, given->fallback);
    copy->header.detail |= given->header.detail & HASH_HAS_DEFAULT_PROC;
  }
  return copy;
}

/* NULL if there are none. */
static Hash *copy_keywords(VALUE keywords) {
  return is_hash(keywords) && ((Hash *)keywords)->size > 0 ? copy_with_traits(keywords) : NULL;
}

static inline bool has_traits(Hash *hash) {
  return hash->header.class_id != CLASS_Hash || (hash->header.flags & FLAG_EXTRAS) || hash->fallback != NIL || hash_is_by_identity(hash);
}

/* An empty `**hash` passes nothing, but a `**rest` still takes its traits. CRuby passes them on only where it makes no C
 * call on the way: through `Proc#call`, through `send`, and from a direct `new` to `initialize`. */
static void pass_traits_of_empty(Flat *flat, VALUE keywords, const Callable *callee, VALUE self) {
  if (!is_hash(keywords) || !has_traits((Hash *)keywords)) return;
  long count = flat->arguments;
  if (callee->entry == builtin_new) {
    callee = (const Callable *)method_lookup((Module *)self, SYMBOL("initialize"));
  } else if (callee->entry == builtin_send && count-- > 0) {
    VALUE name = plain_name(flat->argv[0]);
    if (name == NIL || (symbol_entry(name)->flags & SYMBOL_REFINED)) return;
    callee = (const Callable *)method_lookup_for(self, name);
  }
  if (callee && callee->entry == builtin_call) callee = (const Callable *)self;
  if (!callee || !callee->code) return;
  const Signature *signature = &code_linked(callee->code)->signature;
  bool lacks_arguments = (callee->header.detail & CALLABLE_STRICT) && count < signature->required + signature->post;
  if (signature->keyword_rest && !lacks_arguments) append_keywords(flat, copy_with_traits(keywords));
}

static void flatten_given(Flat *flat, const Array *array, VALUE keywords) {
  if (keywords == NIL) flatten_array(flat, array, NULL);
  else flatten(flat, array_view(array), array->length, copy_keywords(keywords));
}

static void flatten_site(Flat *flat, const CallSite *site, long count, const VALUE *argv) {
  Hash *keywords = NULL;
  if (site->flags & CALL_KEYWORD_SPLAT) {
    keywords = copy_keywords(argv[--count]);
  } else if (site->keyword_count) {
    keywords = hash_new();
    count -= site->keyword_count;
    for (long index = 0; index < site->keyword_count; index++) table_set(keywords, site->keywords[index], argv[count + index]);
  }
  if (!(site->flags & CALL_SPLAT)) flatten(flat, argv, count, keywords);
  else if (site->flags & CALL_KEYWORD_SPLAT)
    flatten(flat, array_view((Array *)argv[0]), ((Array *)argv[0])->length, keywords);
  else flatten_array(flat, (Array *)argv[0], keywords);
}

static VALUE missing_reason = NIL;

/* Why `method_missing` was last called, for the default one's message; then nil. */
PRIMITIVE(writes) VALUE take_missing_reason(void) {
  VALUE reason = missing_reason;
  missing_reason = NIL;
  return reason;
}

static VALUE call_with_name(Frame *frame, Method *method, VALUE receiver, Symbol name, Arguments arguments, const VALUE *argv, VALUE block) {
  long count = arguments_count(arguments);
  VALUE room[FLAT_LIMIT], *named = count < FLAT_LIMIT ? room : allocate_values(count + 1);
  named[0] = name;
  for (long index = 0; index < count; index++) named[index + 1] = argv[index];
  return call_entry(frame, method, receiver, arguments + 1, named, block);
}

static VALUE call_missing(Frame *frame, VALUE receiver, Symbol name, Symbol reason, Arguments arguments, const VALUE *argv, VALUE block) {
  missing_reason = reason;
  Method *handler = name == SYMBOL("method_missing") ? NULL : method_lookup_for(receiver, SYMBOL("method_missing"));
  if (handler && !handler->is_core) return call_with_name(frame, handler, receiver, name, arguments, argv, block);
  if (!method_lookup(dispatch_class(runtime_module()), SYMBOL("missing_method")) || receiver == runtime_module())
    return raise_error(frame, "NoMethodError", "the core library lacks '%.*s'", symbol_entry(name)->length, symbol_entry(name)->bytes);
  return CALL_RUNTIME(frame, "missing_method", receiver, name, (VALUE)array_from(argv, arguments_count(arguments)));
}

static Symbol refusal(const Method *method) {
  return !method ? SYMBOL("missing") : method->visibility == VISIBILITY_PRIVATE ? SYMBOL("private") : SYMBOL("protected");
}

VALUE call_method(Frame *frame, VALUE receiver, Symbol name, Arguments arguments, const VALUE *argv, VALUE block) {
  Method *method = method_lookup_for(receiver, name);
  if (LIKELY(method)) return call_entry(frame, method, receiver, arguments, argv, block);
  return call_missing(frame, receiver, name, refusal(method), arguments, argv, block);
}

VALUE call_public_method(Frame *frame, VALUE receiver, Symbol name, Arguments arguments, const VALUE *argv, VALUE block) {
  Method *method = method_lookup_for(receiver, name);
  if (LIKELY(method && method->visibility == VISIBILITY_PUBLIC)) return call_entry(frame, method, receiver, arguments, argv, block);
  return call_missing(frame, receiver, name, refusal(method), arguments, argv, block);
}

VALUE refined_method(Frame *frame, VALUE receiver, Symbol name) {
  if (is_native_frame(frame) || !frame->environment) return NIL;
  Lexical *lexical = frame->environment->callee->lexical;
  return lexical_has_refinements(lexical) ? CALL_RUNTIME(frame, "refined_method", (VALUE)lexical, receiver, name) : NIL;
}

/* Native code assumes that it does. The unit remembers the answer, so as to take it back. */
static bool ignores_refinements(const Frame *frame) {
  if (is_native_frame(frame)) return true;
  Unit *unit = frame->environment->callee->code->unit;
  if (unit->refinement_use == REFINEMENTS_UNASKED) unit->refinement_use = IGNORES_REFINEMENTS;
  return unit->refinement_use == IGNORES_REFINEMENTS;
}

void code_note_refinements(Code *code) {
  if (code->unit->refinement_use == IGNORES_REFINEMENTS) caches_invalidate();
  code->unit->refinement_use = SEES_REFINEMENTS;
}

/* `self` is `undefined` for a call that only public methods answer. */
static bool is_within_protection(const Method *method, VALUE self) {
  if (!method || method->visibility != VISIBILITY_PROTECTED || self == UNDEFINED) return false;
  if (is_kind_of(self, method->owner)) return true;
  VALUE refined = ivar_get((VALUE)method->owner, SYMBOL("@%refined"));
  return refined != UNDEFINED && is_kind_of(self, (Module *)refined);
}

/* After a `**`, even an empty one, CRuby spreads a lone Array only for a block with nothing but required parameters. */
static bool refuses_spread(const Callable *callee, VALUE self) {
  if (callee->entry == builtin_call && is_proc(self)) callee = (const Callable *)self;
  if (!callee->code || (callee->header.detail & CALLABLE_STRICT)) return false;
  const Signature *signature = &code_linked(callee->code)->signature;
  bool is_plain = !(signature->optional || signature->rest || signature->keywords || signature->keyword_rest) &&
                  signature->block_register == NO_REGISTER && !(signature->flags & CODE_REFUSES_KEYWORDS);
  return (signature->flags & CODE_SPREADS_ARRAY) && !is_plain;
}

static bool has_keyword_splat(const CallSite *site, const VALUE *argv) {
  return (site->flags & CALL_KEYWORD_SPLAT) || ((site->flags & CALL_SPLAT) && ends_in_keywords((const Array *)argv[0]));
}

/* Whether it is `proc.send(:call, argument)`, or the like. */
static bool is_sent_call(const Callable *callee, VALUE self, const Flat *flat) {
  if (flat->arguments != 2 || callee->entry != builtin_send || !is_proc(self) || !is_symbol(flat->argv[0])) return false;
  const Method *method = method_lookup(dispatch_class(self), flat->argv[0]);
  return method && method->callable.entry == builtin_call;
}

/* Passes a site's keywords with no Hash, also through `new` and `Proc#call`. False if it cannot. */
static bool call_with_named(Frame *frame, const CallSite *site, Callable *callee, VALUE self, long count, const VALUE *argv, VALUE block, VALUE *result) {
  Method *initializer = callee->entry == builtin_new ? plain_initializer((Module *)self) : NULL;
  if (initializer) callee = &initializer->callable;
  else if (callee->entry == builtin_call) callee = (Callable *)self, self = ((Proc *)self)->self;
  if (!callee->code || (callee->entry != vm_enter && callee->entry != callee->code->entry)) return false;
  const Signature *signature = &code_linked(callee->code)->signature;
  long parameter_count = signature->required + signature->optional + signature->rest + signature->post + signature->keywords;
  VALUE parameters[parameter_count + 1];
  if (!bind_named_arguments(callee, parameters, site, count, argv)) return false;
  if (initializer) self = (VALUE)instance_new((Module *)self);
  *result = callee->entry(frame, callee, self, ARGUMENTS_BOUND + parameter_count, parameters, block);
  if (initializer && *result != UNWIND) *result = self;
  return true;
}

static __attribute__((noinline)) VALUE call_flattened(Frame *frame, const CallSite *site, Callable *callee, VALUE self, long count, const VALUE *argv, VALUE block) {
  Flat flat;
  flatten_site(&flat, site, count, argv);
  if ((site->flags & CALL_KEYWORD_SPLAT) && !(flat.arguments & ARGUMENTS_KEYWORDS)) pass_traits_of_empty(&flat, argv[count - 1], callee, self);
  /* A second Array around the argument is taken apart in its place. */
  if (flat.arguments == 1 && has_keyword_splat(site, argv) && refuses_spread(callee, self))
    return callee->entry(frame, callee, self, 1, (VALUE[]){(VALUE)array_from(flat.argv, 1)}, block);
  if (is_sent_call(callee, self, &flat) && has_keyword_splat(site, argv) && refuses_spread((Callable *)self, NIL))
    return call_proc(frame, (Proc *)self, 1, (VALUE[]){(VALUE)array_from(flat.argv + 1, 1)}, block);
  return callee->entry(frame, callee, self, flat.arguments, flat.argv, block);
}

/* As when `*arguments, **keywords` or `...` passes on a call that had none. */
static inline bool passes_no_keywords(const CallSite *site, const Callable *callee, VALUE keywords) {
  return (site->flags & CALL_KEYWORD_SPLAT) && callee->code && (callee->header.detail & CALLABLE_STRICT) && is_hash(keywords) &&
         ((Hash *)keywords)->size == 0 && !has_traits((Hash *)keywords);
}

static __attribute__((noinline)) VALUE call_with_keywords(Frame *frame, const CallSite *site, Callable *callee, VALUE self, long count, const VALUE *argv, VALUE block) {
  VALUE result;
  return call_with_named(frame, site, callee, self, count, argv, block, &result) ? result : call_flattened(frame, site, callee, self, count, argv, block);
}

static ALWAYS_INLINE VALUE call_rearranged(Frame *frame, const CallSite *site, Callable *callee, VALUE self, long count, const VALUE *argv, VALUE block) {
  if (!(site->flags & CALL_COMPLEX)) return callee->entry(frame, callee, self, count, argv, block);
  if (!(site->flags & (CALL_SPLAT | CALL_KEYWORD_SPLAT))) return call_with_keywords(frame, site, callee, self, count, argv, block);
  if ((site->flags & CALL_SPLAT) && (count == 1 ? !ends_in_keywords((const Array *)argv[0]) : passes_no_keywords(site, callee, argv[1])))
    return callee->entry(frame, callee, self, ((const Array *)argv[0])->length, array_view((const Array *)argv[0]), block);
  return call_flattened(frame, site, callee, self, count, argv, block);
}

static VALUE site_missing(Frame *frame, const CallSite *site, VALUE receiver, Symbol name, Symbol reason, long count, const VALUE *argv, VALUE block) {
  Flat flat;
  flatten_site(&flat, site, count, argv);
  return call_missing(frame, receiver, name, reason, flat.arguments, flat.argv, block);
}

static COLD VALUE check_block_is_used(Frame *frame, CallSite *site, Method *method, VALUE block) {
  site->flags &= ~CALL_BLOCK_UNCHECKED;
  bool is_ignored = block != NIL && method && method->callable.code && (code_signature(method->callable.code).flags & CODE_IGNORES_BLOCK);
  return is_ignored ? CALL_RUNTIME(frame, "block_ignored", (VALUE)method) : NIL;
}

/* For a site that could not be cached. Gives the Method, nil or UNWIND. */
static VALUE find_uncached(Frame *frame, CallSite *site, VALUE receiver, Arguments count, VALUE block) {
  if (!(site->flags & CALL_BLOCK_UNCHECKED) && ignores_refinements(frame)) {
    call_site_fill(site, receiver, count);
    return (VALUE)site->cache.method ?: NIL;
  }
  VALUE refined = symbol_entry(site->name)->flags & SYMBOL_REFINED ? refined_method(frame, receiver, site->name) : NIL;
  if (refined == UNWIND) return UNWIND;
  Method *method = refined == NIL ? call_site_lookup(site, receiver) : (Method *)refined;
  if ((site->flags & CALL_BLOCK_UNCHECKED) && check_block_is_used(frame, site, method, block) == UNWIND) return UNWIND;
  return (VALUE)method ?: NIL;
}

VALUE call_site_indirectly(Frame *frame, CallSite *site, VALUE receiver, Arguments count, const VALUE *argv, VALUE block, VALUE self) {
  Method *method = site->cache.method;
  if (UNLIKELY(!site->cache.key)) {
    VALUE found = find_uncached(frame, site, receiver, count, block);
    if (found == UNWIND) return UNWIND;
    method = found == NIL ? NULL : (Method *)found;
  }
  if (is_reachable(site, method) || is_within_protection(method, self))
    return call_rearranged(frame, site, &method->callable, receiver, count, argv, block);
  Symbol reason = method || !(site->flags & CALL_FUNCTIONAL) ? refusal(method) : site->flags & CALL_VARIABLE ? SYMBOL("variable") : SYMBOL("functional");
  return site_missing(frame, site, receiver, site->name, reason, count, argv, block);
}

static __attribute__((noinline)) VALUE refill_and_call(Frame *frame, CallSite *site, VALUE receiver, Arguments count, const VALUE *argv, VALUE block, VALUE self) {
  if (call_site_refill(site, receiver, count)) return call_entry(frame, site->cache.method, receiver, count, argv, block);
  return call_site_indirectly(frame, site, receiver, count, argv, block, self);
}

/* A call with a splat or keywords comes here even when its site knows the method. */
VALUE call_site_slowly(Frame *frame, CallSite *site, VALUE receiver, Arguments count, const VALUE *argv, VALUE block, VALUE self) {
  if (site->cache.key == (dispatch_key(receiver) | INDIRECT_KEY) && is_reachable(site, site->cache.method))
    return call_rearranged(frame, site, &site->cache.method->callable, receiver, count, argv, block);
  return refill_and_call(frame, site, receiver, count, argv, block, self);
}

static bool lacks_implicit_arguments(const Method *current, const CallSite *site) {
  return current->kind == METHOD_BLOCK && (site->flags & CALL_IMPLICIT_SUPER);
}

/* Within `instance_eval`, `self` may have nothing to do with the method around the block. */
static bool has_foreign_self(const Environment *environment, const Method *current) {
  VALUE self = environment->registers[SELF_REGISTER];
  while (environment->callee != &current->callable) environment = environment->callee->outer;
  return self != environment->registers[SELF_REGISTER] && current->holder && !is_kind_of(self, current->holder);
}

static inline Method *cached_super(CallSite *site, VALUE self, const Method *current) {
  uint64_t key = dispatch_key(self), origin = super_origin(current);
  if (LIKELY(site->cache.key == key && site->route == origin && site->name == current->name)) return site->cache.method;
  Method *method = method_lookup_super_to_cache(dispatch_class(self), current);
  if (!method) return method_lookup_super(dispatch_class(self), current);
  site->cache = (CallCache){key, method};
  site->route = origin;
  site->name = current->name;
  return method;
}

Method *super_method(Environment *environment, CallSite *site) {
  const Method *callee = (Method *)environment->callee;
  if (LIKELY(callee->callable.header.type == TYPE_METHOD && callee->kind == METHOD_RUBY && !(site->flags & CALL_COMPLEX)))
    return cached_super(site, environment->registers[SELF_REGISTER], callee);
  VALUE running = environment_method(environment);
  if (running == NIL || (site->flags & CALL_COMPLEX) || lacks_implicit_arguments((Method *)running, site)) return NULL;
  if (has_foreign_self(environment, (Method *)running)) return NULL;
  return cached_super(site, environment->registers[SELF_REGISTER], (Method *)running);
}

VALUE call_super(Frame *frame, Environment *environment, CallSite *site, Arguments count, const VALUE *argv, VALUE block) {
  VALUE self = environment->registers[SELF_REGISTER], running = environment_method(environment);
  if (running == NIL) return raise_error(frame, "NoMethodError", "super called outside of method");
  const Method *current = (Method *)running;
  if (lacks_implicit_arguments(current, site))
    return raise_error(frame, "RuntimeError", "implicit argument passing of super from method defined by define_method() is not supported. Specify all arguments explicitly.");
  if (has_foreign_self(environment, current)) return CALL_RUNTIME(frame, "foreign_self", self, (VALUE)current->holder);
  Method *method = cached_super(site, self, current);
  if (method) return call_rearranged(frame, site, &method->callable, self, count, argv, block);
  return site_missing(frame, site, self, current->name, SYMBOL("super"), count, argv, block);
}

VALUE yield_site_slowly(Frame *frame, const CallSite *site, VALUE block, Arguments count, const VALUE *argv) {
  if (block == NIL) return CALL_RUNTIME(frame, "local_jump_error", SYMBOL("noreason"), NIL);
  return call_rearranged(frame, site, &((Proc *)block)->callable, ((Proc *)block)->self, count, argv, NIL);
}

VALUE send_with(Frame *frame, VALUE receiver, Symbol name, Array *arguments, VALUE keywords, VALUE block) {
  Flat flat;
  flatten_given(&flat, arguments, keywords);
  return call_method(frame, receiver, name, flat.arguments, flat.argv, block);
}

VALUE method_call(Frame *frame, Method *method, VALUE self, Array *arguments, VALUE keywords, VALUE block) {
  Flat flat;
  flatten_given(&flat, arguments, keywords);
  return call_entry(frame, method, self, flat.arguments, flat.argv, block);
}

VALUE proc_call(Frame *frame, Proc *proc, Array *arguments, VALUE keywords, VALUE block) {
  Flat flat;
  flatten_given(&flat, arguments, keywords);
  return call_proc(frame, proc, flat.arguments, flat.argv, block);
}

static bool is_core_method(const Method *method, uint32_t owner) {
  return method && method->owner->id == owner && method->callable.code && code_is_core(method->callable.code);
}

VALUE stringify(Frame *frame, VALUE value, CallCache *cache) {
  if (is_string(value)) return value;
  if (UNLIKELY(symbol_entry(SYMBOL("to_s"))->flags & SYMBOL_REFINED)) {
    VALUE refined = refined_method(frame, value, SYMBOL("to_s"));
    if (refined == UNWIND) return UNWIND;
    *cache = (CallCache){0, refined == NIL ? method_lookup(dispatch_class(value), SYMBOL("to_s")) : (Method *)refined};
  } else if (cache->key != dispatch_key(value)) {
    *cache = (CallCache){dispatch_key(value), method_for_conversion(frame, value, SYMBOL("to_s"))};
  }
  if (is_fixnum(value) ? is_core_method(cache->method, CLASS_Integer) : is_symbol(value) && is_core_method(cache->method, CLASS_Symbol)) return value;
  VALUE text = cache->method ? call_entry(frame, cache->method, value, 0, NULL, NIL) : CALL_METHOD(frame, value, "to_s");
  return text == UNWIND || is_string(text) ? text : CALL_RUNTIME(frame, "any_to_s", value);
}
