/* Walking the frames, VM and native alike. */
#include "heap/vector.h"
#include "native/native.h"
#include "pyrope.h"

/* The nearest frame that runs a user's code, if it has an Environment. */
static Frame *caller_with_environment(Frame *frame, unsigned wanted) {
  for (; frame; frame = frame->caller) {
    if (is_native_frame(frame)) {
      const NativeSite *site = frame_site(frame);
      if (site->environment >= wanted) return frame;
      for (; site; site = site_outer(site)) {
        if (site->code.unit >= core_unit_count) return NULL;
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

/* A VM frame is marked by its Code and the offset of its instruction, or -1. A native frame is marked by its position
 * alone, which passes for a fixnum. */
static Array *mark_frames(const Frame *frame, long limit) {
  static Vector room;
  size_t count = 0;
  for (; frame && limit != 0; frame = frame->caller, limit--) {
    if (UNLIKELY(count + 2 > room.capacity)) vector_grow(&room);
    VALUE *marks = room.items;
    if (is_native_frame(frame)) {
      marks[count++] = (VALUE)frame->position;
    } else if (frame->caller) {
      marks[count++] = (VALUE)frame->environment->callee->code;
      marks[count++] = box_fixnum(frame->position ? (const char *)frame->position - linked_instructions(frame->environment->callee->code->linked) : -1);
    }
  }
  return array_from(room.items, count);
}

Array *backtrace_mark(Frame *frame) { return mark_frames(frame, -1); }

static void add_location(Array *locations, Code *code, long instruction) {
  array_push(locations, (VALUE)code);
  array_push(locations, box_fixnum(instruction));
}

Array *backtrace_expand(Array *marks) {
  Array *locations = array_new(2 * marks->length);
  for (long index = 0; index < marks->length; index++) {
    VALUE mark = array_get(marks, index);
    if (is_fixnum(mark)) {
      for (const NativeSite *site = frame_site(&(Frame){.position = (void *)mark}); site; site = site_outer(site))
        add_location(locations, referenced_code(site->code), site->instruction);
    } else {
      const Linked *linked = code_linked((Code *)mark);
      long offset = unbox_fixnum(array_get(marks, ++index));
      add_location(locations, (Code *)mark, offset < 0 ? -1 : code_instruction_index(linked, linked->instructions + offset));
    }
  }
  return locations;
}

Array *backtrace_capture(Frame *frame, long limit) {
  Array *locations = backtrace_expand(mark_frames(frame, limit));
  if (limit >= 0 && locations->length > 2 * limit) array_truncate(locations, 2 * limit);
  return locations;
}
