/* What reflection needs to know of codes and of the frames that called it. */
#include "instructions.h"
#include "vm/image.h"

static Signature signature_of(const Code *code) {
  return code->linked ? code->linked->signature : code_signature(code);
}

PRIMITIVE(pure) long code_kind(Code *code) { return signature_of(code).kind; }
PRIMITIVE(pure) bool code_is_hidden(Code *code) { return signature_of(code).flags & CODE_HIDDEN; }

PRIMITIVE(pure) Symbol code_name(Code *code) {
  if (!code->name_number) code->name_number = (unit_symbol(code->unit, signature_of(code).name) >> 8) + 1;
  return (VALUE)(code->name_number - 1) << 8 | SYMBOL_TAG;
}

/* An eval's frames take their label from the code that it runs in, which `code_owner` then gives. */
PRIMITIVE(writes) void code_set_outer(Code *code, Code *outer) { store_reference(code, &code->owner, (VALUE)outer); }

PRIMITIVE(reads) bool is_core_loading(void) { return !has_booted; }

/* [code, instruction] of the nearest frame that is not the core's, or nil. */
PRIMITIVE(calls) VALUE caller_position(Frame *frame) {
  for (long limit = 8;; limit *= 4) {
    const Array *trace = backtrace_capture(frame, limit);
    for (long index = 0; index < trace->length; index += 2) {
      if (!code_is_core((Code *)array_get(trace, index))) return (VALUE)array_from(array_view(trace) + index, 2);
    }
    if (trace->length < 2 * limit) return NIL;
  }
}

/* Whether the core called the `raise` whose helpers are running. */
PRIMITIVE(calls, result = bool) VALUE is_raised_by_core(Frame *frame) {
  const Array *trace = backtrace_capture(frame, 6);
  long index = 0;
  while (index < trace->length && code_is_hidden((Code *)array_get(trace, index))) {
    Code *code = (Code *)array_get(trace, index);
    if (code_name(code) == SYMBOL("%raise")) return TRUE_VALUE;
    index += 2;
  }
  return box_bool(index + 2 < trace->length && code_is_core((Code *)array_get(trace, index + 2)));
}

static long environment_kind(const Environment *environment) {
  return environment->callee->code->linked->signature.kind;
}

/* Unlike `caller_environment`, this also stops at the core's own class bodies. */
static VALUE defining_environment(Frame *frame) {
  for (const Frame *each = frame; !has_booted && each; each = each->caller) {
    if (is_native_frame(each) || !each->environment) continue;
    long kind = environment_kind(each->environment);
    if (kind == KIND_CLASS_BODY || kind == KIND_FILE) return (VALUE)each->environment;
  }
  return caller_environment(frame);
}

/* The caller's lexical scope, for `private` and its like; or nil if the caller is in a method's body. */
PRIMITIVE(calls) VALUE definition_scope(Frame *frame) {
  VALUE environment = defining_environment(frame);
  if (environment == NIL || is_method_body((Environment *)environment)) return NIL;
  return (VALUE)((Environment *)environment)->callee->lexical;
}

PRIMITIVE(reads) bool environment_has_block(Environment *environment) {
  while (environment->callee->outer) environment = environment->callee->outer;
  return environment->registers[BLOCK_REGISTER] != NIL;
}

PRIMITIVE(reads) VALUE local_state(void) { return context.local_state ?: NIL; }
PRIMITIVE(writes, result = state) VALUE set_local_state(VALUE state) { return context.local_state = state; }

/* A block that is not a lambda has no optional arguments to count. The core's methods count as C functions do. */
PRIMITIVE(pure) long code_arity(Code *code, bool is_strict) {
  Signature signature = signature_of(code);
  long mandatory = signature.required + signature.post;
  bool takes_keywords = signature.keywords || signature.keyword_rest, needs_keyword = false;
  if (code_is_core(code)) return signature.optional || signature.rest || takes_keywords ? -1 : mandatory;
  if (signature.flags & CODE_SHOWN_AS_REST) return -1;
  for (long index = 0; index < signature.keywords; index++) needs_keyword |= read_integer(&signature.keyword_flags);
  bool is_open = signature.rest || (is_strict && (signature.optional || (takes_keywords && !needs_keyword)));
  return is_open ? -(mandatory + needs_keyword) - 1 : mandatory + needs_keyword;
}

/* What an instruction calls, as [name, is on self, has a block], where a `super` has the name `super`. Otherwise nil. */
PRIMITIVE(allocates) VALUE code_call_at(Code *code, long instruction) {
  if (instruction < 0) return NIL;
  const Linked *linked = code_linked(code);
  if (linked->opcodes[instruction] == OPCODE_super) return (VALUE)array_from((VALUE[]){SYMBOL("super"), TRUE_VALUE, FALSE_VALUE}, 3);
  if (linked->opcodes[instruction] != OPCODE_send) return NIL;
  const struct insn_send *send = code_instruction(linked, instruction);
  const VALUE call[] = {send->cache.name, box_bool(send->cache.flags & CALL_FUNCTIONAL), box_bool(send->block != ABSENT_REGISTER)};
  return (VALUE)array_from(call, 3);
}

PRIMITIVE(writes) void callable_set_lexical(Proc *block, Lexical *lexical) {
  code_note_refinements(block->callable.code);
  store_reference(block, (VALUE *)&block->callable.lexical, (VALUE)lexical);
}
