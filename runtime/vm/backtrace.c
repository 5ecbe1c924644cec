/* Walking the frames, VM and native alike. */
#include "native/native.h"
#include "pyrope.h"
#include "vm/units.h"

/* The nearest frame that runs a user's code, if it has an Environment. */
static Frame *caller_with_environment(Frame *frame, unsigned wanted) {
  for (; frame; frame = frame->caller) {
    if (is_native_frame(frame)) {
      const NativeSite *site = frame_site(frame);
      if (site->environment >= wanted) return frame;
      for (; site; site = site_outer(site)) {
        if (!(numbered_unit(site->code.unit)->flags & UNIT_CORE)) return NULL;
      }
    } else if (frame->position && !code_is_core(frame->environment->callee->code)) {
      return frame;
    }
  }
  return NULL;
}

VALUE caller_environment(Frame *frame) {
  Frame *caller = caller_with_environment(frame, SHOWS_OWN);
  return caller ? (VALUE)frame_capture(caller) : NIL;
}

VALUE caller_frame_local(Frame *frame, long which) {
  Frame *caller = caller_with_environment(frame, SHOWS_HOME);
  return caller ? frame_local_get(caller->environment, which) : NIL;
}

/* Where `set_caller_frame_local` would store, or nil. For a block of the core's that a user's method will call. */
PRIMITIVE(calls) VALUE caller_frame_locals_holder(Frame *frame) {
  Frame *caller = caller_with_environment(frame, SHOWS_HOME);
  return caller ? (VALUE)frame_capture(caller) : NIL;
}

PRIMITIVE(calls, result = bool) VALUE is_frame_local_kept(Frame *frame) {
  return box_bool(caller_with_environment(frame, SHOWS_HOME));
}

VALUE set_caller_frame_local(Frame *frame, long which, VALUE value) {
  Frame *caller = caller_with_environment(frame, SHOWS_HOME);
  if (caller) frame_local_set(caller->environment, which, value);
  return NIL;
}

static void add_location(Array *locations, Code *code, long instruction) {
  array_push(locations, (VALUE)code);
  array_push(locations, box_fixnum(instruction));
}

Array *backtrace_capture(Frame *frame, long limit) {
  Array *locations = array_new(ARRAY_INLINE_LIMIT - 1);
  for (; frame && (limit < 0 || locations->length < 2 * limit); frame = frame->caller) {
    if (is_native_frame(frame)) {
      for (const NativeSite *site = frame_site(frame); site; site = site_outer(site))
        add_location(locations, referenced_code(site->code), site->instruction);
    } else if (frame->caller) {
      Code *code = frame->environment->callee->code;
      add_location(locations, code, frame->position ? code_instruction_index(code->linked, frame->position) : -1);
    }
  }
  if (limit >= 0 && locations->length > 2 * limit) array_truncate(locations, 2 * limit);
  return locations;
}
