/* Weak references, from which the weak maps and finalizers are built. */
#include "heap/vector.h"
#include "pyrope.h"
#include "vm/settings.h"

typedef struct Weak {
  Foreign foreign;
  VALUE target; /* `undefined` once collected */
  long notice;  /* if not zero, reported by `weak_take_notices` at that point */
} Weak;

static const ForeignType weak_type = {.name = "weak reference"};

static Vector references, notices;
static size_t old_references;

static void sweep(bool full) {
  size_t kept = full ? 0 : old_references;
  for (size_t index = kept; index < references.length; index++) {
    Weak *weak = (Weak *)references.items[index];
    if (!heap_survives((VALUE)weak)) continue;
    if (heap_survives(weak->target)) {
      references.items[kept++] = (VALUE)weak;
      continue;
    }
    weak->target = UNDEFINED;
    if (weak->notice) vector_push(&notices, box_fixnum(weak->notice));
  }
  references.length = old_references = kept;
  if (notices.length) request_interrupt();
}

PRIMITIVE(allocates) Foreign *weak_new(VALUE target, long notice) {
  Weak *weak = foreign_new(&weak_type, sizeof *weak);
  weak->target = target;
  weak->notice = notice;
  if (!references.capacity) heap_add_weak_table(sweep);
  vector_push(&references, (VALUE)weak);
  return &weak->foreign;
}

PRIMITIVE(writes) VALUE weak_get(Foreign *weak) { return ((Weak *)weak)->target; }

PRIMITIVE(writes) bool weak_has_notices(void) { return notices.length > 0; }
/* Any one of them, or nil. */
PRIMITIVE(writes) VALUE weak_take_notice(void) { return notices.length ? notices.items[--notices.length] : NIL; }

/* Objects do not move, so this stands for one for as long as it lives. */
PRIMITIVE(pure) Word identity_of(VALUE object) { return object; }

PRIMITIVE(writes) void heap_stress(bool is_on) { settings.stress_gc = is_on; }
