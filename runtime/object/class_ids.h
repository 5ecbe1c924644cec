/* Between class.c and class_ids.c. */
#pragma once

#include "native/native.h"

void class_ids_boot(void);

/* Ids go in pairs, as native code expects: the second is for the singleton class of the first's module. */
uint32_t class_id_take(void);
bool is_first_class_id(uint32_t id);

/* Gives it its predicted pair, if there is one and it is not too late. */
void class_ids_claim(Module *module);
void name_main_slots(const PredictedClass *predicted);

Module *ensure_singleton(VALUE object);
