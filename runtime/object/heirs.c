#include "object/heirs.h"

#include <stdlib.h>

#include "heap/vector.h"
#include "object/names.h"
#include "pyrope.h"

static void join(HeirLink *link, Module *heir, Module *ancestor) {
  *link = (HeirLink){heir, ancestor->first_heir, &ancestor->first_heir};
  if (link->next) link->next->previous = &link->next;
  ancestor->first_heir = link;
}

static void leave(HeirLink *link) {
  if (!link->previous) return;
  *link->previous = link->next;
  if (link->next) link->next->previous = link->previous;
  link->previous = NULL;
}

static void leave_chain(Module *module) {
  for (HeirLink *link = module->chain_links; link && link->heir; link++) leave(link);
  free(module->chain_links);
  module->chain_links = NULL;
}

void heirs_join_superclass(Module *klass) {
  leave(&klass->superclass_link);
  if (klass->superclass != NIL) join(&klass->superclass_link, klass, (Module *)klass->superclass);
}

void heirs_join_chain(Module *module) {
  leave_chain(module);
  HeirLink *link = module->chain_links = checked_calloc(module->chain->length + 1, sizeof *link);
  for (long index = 0; index < module->chain->length; index++) {
    Module *mixin = (Module *)array_get(module->chain, index);
    if (mixin != module) join(link++, module, mixin);
  }
}

void heirs_leave(Module *module) {
  leave(&module->superclass_link);
  leave_chain(module);
}

static Array *list_heirs(Module *module, bool (*is_wanted)(Module *)) {
  long count = 0;
  HEIRS_EACH(module, link) count++;
  /* This may collect some of them, but nothing below allocates. */
  Array *found = array_new(count);
  HEIRS_EACH(module, link) {
    if (link->next && link->next->heir == link->heir) continue; /* its chain has the module twice */
    if (!is_wanted || is_wanted(link->heir)) array_push(found, (VALUE)link->heir);
  }
  return found;
}

static bool is_visible_class(Module *klass) {
  return klass->kind == MODULE_CLASS && klass->id != CLASS_Hidden && !is_hidden_module(klass);
}

Array *class_subclasses(Module *klass) { return list_heirs(klass, is_visible_class); }
Array *module_heirs(Module *module) { return list_heirs(module, NULL); }
