/* Leaving native code for the VM.
 *
 * A failed check passes its live values, as raw words, to one routine, along with a script that the optimizer wrote for
 * that exit. The script rebuilds the objects that were never allocated and the frames that were inlined.
 */
#pragma once

#include "native/native.h"

/* `script` is a run of integers, as in an image: see emit/exit_script.py. */
VALUE native_exit(Frame *caller, NativeFunction *function, const char *script, const VALUE *live) COLD;

/* The same for a NativeLoop, which hands its outermost frame back to the VM that it came from. This is how
 * such a function normally ends, so it is not COLD: the C compiler would take all that leads here for cold too. */
VALUE native_exit_loop(Frame *frame, NativeFunction *function, const char *script, const VALUE *live);

/* What a function that is called directly returns. Unless `is_normal`, its caller exits with `native_boxed_result`:
 * the callee is unwinding, or its result has another type, or the VM changed something that the caller may rely on. */
typedef struct ValueOutcome {
  VALUE value;
  long is_normal;
} ValueOutcome;

typedef struct WordOutcome {
  Word value;
  long is_normal;
} WordOutcome;

typedef struct FloatOutcome {
  double value;
  long is_normal;
} FloatOutcome;

extern VALUE native_boxed_result;

ValueOutcome native_exit_value(Frame *caller, NativeFunction *function, const char *script, const VALUE *live) COLD;
WordOutcome native_exit_word(Frame *caller, NativeFunction *function, const char *script, const VALUE *live) COLD;
FloatOutcome native_exit_float(Frame *caller, NativeFunction *function, const char *script, const VALUE *live) COLD;
