require "coverage"

$VERBOSE = nil
FILE = File.expand_path("measured/shop.txt", __dir__)

def exercise
  shop = Shop.new
  %i[tea cake soup].each { shop.price(it) }
  shop.cost(:tea)
  [nil, :tea, :cake].each { shop.label(it) }
  shop.restock
  2.times { shop.open }
end

def measure(...)
  Object.send(:remove_const, :Shop) if defined?(Shop)
  Coverage.start(...)
  load FILE
  exercise
  Coverage.result[FILE]
end

measure(methods: true)[:methods].sort_by(&:inspect).each { p it }
p measure
p Coverage.line_stub(FILE)
p measure(oneshot_lines: true)
measure(branches: true)[:branches].each { p it }

puts "plain code after instrumented code, and the other way round"
load FILE
Coverage.start
exercise
p Coverage.result

puts "suspended"
Coverage.setup(lines: true)
load FILE
p Coverage.state
Coverage.resume
Shop.new.price(:tea)
Coverage.suspend
exercise
p Coverage.result(stop: false, clear: true)[FILE], Coverage.result[FILE][:lines].compact.uniq
exercise

puts "evaluated"
[true, false].each do |flag|
  Coverage.start(lines: true, branches: true, eval: flag)
  eval("a = rand\na ? 1 : 2\n", nil, "text.rb", 2)
  p Coverage.result
end

%i[result resume suspend].each do |name|
  Coverage.public_send(name)
rescue RuntimeError => error
  p error
end
