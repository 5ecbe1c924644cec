"""What the builder makes of idiomatic Ruby."""

import pytest

from tests.optimizer.support import optimized, specialized

CALLS_AND_ALLOCATIONS = (" send ", " yield ", " call ", " new_")

POINT = """
class Point
  attr_reader :x, :y
  def initialize(x, y) = (@x, @y = x, y)
  def +(other) = Point.new(x + other.x, y + other.y)
end
"""


@pytest.mark.parametrize(
    "source",
    [
        "def subject(n) = (sum = 0; n.times { |i| sum += i }; sum)",
        "def subject(n) = ((1..n).each { |i| return i if i * i > n }; 0)",
        "def subject(n) = (i = 0; loop { break i if (i += 3) > n })",
        "def subject(n) = (1..n).inject(0) { |sum, i| sum + i }",
        POINT + "def subject(n) = (Point.new(n, 1.5) + Point.new(2, 0.5)).x",
        "Pair = Struct.new(:a, :b)\ndef subject(n) = Pair.new(n, n + 1).b",
        "Size = Data.define(:w, :h)\ndef subject(n) = Size.new(h: 2, w: n).w",
        "def scale(n, by: 2) = n * by\ndef subject(n) = scale(n) + scale(n, by: 3)",
        "def both(n) = [n, n + 1]\ndef subject(n) = (a, b = both(n); a * b)",
        "def guarded\n yield\nensure\n $done = true\nend\ndef subject(n) = guarded { return n }",
    ],
)
def test_leaves_no_call_and_no_allocation(source: str) -> None:
    listing = optimized(f"{source}\n100.times {{ subject(it) }}")
    assert [each for each in CALLS_AND_ALLOCATIONS if each in listing] == []


def test_floats_stay_unboxed_in_a_loop() -> None:
    listing = optimized("def subject(n) = (x = 1.0; n.times { x = x * 0.5 + 1 }; x)\n100.times { subject(it) }")
    assert "-> float" in listing
    assert "box_float" not in listing


def test_names_what_it_assumes() -> None:
    listing = optimized("LIMIT = 7\ndef helper = LIMIT\ndef subject(n) = n + helper\n100.times { subject(it) }")
    assert "assumes helper on main is Object#helper" in listing
    assert "assumes LIMIT is constant" in listing
    assert "assumes the built-in + is not redefined" in listing


def test_an_unknown_receiver_gets_a_dynamic_call() -> None:
    assert " send :frobnicate" in optimized(
        "def subject(x) = x.frobnicate\n100.times { subject(Marshal.load($stdin)) }"
    )


def test_each_predicted_class_gets_its_own_case() -> None:
    classes = "class A; def value = 1; end\nclass B; def value = 2; end\n"
    listing = optimized(classes + "def subject(x) = x.value\n100.times { subject(it.odd? ? A.new : B.new) }")
    assert listing.count("has_class") == 2
    assert " send " not in listing


@pytest.mark.parametrize("expression", ["4611686018427387904 * 4", "7 / 0", "7 % 0"])
def test_does_not_fold_what_overflows_or_raises(expression: str) -> None:
    assert "else exit" in optimized(f"def subject(n) = n + ({expression})\n100.times {{ subject(it) }}")


def test_a_computed_name_is_guessed_from_its_prefix() -> None:
    source = """
    NAMES = %w[add sub].map { :"op_#{it}" }
    def op_add(a) = a + 1
    def op_sub(a) = a - 1
    def subject(n) = send(NAMES[n % 2], n)
    100.times { subject(it) }
    """
    listing = optimized(source)
    assert "assumes op_add on main is Object#op_add" in listing
    assert " send :send" in listing


def test_a_loop_tests_a_guard_clause_before_it_calls() -> None:
    body = "; ".join(f"print value + {number}" for number in range(40))
    note = f"def note(value)\n return unless @on\n {body}\nend\n"
    listing = optimized(note + "def subject(n) = n.times { note(it) }\n@on = ARGV[0]\nsubject(9)")
    assert listing.index("@on") < listing.index(" call ")


def test_an_unknown_operand_may_be_a_rational_where_the_program_has_those() -> None:
    source = "def subject(n) = n * $stdin.amount\n100.times { subject(it) }\n"
    assert " send :*" not in optimized(source)
    assert " send :*" in optimized(source + "p 1r")


def test_a_method_that_is_only_enumerated_keeps_its_loop() -> None:
    source = """
    def subject(n)
      return enum_for(:subject, n) unless block_given?
      yield n while (n -= 1) > 0
    end
    $stdout.frobnicate(subject(9))
    """
    assert " yield " in optimized(source)


def test_a_case_of_many_integers_checks_its_subject_once() -> None:
    cases = "".join(f"when {number} then {number * number}\n" for number in range(9))
    listing = optimized(f"def subject(x)\n case x\n {cases} end\nend\n100.times {{ subject($stdin.opcode) }}")
    assert listing.count("is_fixnum") == 1
    assert " send " not in listing


MACROS = """
class Item
  def self.field(name)
    (@fields ||= []) << name
    define_method(name) { @values[name] }
    define_method(:"#{name}?") { true } if ENV["QUERIES"]
  end
  field :price
  { double: 2 }.each { |name, factor| define_method(name) { price * factor } }
  def initialize = @values = { price: 3 }
end
ITEM = Item.new
"""


def test_inlines_what_macros_define() -> None:
    listing = optimized(f"{MACROS}def subject(n) = ITEM.double + n\n100.times {{ subject(it) }}")
    assert " send " not in listing
    assert "hash_try_get_near" in listing


def test_does_not_rely_on_what_a_macro_may_not_define() -> None:
    assert "send :price?" in optimized(f"{MACROS}def subject(n) = ITEM.price?\n100.times {{ subject(it) }}")


def test_a_large_application_compiles_its_smallest_guesses_first(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("pyrope.analysis.program.usage._LARGE_APPLICATION", 0)
    monkeypatch.setattr("pyrope.optimizer.specialize.planning._GUESSED_BUDGET", 1)
    source = """
    class Machine
      def long(n) = n * n + n * 3 + n / 7 + n % 5
      def short(n) = n + 1
    end
    100.times { Machine.new.send(ARGV[0].to_sym, it) }
    """
    labels = [each.label for each in specialized(source, level=2) if each.has_entry]
    assert "Machine#short" in labels
    assert "Machine#long" not in labels
