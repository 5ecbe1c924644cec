/* Environments and lexical scopes. */
#include "loading/bodies.h"
#include "native/native.h"
#include "pyrope.h"

static size_t environment_size(const Signature *signature) { return sizeof(Environment) + signature->register_count * sizeof(VALUE); }

static const Header running_header = {.class_id = CLASS_Hidden, .type = TYPE_ENVIRONMENT, .detail = ENVIRONMENT_RUNNING};

Environment *frame_move_to_heap(Frame *frame) {
  const VALUE *words = (const VALUE *)frame->environment;
  size_t size = environment_size(&frame->environment->callee->code->linked->signature);
  VALUE *moved = heap_allocate(CONTENTS_OBJECTS, size);
  /* The words have just been stored one by one, so the wide loads of memcpy would stall. */
  for (size_t index = 1; index < size / sizeof(VALUE); index++) {
    VALUE word = words[index];
    __asm__("" : "+r"(word));
    moved[index] = word;
  }
  *(Header *)moved = running_header;
  return frame->environment = (Environment *)moved;
}

Environment *environment_allocate(Callable *callee, VALUE self, VALUE block) {
  const Signature *signature = &code_linked(callee->code)->signature;
  Environment *environment = heap_allocate(CONTENTS_OBJECTS, environment_size(signature));
  environment->header = running_header;
  environment->callee = callee;
  environment->frame_locals = NIL;
  environment->registers[SELF_REGISTER] = self;
  environment->registers[BLOCK_REGISTER] = block;
  for (long index = 0; index < signature->local_count; index++) environment->registers[FIRST_LOCAL_REGISTER + index] = NIL;
  return environment;
}

Environment *environment_new(Code *code, VALUE self, Lexical *lexical, VALUE outer) {
  Proc *callee = allocate_cleared_object(TYPE_PROC, CLASS_Hidden, sizeof *callee);
  callee->callable = (Callable){callee->callable.header, code->entry, code, lexical, outer == NIL ? NULL : (Environment *)outer};
  callee->self = self;
  callee->origin = NIL;
  if (lexical_has_refinements(lexical)) code_note_refinements(code);
  if (outer == NIL) native_scope_entered(code, lexical);
  const Linked *volatile linked = code_linked(code); /* an earlier run may have left nothing else to keep it */
  Environment *environment = environment_allocate(&callee->callable, self, NIL);
  if (linked) body_link_weakly(code);
  return environment;
}

VALUE environment_run(Frame *frame, Environment *environment) {
  if (needs_attention() && pay_attention(frame) == UNWIND) return UNWIND;
  return vm_run(frame, environment, environment->callee->code->linked->instructions, false);
}

VALUE environment_method(Environment *environment) {
  while (environment && environment->callee->header.type != TYPE_METHOD) environment = environment->callee->outer;
  return environment ? (VALUE)environment->callee : NIL;
}

void environment_set_lexical(Environment *environment, Lexical *lexical) {
  size_t size = environment->callee->header.type == TYPE_METHOD ? sizeof(Method) : sizeof(Proc);
  Callable *copy = memcpy(heap_allocate(CONTENTS_OBJECTS, size), environment->callee, size);
  copy->header.flags = 0;
  copy->lexical = lexical;
  code_note_refinements(copy->code);
  store_reference(environment, (VALUE *)&environment->callee, (VALUE)copy);
}

/* Blocks share $~ and $_ with the code around them. */
static Environment *home_of(Environment *environment) {
  while (environment->callee->outer) environment = environment->callee->outer;
  return environment;
}

VALUE frame_local_get(Environment *environment, long which) {
  VALUE locals = home_of(environment)->frame_locals;
  return is_array(locals) ? array_at((Array *)locals, which) : which == FRAME_LAST_MATCH ? locals : NIL;
}

void frame_local_set(Environment *environment, long which, VALUE value) {
  Environment *home = home_of(environment);
  if (!is_array(home->frame_locals)) {
    _Static_assert(FRAME_LAST_MATCH == 0, "it comes first");
    if (LIKELY(which == FRAME_LAST_MATCH)) return store_reference(home, &home->frame_locals, value);
    if (value == NIL) return;
    store_reference(home, &home->frame_locals, (VALUE)array_from((VALUE[]){home->frame_locals, NIL}, 2));
  }
  Array *locals = (Array *)home->frame_locals;
  if (which < locals->length) array_set(locals, which, value);
  else array_push(locals, value);
}

Lexical *lexical_new(Lexical *parent, VALUE module, bool skips_constants, bool is_instance_eval) {
  Lexical *lexical = allocate_object(TYPE_LEXICAL, CLASS_Hidden, sizeof *lexical);
  *lexical = (Lexical){lexical->header, module, parent, NIL, VISIBILITY_PUBLIC, skips_constants, is_instance_eval, parent && parent->is_core};
  return lexical;
}

Lexical *lexical_top_level(void) {
  Lexical *lexical = lexical_new(NULL, (VALUE)class_table[CLASS_Object], false, false);
  lexical->visibility = VISIBILITY_PRIVATE;
  return lexical;
}

Lexical *lexical_copy(Lexical *lexical) {
  Lexical *copy = allocate_object(TYPE_LEXICAL, CLASS_Hidden, sizeof *copy);
  *copy = *lexical;
  copy->header.flags = 0;
  return copy;
}

static const Callable *as_callable(VALUE value) {
  static const Callable nothing;
  return is_proc(value) || has_type(value, TYPE_METHOD) ? (Callable *)value : &nothing;
}

VALUE callable_code(VALUE callable) { return (VALUE)as_callable(callable)->code ?: NIL; }
VALUE callable_lexical(VALUE callable) { return (VALUE)as_callable(callable)->lexical ?: NIL; }
VALUE callable_outer(VALUE callable) { return (VALUE)as_callable(callable)->outer ?: NIL; }
