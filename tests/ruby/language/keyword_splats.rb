# The Hash that `**` passes on is a copy with the same class, instance variables and default.
class Options < Hash
  attr_accessor :source
end

def rest(known: 0, **others) = others
def positional(hash) = hash
def forward(...) = rest(...)

options = Options.new(7).update(known: 1, other: 2)
options.source = :file
[rest(**options), positional(**options), forward(**options), send(:rest, **options)].each do |copy|
  p [copy.class, copy.source, copy[:absent], copy.keys, copy.equal?(options)]
end
p rest(**Hash.new { |_, key| key }.update(a: 1))[:absent], rest(b: 1, **options).class

# After an empty `**`, only a block with nothing but required parameters takes a lone Array apart.
none = {}
flagged = Hash.ruby2_keywords_hash({})
[proc { |a, b| [a, b] }, proc { |a, b = 3| [a, b] }, proc { |a, b, **| [a, b] }].each do |block|
  p [block.call([1, 2]), block.call([1, 2], **none), block.send(:call, [1, 2], **none), block.call(*[[1, 2], flagged])]
end

# Keywords stay keywords through `yield`, `Proc#call` and `ruby2_keywords`.
ruby2_keywords def relay(*arguments) = yield(*arguments)
receiver = proc { |name = "none", level: 0| [name, level] }
p relay(level: 1, &receiver), relay("a", {level: 1}, &receiver), receiver.call(level: 2)
p proc { |*arguments| receiver.yield(*arguments) }.ruby2_keywords.call("b", level: 3)

# An empty Hash gives its class and its default to `**rest` through `new`, `send`, `call` and `yield` too.
class Settings < Hash; end
class Client
  def initialize(**rest) = p([rest.class, rest.default])
end
def traits(first, **rest) = p([first, rest.class, rest.default])
def positional(*all) = p(all)
def yield_keywords(hash, *values) = yield(*values, **hash)

empty = Settings.new(5)
2.times do
  Client.new(**empty)
  Client.public_send(:new, **empty)
  send(:traits, 1, **empty)
  send("traits", 2, **empty)
  send(:positional, **empty)
  p((send(:traits, **empty) rescue $!.message))
  ->(**rest) { p rest.class }.call(**empty)
  proc { |first, second, **rest| p [first, second, rest.class] }.call([1, 2], **empty)
  yield_keywords(empty) { |first, **rest| p [first, rest.class] }
  yield_keywords(empty, [1, 2]) { |first, second| p [first, second] }
end
