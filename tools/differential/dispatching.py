"""Sites that meet many classes, while methods, ancestors and constants change and new code is loaded.

It aims at the caches of calls and queries, and at their invalidation.
"""

from tools.differential.grammar import Grammar, Rule

_PRELUDE = """\
$VERBOSE = nil
def load_text(text)
  File.write(path = "./loaded_#{$$}.rb", text)
  load path
ensure
  File.delete(path)
end

def attempt
  yield
rescue NameError, ArgumentError, TypeError => error
  error.class
end
"""

_CASE = """\
module Case#K
  LIMIT = 1
  module Extra; def size = 100 + (defined?(super) ? super : 0); end
  module Late; end
  class Base
    def initialize = @size = 1
    def size = @size
    def limit = LIMIT
    def own = size + self.size
    def inspect = self.class.name.to_s[/\\w+\\z/].to_s
  end
  class Heir < Base; def size = super + 1; end
  class Plain < Base; include Late; end
  class Reader < Base; attr_accessor :size; end
  class Defined < Base; define_method(:size) { 2.5 }; end
  class Missing < Base
    undef size
    def method_missing(name, *) = name == :size ? 7 : super
    def respond_to_missing?(name, _) = name == :size
  end
  def self.visit(item) = Q
  def self.run
    items = [Heir.new, Base.new, O, O, O, O, O]
    6.times do |round|
      attempt { D } if round == 2
      attempt { D } if round == 4
      results = items.map.with_index do |item, index|
        attempt { D } if round == 3 && index == 2
        attempt { visit(item) }
      end
      puts "#K #{round} #{results}"
    end
  end
  run
end
"""

_OBJECTS = [
    *["Plain.new", "Heir.new", "Reader.new", "Defined.new", "Missing.new", "Class.new(Heir).new", "Plain.new.freeze"],
    *["Base.new.extend(Extra)", "Base.allocate", "[1, 2]", "'abc'", ":abcd", "3", "nil", "{ a: 1 }", "(1..4)"],
]
_QUERIES = [
    *["item.size", "item.size", "item&.size", "item.own", "item.limit", "item.send(:size)", "item.public_send(:size)"],
    *["item.respond_to?(:size)", "item.is_a?(M)", "M === item", "item.instance_of?(K)", "item.nil?", "!item"],
    *["item == item", "item != nil", "[item].map(&:size)", "item.method(:size).call", "defined?(item.size)", "LIMIT"],
    *["(case item when K then 1 when M then 2 else 3 end)", "item.class.method_defined?(:size)", "item.dup.size"],
    *[
        "K.new.size",
        "[item].include?(1)",
        "{ item => 1 }.key?(item)",
        "item.frozen?",
        "Array(item).size",
        "[*item].size",
    ],
]
_DEFINITIONS = [
    *["def size = 20", "def size = super * 2", "def size(extra) = 0", "private def size = 21", "attr_reader :size"],
    *["protected def size = 22", "undef size", "alias size limit", "define_method(:size) { @size.to_f }", "LIMIT = 9"],
    *[
        "def nil? = true",
        "def ! = 5",
        "def ==(other) = false",
        "def is_a?(other) = :maybe",
        "def self.===(other) = true",
    ],
    *["def respond_to?(*) = false", "def method_missing(*) = [8]", "def initialize = (@other = 0; @size = 3.5)"],
    *["def hash = 1", "def to_a = [1, 2, 3]", "def initialize_copy(other) = @size = 30", "def self.new = allocate"],
]
_DISTURBANCES = [
    *["K.class_eval('F')", "K.class_eval('F')", "load_text('module Case#K; class K; F; end; end')"],
    *[
        "Late.module_eval('F')",
        "Extra.module_eval('F')",
        "items[1].singleton_class.class_eval('F') if Base === items[1]",
    ],
    *["K.include(Extra)", "K.prepend(Extra)", "Late.include(Extra)", "K.prepend(Late)", "items.first.extend(Extra)"],
    *["K.remove_method(:size)", "K.send(:private, :size)", "K.send(:public, :size)", "const_set(:LIMIT, 2)"],
    *["Late.const_set(:LIMIT, 3)", "remove_const(:LIMIT)", "items.rotate!", "items << O", "const_set(:Plain, Reader)"],
    *["items.first.instance_variable_set(:@size, 'text')", "GC.start"],
]

GRAMMAR = Grammar(
    _PRELUDE,
    [_CASE],
    {
        "Q": Rule(["[U, U, U]"]),
        "U": Rule([f"attempt {{ {each} }}" if index % 2 else each for index, each in enumerate(_QUERIES)]),
        "O": Rule(_OBJECTS),
        "D": Rule(_DISTURBANCES),
        "F": Rule(_DEFINITIONS),
        "K": Rule(["Base", "Base", "Heir", "Plain", "Reader", "Missing"]),
        "M": Rule(["Base", "Heir", "Extra", "Late", "Comparable", "Enumerable"]),
    },
)
