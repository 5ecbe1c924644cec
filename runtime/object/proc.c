#include "object/proc.h"

#include "pyrope.h"

Proc *proc_copy(Proc *proc, Module *klass) {
  Proc *copy = allocate_object(TYPE_PROC, klass->id, sizeof *copy);
  Header header = copy->callable.header;
  header.detail = proc->callable.header.detail;
  *copy = *proc;
  copy->callable.header = header;
  if (proc->origin == NIL) copy->origin = (VALUE)proc;
  klass->is_instantiated = true;
  return copy;
}

Proc *proc_to_lambda(Proc *proc) {
  Proc *copy = proc_copy(proc, class_table[CLASS_Proc]);
  copy->callable.header.detail |= CALLABLE_STRICT;
  copy->origin = NIL;
  return copy;
}

Proc *proc_rebind(Proc *proc, VALUE self, bool is_instance_eval) {
  if (!proc->callable.code) return proc;
  Lexical *lexical = lexical_new(proc->callable.lexical, self, true, is_instance_eval);
  Proc *copy = proc_copy(proc, class_table[CLASS_Proc]);
  copy->callable.lexical = lexical;
  copy->self = self;
  return copy;
}

static VALUE call_bound_method(Frame *frame, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv,
                               VALUE block) {
  (void)self;
  const Proc *proc = (Proc *)callee;
  return call_entry(frame, (Method *)proc->origin, proc->self, arguments, argv, block);
}

Proc *method_proc(Method *method, VALUE self) {
  Proc *proc = allocate_cleared_object(TYPE_PROC, CLASS_Proc, sizeof *proc);
  proc->callable.header.detail = CALLABLE_STRICT | PROC_REIFIED;
  proc->callable.entry = call_bound_method;
  proc->self = self;
  proc->origin = (VALUE)method;
  return proc;
}

static VALUE body_of(const Proc *proc) { return (VALUE)proc->callable.code ?: proc->origin; }

bool proc_equal(Proc *proc, Proc *other) {
  return body_of(proc) == body_of(other) && proc->callable.outer == other->callable.outer &&
         proc->self == other->self && is_lambda(proc) == is_lambda(other);
}

long proc_hash_code(Proc *proc) {
  return hash_code_combine(identity_hash_code(body_of(proc)), identity_hash_code((VALUE)proc->callable.outer ?: NIL));
}
