/* Procs made from other Procs, and from methods. */
#pragma once

#include "vm/call.h"

PRIMITIVE(pure, speculatable) static inline bool is_lambda(Proc *proc) { return proc->callable.header.detail & CALLABLE_STRICT; }
PRIMITIVE(reads)
static inline bool is_literal_block(Proc *proc) { return !(proc->callable.header.detail & PROC_REIFIED); }
PRIMITIVE(pure) static inline VALUE proc_self(Proc *proc) { return proc->self; }
PRIMITIVE(pure) static inline VALUE proc_origin(Proc *proc) { return proc->origin; }

PRIMITIVE(allocates) Proc *proc_copy(Proc *proc, Module *klass);
PRIMITIVE(allocates) Proc *proc_to_lambda(Proc *proc);
/* The block as `instance_eval` or else `class_eval` runs it. */
PRIMITIVE(allocates) Proc *proc_rebind(Proc *proc, VALUE self, bool is_instance_eval);
/* A lambda that calls the method. */
PRIMITIVE(allocates) Proc *method_proc(Method *method, VALUE self);

PRIMITIVE(pure) bool proc_equal(Proc *proc, Proc *other);
PRIMITIVE(pure) long proc_hash_code(Proc *proc);
