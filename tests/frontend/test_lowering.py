"""The front end by its listings, its errors, and the promises of docs/bytecode.md. tests/ruby/language runs it."""

from pathlib import Path

import pytest

from pyrope.frontend.bytecode.lower import lower_source
from pyrope.frontend.bytecode.unit import CompileError, Options
from pyrope.vm.instructions.listing import listing
from pyrope.vm.instructions.reader import Code, Unit
from tests.support import CHECKOUT, TESTS


def lower(source: str, *, core: bool = False, joke: bool = False) -> bytes:
    return lower_source(source.encode(), b"test.rb", Options(core=core, joke=joke))


@pytest.mark.parametrize("program", sorted((TESTS / "frontend/lowering").glob("*.rb")), ids=lambda path: path.stem)
def test_listing(program: Path) -> None:
    assert listing(lower(program.read_text())) == program.with_suffix(".insns").read_text()


def check_control_flow(code: Code) -> None:
    """Backward jumps reach a `loop`, nothing runs off the end, and no temporary is read before it is written."""
    instructions = code.instructions
    written_before = {0: (1 << code.first_temporary) - 1}
    pending = [0]
    while pending:
        instruction = instructions[pending.pop()]
        written = written_before[instruction.position]
        assert all(written >> register & 1 for register in instruction.reads), (code, instruction.position)
        assert instruction.dst < code.register_count
        after = written if instruction.dst < 0 else written | 1 << instruction.dst
        edges = [(successor, after) for successor in instruction.successors]
        for handler in code.handlers:
            if instruction.definition.unwinds and handler.start <= instruction.position < handler.end:
                edges.append((handler.target, written | 1 << handler.register))
        for target, registers in edges:
            assert target < len(instructions), code
            assert target > instruction.position or instructions[target].op == "loop", (code, instruction.position)
            merged = written_before.get(target, registers) & registers
            if merged != written_before.get(target):
                written_before[target] = merged
                pending.append(target)


@pytest.mark.parametrize("folder", ["core", "tests/ruby", "tests/cases"])
def test_control_flow(folder: str) -> None:
    for path in (CHECKOUT / folder).rglob("*.rb"):
        for code in Unit(lower_source(path.read_bytes(), bytes(path), Options(core=folder == "core"))).codes():
            check_control_flow(code)


@pytest.mark.parametrize(
    "source",
    [
        "a = 1; a" + " + a" * 500,
        "a = 1; a" + " && a" * 500,
        "a = 1; if a then 0 " + "elsif a == 1 then 1 " * 500 + "end",
        "[" + "1, " * 5000 + "]",
        "{" + "".join(f"{key} => 1, " for key in range(5000)) + "}",
    ],
    ids=["sum", "conjunction", "elsif", "array", "hash"],
)
def test_long_expression_needs_few_registers(source: str) -> None:
    assert Unit(lower(source)).code(0).register_count < 140


def test_core_spells_hidden_names() -> None:
    source = "def __a(x = undefined) = Primitive.same?(@__b, :__c) && __send__(x.__d)"
    assert all(name in listing(lower(source, core=True)) for name in [":%a", ":@%b", ":%c", ":%d", ":__send__"])
    assert "%" not in listing(lower(source))


def test_jokes_are_calls_without_the_flag() -> None:
    source = "the_answer_to_life_the_universe_and_everything; bitblt; __label__ :a; __goto__ :a"
    assert [each.op for each in Unit(lower(source, joke=True)).code(0).instructions] == [
        "answer",
        "bitblt",
        "loop",
        "jump",
    ]
    assert listing(lower(source)).count(" send ") == 4


@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        ("1\n1 +* )", 2, "syntax error"),
        ("\n__goto__ :nowhere", 2, "no label :nowhere"),
        ("__label__ :a\n__label__ :a", 2, "already defined"),
        ("__label__ :a\nbegin\n  __label__ :a\nend", 3, "already defined"),
        ("name = :a\n__goto__ name", 2, "symbol literal"),
        ("__goto__ :a\nbegin\n  __label__ :a\nensure\n  1\nend", 1, "cannot enter a `begin`"),
        ("__label__ :a\nloop do\n  __goto__ :a\nend", 3, "cross a block"),
        ("p(__label__(:a))", 1, "a statement of its own"),
    ],
)
def test_error(source: str, line: int, message: str) -> None:
    with pytest.raises(CompileError) as caught:
        lower(source, joke=True)
    assert (caught.value.path, caught.value.line) == (b"test.rb", line)
    assert message.encode() in caught.value.message
