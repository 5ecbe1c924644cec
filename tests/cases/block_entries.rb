# Blocks that are entered from outside, with more arguments than they take or with one to take apart.
BLOCKS = [proc { :none }, proc { |a| [a] }, proc { |a,| [a] }, proc { |a, b| [a, b] }, proc { |a, b, c| [a, b, c] },
          -> { :none }, ->(a) { [a] }, ->(a, b) { [a, b] }].freeze
ARGUMENTS = [[], [1], [[1]], [[1, 2]], [[1, 2, 3, 4]], [1, 2], [[1, 2], 3], [1, 2, 3, 4], [Struct.new(:to_ary).new([5, 6])]].freeze

def attempt
  yield.inspect.sub(/#<.*>/, "record")
rescue ArgumentError => error
  error.message
end

BLOCKS.each do |block|
  puts ARGUMENTS.map { |arguments| attempt { block.call(*arguments) } }.join(" | ")
  puts attempt { block.call([1, 2], key: 3) }
end
