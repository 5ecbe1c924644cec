/* Kahan-Babuska summation: what rounding loses in each addition is added up apart, and given back at the end. */
#pragma once

#include "collection/array.h"
#include "number/float.h"

/* Fails unless all the items are Floats. */
PRIMITIVE(reads, partial) static inline bool array_try_sum_floats(Array *array, double total, double *result) {
  double error = 0;
  for (long index = 0; index < array->length; index++) {
    if (!is_float(array_get(array, index))) return false;
    error += float_addition_error(total, unbox_float(array_get(array, index)));
    total += unbox_float(array_get(array, index));
  }
  *result = total + error;
  return true;
}
