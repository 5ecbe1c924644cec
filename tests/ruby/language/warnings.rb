def Warning.warn(message, category: nil) = puts(message.gsub(/\S*warnings\.rb/, "FILE"))

def ignores = 1
def yields = yield
def shared_name = 1

class Other
  def shared_name = yield
end

def one_of_two = 1
unless defined?(Other)
  def one_of_two = yield
end

$VERBOSE = true
one_of_two {}
2.times { ignores {} }
ignores {}
ignores(&nil)
yields {}
shared_name {}
Warning[:strict_unused_block] = true
shared_name(&:strictly)

proc { |a, b| }.curry.call(1) {}

begin
  eval("list.[] 1, ...", nil, "text")
rescue SyntaxError
  puts "refused"
end
