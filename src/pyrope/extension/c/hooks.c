/* The C half of hooks.rb: it stands in for the methods by which an application changes modules. */
#include "support.h"

#include <ruby/ractor.h>

static VALUE originals;
/* The numbers of the originals, by name. A few names occur twice, so Module's, Thread's and Ractor's are kept apart. */
enum { ON_MODULE, ON_THREAD, ON_RACTOR, ON_OTHER, PLACE_COUNT };
static VALUE numbers[PLACE_COUNT];

static VALUE keep_original(VALUE self, VALUE method) {
  rb_ary_push(originals, method);
  return (void)self, LONG2NUM(RARRAY_LEN(originals) - 1);
}

/* The arguments are the number that `keep_original` gave, the receiver, and the method's own. */
static VALUE call_original(int count, VALUE *values, VALUE self) {
  rb_check_arity(count, 2, UNLIMITED_ARGUMENTS);
  VALUE original = rb_ary_entry(originals, NUM2LONG(values[0]));
  return (void)self, rb_funcall_passing_block_kw(original, rb_intern("bind_call"), count - 1, values + 1,
                                                 RB_PASS_CALLED_KEYWORDS);
}

/* `private` without arguments acts on the nearest Ruby frame, so only C can stand in for it. */
static VALUE perform_action(int place, int count, VALUE *values, VALUE self) {
  VALUE name = ID2SYM(rb_frame_this_func()), arguments = rb_ary_new_from_values(count, values);
  bool is_freezing = name == ID2SYM(rb_intern("freeze"));
  if (is_freezing) rb_funcall(bridge, rb_intern("before_freezing"), 1, self);
  if (place == ON_RACTOR) rb_funcall(bridge, rb_intern("admit_ractors"), 0);
  VALUE call = rb_ary_cat(rb_assoc_new(rb_hash_aref(numbers[place], name), self), values, count);
  VALUE result = call_original(count + 2, RARRAY_PTR(call), bridge);
  RB_GC_GUARD(call);
  if (!is_freezing && place != ON_RACTOR) rb_funcall(bridge, rb_intern("notice_action"), 4, name, self, arguments, result);
  return result;
}

static VALUE on_module(int count, VALUE *values, VALUE self) { return perform_action(ON_MODULE, count, values, self); }
static VALUE on_thread(int count, VALUE *values, VALUE self) { return perform_action(ON_THREAD, count, values, self); }
static VALUE on_ractor(int count, VALUE *values, VALUE self) { return perform_action(ON_RACTOR, count, values, self); }
static VALUE on_other(int count, VALUE *values, VALUE self) { return perform_action(ON_OTHER, count, values, self); }

static VALUE replace_action(VALUE self, VALUE scope, VALUE name, VALUE original, VALUE is_public) {
  static VALUE (*const actions[PLACE_COUNT])(int, VALUE *, VALUE) = {on_module, on_thread, on_ractor, on_other};
  int place = scope == rb_cModule ? ON_MODULE : scope == rb_cThread ? ON_THREAD : scope == CLASS_OF(rb_cRactor) ? ON_RACTOR : ON_OTHER;
  rb_hash_aset(numbers[place], name, keep_original(self, original));
  VALUE (*action)(int, VALUE *, VALUE) = actions[place];
  rb_ext_ractor_safe(true);
  if (RTEST(is_public)) rb_define_method(scope, rb_id2name(SYM2ID(name)), action, -1);
  else rb_define_private_method(scope, rb_id2name(SYM2ID(name)), action, -1);
  rb_ext_ractor_safe(false);
  return self;
}

/* CRuby has no call that gives a TracePoint's events, but they are the first member of its data. */
static rb_event_flag_t events_of(VALUE trace) {
#if RUBY_API_VERSION_CODE >= 30300
  return *(rb_event_flag_t *)RTYPEDDATA_GET_DATA(trace);
#else
  return *(rb_event_flag_t *)RTYPEDDATA_DATA(trace);
#endif
}

static VALUE sees_inside_methods(VALUE self, VALUE trace) {
  rb_event_flag_t harmless = RUBY_EVENT_CLASS | RUBY_EVENT_END | RUBY_EVENT_RAISE | RUBY_EVENT_THREAD_BEGIN |
                             RUBY_EVENT_THREAD_END | RUBY_EVENT_FIBER_SWITCH | RUBY_EVENT_SCRIPT_COMPILED;
  bool is_trace = RB_TYPE_P(trace, T_DATA) && RTEST(rb_obj_is_kind_of(trace, rb_path2class("TracePoint")));
  return (void)self, box_bool(is_trace && (events_of(trace) & RUBY_EVENT_TRACEPOINT_ALL & ~harmless));
}

static VALUE notice_from_ractor(VALUE self) { return (void)self, suspect_caches(), Qtrue; }

void define_hooks(VALUE module) {
  rb_gc_register_mark_object(originals = rb_ary_new());
  for (int place = 0; place < PLACE_COUNT; place++) rb_gc_register_mark_object(numbers[place] = rb_hash_new());
  rb_define_singleton_method(module, "keep_original", keep_original, 1);
  rb_define_singleton_method(module, "replace_action", replace_action, 4);
  rb_define_singleton_method(module, "sees_inside_methods?", sees_inside_methods, 1);
  rb_ext_ractor_safe(true);
  rb_define_singleton_method(module, "call_original", call_original, -1);
  rb_define_singleton_method(module, "notice_from_ractor", notice_from_ractor, 0);
  rb_ext_ractor_safe(false);
}
