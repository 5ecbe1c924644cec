# Each walk of a very deep structure either finishes or raises SystemStackError.
require "json"

Link = Struct.new(:rest)

def nest(depth = 100_000) = depth.times.inject(nil) { |inner, _| yield inner }

list = nest(1_000_000) { Link.new(it) }
GC.start
p list.rest.rest.class

walks = {
  inspect: ->(value, _) { value.inspect }, hash: ->(value, _) { value.hash }, equal: ->(value, copy) { value == copy },
  marshal: ->(value, _) { Marshal.dump(value) }, json: ->(value, _) { JSON.generate(value, max_nesting: false) }
}
wrappers = { array: ->(inner) { [inner] }, hash: ->(rest) { { rest: } }, struct: Link.method(:new) }
wrappers.each do |kind, wrap|
  value, copy = Array.new(2) { nest(&wrap) }
  walks.each do |name, walk|
    begin
      walk.call(value, copy)
    rescue SystemStackError
      nil
    end
    puts "#{kind} #{name}"
  end
end
