#include "native/support.h"

void slot_assign_first(Object *object, long slot) { slot_prepare(object, slot); }
