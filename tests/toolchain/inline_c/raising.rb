# primitives: true
Primitive.cinit! <<~C
  static long positive(VALUE value) {
    long number = NUM2LONG(value);
    if (number <= 0) rb_raise(rb_eArgError, "%ld is not positive", number);
    return number;
  }
  static VALUE call_then_check(rb_execution_context_t *ec, VALUE self, VALUE callable) {
    return LONG2NUM(positive(rb_funcall(callable, rb_intern("call"), 0)));
  }
C

def twice(value) = Primitive.cexpr!("LONG2NUM(2 * positive(value))")
def checked(&callable) = Primitive.call_then_check(callable)

def attempt
  p yield
rescue => error
  puts "#{error.class}: #{error.message}"
end

attempt { twice(4) }
attempt { twice(-4) }
attempt { twice("4") }
attempt { checked { twice(3) } }
attempt { checked { twice(0) } }
attempt { checked { twice(3) - 7 } }
attempt { checked { break :left } }
attempt { catch(:out) { checked { throw :out, :thrown } } }

# Each fiber is left in the middle of a helper, and must still raise to its own snippet.
fibers = Array.new(2) { |index| Fiber.new { attempt { checked { Fiber.yield - index } } } }
fibers.each(&:resume).each { it.resume(-1) }

begin
  twice(0)
rescue ArgumentError => error
  p error.backtrace_locations.first.lineno
ensure
  puts "ensured"
end
