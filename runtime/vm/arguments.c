/* Binding a call's arguments to parameters. */
#include "pyrope.h"
#include "vm/image.h"

static VALUE wrong_count(Frame *frame, long given, long minimum, long maximum, VALUE missing_keywords) {
  return CALL_RUNTIME(frame, "wrong_argument_count", box_fixnum(given), box_fixnum(minimum), box_fixnum(maximum), missing_keywords);
}

VALUE raise_argument_count(Frame *frame, long given, long minimum, long maximum) {
  return wrong_count(frame, given, minimum, maximum, (VALUE)array_new(0));
}

static Array *missing_keywords(const Linked *linked, const Hash *keywords) {
  Array *names = array_new(0);
  const uint8_t *flags = linked->signature.keyword_flags;
  for (long index = 0; index < linked->signature.keywords; index++) {
    Symbol name = linked->keyword_names[index];
    if (read_integer(&flags) && (!keywords || table_get(keywords, name) == UNDEFINED)) array_push(names, name);
  }
  return names;
}

static VALUE bind_keywords(Frame *frame, const Linked *linked, VALUE *parameters, Hash *keywords) {
  const Signature *signature = &linked->signature;
  const uint8_t *flags = signature->keyword_flags;
  long found = 0;
  for (long index = 0; index < signature->keywords; index++) {
    parameters[index] = keywords ? table_get(keywords, linked->keyword_names[index]) : UNDEFINED;
    found += parameters[index] != UNDEFINED;
    if (read_integer(&flags) && parameters[index] == UNDEFINED)
      return CALL_RUNTIME(frame, "missing_keywords", (VALUE)missing_keywords(linked, keywords));
  }
  if (!signature->keyword_rest && (!keywords || keywords->size == found)) return NIL;
  for (long index = 0; found > 0 && index < signature->keywords; index++) table_delete(keywords, linked->keyword_names[index]);
  if (signature->keyword_rest) return parameters[signature->keywords] = (VALUE)(keywords ?: hash_new());
  Array *unknown = array_new(keywords->size);
  HASH_EACH(keywords, entry) array_push(unknown, entry->key);
  return CALL_RUNTIME(frame, "unknown_keywords", (VALUE)unknown);
}

/* Returns the register after the last positional parameter. */
static VALUE *bind_positional(const Signature *signature, VALUE *parameter, const VALUE *argv, long count) {
  const VALUE *end = argv + count;
  for (long index = 0; index < signature->required; index++) *parameter++ = argv < end ? *argv++ : NIL;
  for (long index = 0; index < signature->optional; index++) *parameter++ = end - argv > signature->post ? *argv++ : UNDEFINED;
  if (signature->rest) {
    long rest_count = end - argv > signature->post ? end - argv - signature->post : 0;
    *parameter++ = (VALUE)array_from(argv, rest_count);
    argv += rest_count;
  }
  for (long index = 0; index < signature->post; index++) *parameter++ = argv < end ? *argv++ : NIL;
  return parameter;
}

/* Spares the usual immediate value a call into Ruby. */
static bool may_become_array(VALUE value) {
  return is_heap(value) || !lacks_method(value, SYMBOL("to_ary"));
}

VALUE bind_arguments(Frame *frame, const Callable *callee, VALUE *parameters, Arguments arguments, const VALUE *argv) {
  const Linked *linked = callee->code->linked;
  const Signature *signature = &linked->signature;
  bool takes_keywords = signature->keywords || signature->keyword_rest;
  long count = arguments_count(arguments);
  Hash *keywords = NULL;
  if (arguments & ARGUMENTS_KEYWORDS) {
    if (signature->flags & CODE_REFUSES_KEYWORDS) return raise_error(frame, "ArgumentError", "no keywords accepted");
    if (takes_keywords) keywords = (Hash *)argv[--count];
    else if (signature->flags & CODE_RUBY2_KEYWORDS) hash_mark_ruby2_keywords((Hash *)argv[count - 1]);
  }
  /* The core reads its options with `[]`, which must not find a default. */
  if (keywords && UNLIKELY(keywords->fallback != NIL) && code_is_core(callee->code)) keywords = hash_copy(keywords);
  if (callee->header.detail & CALLABLE_STRICT) {
    long minimum = signature->required + signature->post;
    long maximum = signature->rest ? -1 : minimum + signature->optional;
    if (count < minimum || (maximum >= 0 && count > maximum))
      return wrong_count(frame, count, minimum, maximum, (VALUE)missing_keywords(linked, NULL));
  } else if (arguments == 1 && (signature->flags & CODE_SPREADS_ARRAY) && may_become_array(argv[0])) {
    VALUE array = is_array(argv[0]) ? argv[0] : CALL_RUNTIME(frame, "block_to_ary", argv[0]);
    if (array == UNWIND) return UNWIND;
    if (is_array(array)) {
      argv = array_view((Array *)array);
      count = ((Array *)array)->length;
    }
  }
  parameters = bind_positional(signature, parameters, argv, count);
  return takes_keywords ? bind_keywords(frame, linked, parameters, keywords) : NIL;
}

bool bind_named_arguments(const Callable *callee, VALUE *parameters, const CallSite *site, long count, const VALUE *argv) {
  const Linked *linked = callee->code->linked;
  const Signature *signature = &linked->signature;
  long positional = count - site->keyword_count, minimum = signature->required + signature->post;
  if (signature->keyword_rest || site->keyword_count > signature->keywords) return false;
  if (positional < minimum || (!signature->rest && positional > minimum + signature->optional)) return false;
  parameters = bind_positional(signature, parameters, argv, positional);
  const uint8_t *flags = signature->keyword_flags;
  long found = 0;
  for (long index = 0; index < signature->keywords; index++) {
    long given = 0;
    while (given < site->keyword_count && site->keywords[given] != linked->keyword_names[index]) given++;
    bool is_given = given < site->keyword_count;
    if (read_integer(&flags) && !is_given) return false;
    parameters[index] = is_given ? argv[positional + given] : UNDEFINED;
    found += is_given;
  }
  return found == site->keyword_count;
}
