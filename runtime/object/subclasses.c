#include "object/subclasses.h"

#include "object/names.h"
#include "pyrope.h"

void subclasses_leave(Module *klass) {
  if (!klass->sibling_link) return;
  *klass->sibling_link = klass->next_sibling;
  if (klass->next_sibling) klass->next_sibling->sibling_link = klass->sibling_link;
  klass->sibling_link = NULL;
}

void subclasses_join(Module *klass) {
  subclasses_leave(klass);
  if (klass->kind != MODULE_CLASS || klass->superclass == NIL) return;
  Module **head = &((Module *)klass->superclass)->first_subclass;
  if ((klass->next_sibling = *head)) klass->next_sibling->sibling_link = &klass->next_sibling;
  klass->sibling_link = head;
  *head = klass;
}

Array *class_subclasses(Module *klass) {
  long count = 0;
  for (const Module *each = klass->first_subclass; each; each = each->next_sibling) count++;
  /* This may collect some of them, but nothing below allocates. */
  Array *found = array_new(count);
  for (Module *each = klass->first_subclass; each; each = each->next_sibling) {
    if (each->id != CLASS_Hidden && !is_hidden_module(each)) array_push(found, (VALUE)each);
  }
  return found;
}
