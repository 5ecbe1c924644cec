#include "native/detour.h"

#include "pyrope.h"

ValueOutcome native_detour_value(Frame *caller, VALUE method, VALUE self, VALUE block, bool are_required, long count, const VALUE *parameters) {
  Callable *callee = (Callable *)method;
  native_boxed_result = are_required ? callee->entry(caller, callee, self, count, parameters, block) : vm_enter_bound(caller, callee, self, count, parameters, block);
  return (ValueOutcome){native_boxed_result, native_boxed_result != UNWIND};
}

WordOutcome native_detour_word(Frame *caller, VALUE method, VALUE self, VALUE block, bool are_required, long count, const VALUE *parameters) {
  VALUE result = native_detour_value(caller, method, self, block, are_required, count, parameters).value;
  return (WordOutcome){unbox_fixnum(result), is_fixnum(result)};
}

FloatOutcome native_detour_float(Frame *caller, VALUE method, VALUE self, VALUE block, bool are_required, long count, const VALUE *parameters) {
  ValueOutcome boxed = native_detour_value(caller, method, self, block, are_required, count, parameters);
  bool is_normal = boxed.is_normal && is_float(boxed.value);
  return (FloatOutcome){is_normal ? unbox_float(boxed.value) : 0, is_normal};
}
