# Symbols made from Strings are collected once there are many, but never while something still refers to one.
holder = Class.new
object = holder.new
list = ["kept_#{1}".to_sym]
table = { "key_#{2}".to_sym => "value_#{3}".to_sym }
holder.define_method("first_#{4}") { __method__ }
holder.alias_method("second_#{5}", "first_#{4}")
holder.remove_method("first_#{4}")
holder.const_set("Constant#{6}", 6)
object.instance_variable_set("@field_#{7}", 7)
reader = "size_#{8}".to_sym.to_proc
record = Struct.new("member_#{9}".to_sym).new(9)
fiber = Fiber.new { Fiber.yield("parked_#{10}".to_sym.then { |symbol| [symbol, Fiber.yield].first }) }
fiber.resume

before = Symbol.all_symbols.size
150_000.times { |number| "passing_#{number}".to_sym.name }
GC.start
p Symbol.all_symbols.size - before < 75_000

p list, table, object.send("second_#{5}"), holder.instance_methods(false), holder.constants, object.instance_variables
p reader.inspect[/&:\w+/], record, fiber.resume, list.first.equal?("kept_#{1}".to_sym), "passing_7".to_sym
