"""A binary leaves out only parts of the core that its program cannot reach."""

import pytest

from pyrope.frontend import units
from pyrope.frontend.bytecode.unit import Options
from pyrope.optimizer import stages
from pyrope.toolchain.reach import core_map, likely_calls
from pyrope.toolchain.reach.native_code import choose_entries
from pyrope.toolchain.reach.rules import closure, within
from pyrope.toolchain.reach.selection import Selection, select
from pyrope.vm import core_library
from pyrope.vm.instructions.reader import Unit
from tests.support import CHECKOUT, assert_matches_recorded, assert_prints, build, execute

HELLO = 'puts "hello"'
NAME = "name = ARGV[0].to_sym\n"

# Each can reach any method or constant.
OPEN = [
    *(f"{call}(ARGV[0])" for call in ("eval", "instance_eval", "Object.class_eval", "binding.eval", "require", "load")),
    *(f"{call}(name)" for call in ("send", "__send__", "public_send", "method", "to_enum", "enum_for", "[].inject")),
    *(f"Object.{call}(name)" for call in ("const_get", "const_defined?", "instance_method", "remove_const")),
    "send(*ARGV)",
    "send(:send, name)",
    "[].reduce(0, name)",
    "def fold(name, &block) = [].inject(name, &block)",
    "[].inject(*ARGV) {}",
    'alias other :"#{name}"',
    "[].each(&name)",
    "name.to_proc",
    "[name].map(&:to_proc)",
    "{}.default_proc = name",
    "method(:send).call(name)",
    "Object.alias_method(:other, name)",
    "alias other send",
    "def send(*) = super",
    "define_singleton_method(name) { super() }",
    "def call(&block) = (block = ARGV[0].to_sym; each(&block))",
    "def call(&block) = (tap { block = ARGV[0].to_sym }; each(&block))",
    "def proc = ARGV[0].to_sym\neach(&proc)",
    "autoload :Late, ARGV[0]",
    'trap("INT", ARGV[0])',
    "trace_var(:$a, ARGV[0])",
    "Marshal.load(ARGV[0])",
    "ObjectSpace.each_object(Class) {}",
    "Object.subclasses",
    "RubyVM::InstructionSequence.compile(ARGV[0])",
    "pp 1",
]

CLOSED = [
    "send(:puts, name)",
    "[].map(&:to_s).inject(:+)",
    "[].inject(name) { name }",
    "[].inject(0, &:+)",
    "[].each(&method(:puts))",
    "def each(&block) = block ? [].each(&block) : to_enum(__method__)",
    "define_singleton_method(name) { 1 }",
    "instance_eval { instance_variable_get(name) if respond_to?(name) }",
    "class Base; def self.inherited(other) = super; end",
    "puts __dir__, __FILE__, $0",
]


def lowered(source: str) -> Unit:
    return Unit(units.lower(source.encode(), "app.rb", Options()))


def selected(source: str) -> Selection | None:
    return select([lowered(source)])


def constants_in(source: str) -> set[str]:
    selection = selected(source)
    assert selection
    return {
        name for number, unit in enumerate(core_library.load()) if number in selection.units for name in unit.autoload
    }


def test_a_rule_needs_all_of_its_conditions():
    rules = [(("a", "b"), ("c",)), (("a",), ("b",)), (("c", "d"), ("e",))]
    assert closure(rules, ["a"]) == {"a": None, "b": "a", "c": "b"}


def test_a_step_adds_to_the_distances_of_its_conditions():
    steps = [((("a", "b"), ("c",)), 1), ((("a",), ("b",)), 2), ((("c",), ("d",)), 1)]
    assert within(5, steps, [("a", 1), ("b", 4)]) == {"a": 1, "b": 3, "c": 5}


def test_native_code_is_for_the_methods_that_run_often():
    source = "ARGV.each { |word| puts word.swapcase }\n[[1]].transpose if ARGV.size > 9"
    predictor = stages.predict(stages.load_program([lowered(source).image]), 2)
    likely = within(likely_calls.LIMIT, core_map.load().likely_steps, likely_calls.from_prediction(predictor))

    def is_likely(klass: str, name: str) -> bool:
        code = predictor.program.builtin[klass].lookup(name).code
        return f"code {code.unit.number} {code.index}" in likely

    assert is_likely("String", "swapcase")
    assert is_likely("Array", "transpose")  # it runs once, but has a loop
    assert not is_likely("Hash", "invert")


def test_code_that_the_build_cannot_see_gets_all_the_native_code():
    def keeps_all(source: str) -> bool:
        return choose_entries([lowered(source)], None, is_open=True) is None

    assert all(map(keeps_all, ["eval(ARGV[0])", "Object.class_eval(ARGV[0])", "load ARGV[0]"]))
    assert not any(map(keeps_all, ["send(ARGV[0])", "require 'json'", "instance_eval { 1 }"]))


def test_evaluated_text_or_a_computed_name_keeps_everything():
    assert [source for source in OPEN if selected(NAME + source)] == []


def test_names_that_are_written_out_do_not():
    assert [source for source in CLOSED if not selected(NAME + source)] == []


def test_hello_world_has_no_parser_or_libraries():
    unwanted = {"Internal::FrontEnd", "Internal::Loader", "Internal::Library_zlib", "Marshal", "Ractor", "Set"}
    assert constants_in(HELLO) & unwanted == set()


@pytest.mark.parametrize(
    "source", ["Set[]", "[].to_set", "[[]].map(&:to_set)", 'Object.const_get("Set")', "alias a to_set"]
)
def test_a_part_goes_in_however_it_is_named(source):
    assert "Set" in constants_in(source)


def test_every_method_that_takes_a_name_is_known():
    """One that is new here needs a look at which of its arguments is the name: see reach/program.py."""
    binding = {f"local_variable_{each}" for each in ("get", "set", "defined?")}
    binding |= {"implicit_parameter_get", "implicit_parameter_defined?"}
    assert " ".join(sorted(set(core_map.load().name_takers) - binding)) == (
        "__send__ alias_method autoload const_defined? const_get const_set const_source_location default_proc= "
        "define_method define_singleton_method enum_for inject instance_method method public_instance_method "
        "public_method public_send reduce remove_const send singleton_method to_enum to_proc trace_var untrace_var"
    )


def test_what_is_left_out_cannot_be_noticed(tmp_path):
    program = CHECKOUT / "tests/ruby/loading/unnamed_parts.rb"
    assert selected(program.read_text())
    assert_matches_recorded(execute(build(program, tmp_path, "-O0"), cwd=program.parent), program)


def test_hello_world_is_smaller_than_a_program_that_keeps_everything(tmp_path):
    for name, source in {"hello": HELLO, "whole": "eval ARGV[0]"}.items():
        (tmp_path / f"{name}.rb").write_text(source)
        assert_prints(execute(build(tmp_path / f"{name}.rb", tmp_path, "-O0"), HELLO, cwd=tmp_path), "hello\n")
    assert (tmp_path / "hello").stat().st_size < (tmp_path / "whole").stat().st_size * 2 // 3
