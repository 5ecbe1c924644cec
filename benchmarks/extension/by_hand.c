/* What compare.rb measures the extension against: `tarai` as a C programmer would write it. */
#include <ruby.h>

static long tarai(long x, long y, long z) {
  return x <= y ? y : tarai(tarai(x - 1, y, z), tarai(y - 1, z, x), tarai(z - 1, x, y));
}

static VALUE call_tarai(VALUE self, VALUE x, VALUE y, VALUE z) {
  return (void)self, LONG2NUM(tarai(NUM2LONG(x), NUM2LONG(y), NUM2LONG(z)));
}

void Init_by_hand(void) { rb_define_singleton_method(rb_define_module("WorkInC"), "tarai", call_tarai, 3); }
