def attempt
  yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

class Safe
  SECRET = 1
  private_constant :SECRET

  protected def guarded = 1
  private def hidden = 2
  def parent = super
end

attempt { missing }
attempt { nil.missing }
attempt { Safe.missing }
attempt { Kernel.missing }
attempt { Safe.new.guarded }
attempt { Safe.new.hidden }
attempt { Safe.new.parent }
attempt { Safe::SECRET }
attempt { Safe::Absent }
attempt { Safe.const_get("lower") }
attempt { Safe.instance_method(:absent) }
attempt { Safe.class_variable_get(:@@absent) }
attempt { Safe.new.instance_variable_get(:plain) }
attempt { Class.new(1) }
attempt { Class.allocate.new }
attempt { Safe.singleton_class.new }
attempt { 1.clone(freeze: false) }
attempt { RuntimeError.new("one", "two") }
attempt { Safe.const_get("\xff") }
attempt { throw :nowhere }
attempt { raise 1 }
attempt { raise "message", cause: 1 }
attempt { [].first(nil) }
attempt { [].first(2**64) }
attempt { [].first("1") }
attempt { ->(a, b = 1, key:) {}.call }
attempt { Safe.freeze.attr_reader(:late) }

begin
  Safe.new.send(:hidden, 1)
rescue ArgumentError => e
  puts e.message << " (messages can be changed)"
end
