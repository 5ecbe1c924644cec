/* TracePoints with a callback in C, and the frames of the running fiber. */
#include "boundary.h"
#include "native/native.h"
#include "ruby/debug.h"

static VALUE run_hook(const Closure *closure, int count, const VALUE *values, VALUE block) {
  (void)count, (void)block;
  ((void (*)(VALUE, void *))closure->function)(values[0], (void *)closure->data);
  return NIL;
}

API VALUE rb_tracepoint_new(VALUE thread, rb_event_flag_t events, void (*function)(VALUE trace_point, void *data), void *data) {
  return RUBY_WITH_BLOCK(capi_closure(run_hook, function, (VALUE)data), "trace_point", thread, box_fixnum(events));
}

API rb_trace_arg_t *rb_tracearg_from_tracepoint(VALUE trace_point) { return (rb_trace_arg_t *)trace_point; }

/* For each of the frames that `backtrace_capture` gives: its Environment, or nil where native code keeps none. */
static VALUE environments(void) {
  Array *found = array_new(0);
  for (Frame *frame = pyrope_call->frame; frame; frame = frame->caller) {
    if (is_native_frame(frame)) {
      for (const NativeSite *site = frame_site(frame); site; site = site_outer(site))
        array_push(found, site == frame_site(frame) && site->environment == SHOWS_OWN ? (VALUE)frame_capture(frame) : NIL);
    } else if (frame->caller) {
      array_push(found, frame->position && !code_is_core(frame->environment->callee->code) ? (VALUE)frame_capture(frame) : NIL);
    }
  }
  return (VALUE)found;
}

/* The inspector is an Array with a row for each frame. */
API VALUE rb_debug_inspector_open(rb_debug_inspector_func_t function, void *data) {
  const Call *call = pyrope_call;
  VALUE trace = (VALUE)backtrace_capture(call->frame, -1);
  VALUE rows = RUBY("inspect_frames", trace, environments(), call->self, call->method ? (VALUE)call->method->owner : NIL);
  VALUE result = function((const rb_debug_inspector_t *)rows, data);
  RB_GC_GUARD(rows);
  return result;
}

enum { COLUMN_LOCATION, COLUMN_SELF, COLUMN_CLASS, COLUMN_BINDING, COLUMN_CODE };

static VALUE cell(const rb_debug_inspector_t *inspector, long index, int column) {
  return RUBY("frame_detail", (VALUE)inspector, box_word(index), box_fixnum(column));
}

API VALUE rb_debug_inspector_frame_self_get(const rb_debug_inspector_t *inspector, long index) { return cell(inspector, index, COLUMN_SELF); }
API VALUE rb_debug_inspector_frame_class_get(const rb_debug_inspector_t *inspector, long index) { return cell(inspector, index, COLUMN_CLASS); }
API VALUE rb_debug_inspector_frame_binding_get(const rb_debug_inspector_t *inspector, long index) { return cell(inspector, index, COLUMN_BINDING); }
API VALUE rb_debug_inspector_frame_iseq_get(const rb_debug_inspector_t *inspector, long index) { return cell(inspector, index, COLUMN_CODE); }

API VALUE rb_debug_inspector_backtrace_locations(const rb_debug_inspector_t *inspector) {
  VALUE locations = rb_ary_new();
  for (long index = 0; index < RARRAY_LEN((VALUE)inspector); index++) rb_ary_push(locations, cell(inspector, index, COLUMN_LOCATION));
  return locations;
}
