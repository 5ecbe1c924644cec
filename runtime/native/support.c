#include "native/support.h"

void slot_assign_first(Object *object, long slot) {
  if (slot_content(object, slot) == UNDEFINED) slot_prepare(object, slot);
}
