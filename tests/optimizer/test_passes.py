"""Each pass, on the printed SSA of the method `subject` in passes/NAME.rb. UPDATE=1 rewrites the listings."""

import difflib
import os
from collections.abc import Callable
from pathlib import Path

import pytest

from pyrope.optimizer.passes.effects import find_effects
from pyrope.optimizer.passes.jumps import join_blocks
from pyrope.optimizer.passes.pipeline import PASSES
from pyrope.optimizer.ssa import printer
from pyrope.optimizer.ssa.graph import Function
from pyrope.optimizer.ssa.verifier import MalformedError, verify
from tests.optimizer.support import specialized, subject_of

FOLDER = Path(__file__).parent / "passes"


def check(name: str, before: str, after: str) -> None:
    assert before != after
    listing = f"{before}\n=> {name}\n\n{after}"
    expected = FOLDER / f"{name}.ssa"
    if os.environ.get("UPDATE"):
        expected.write_text(listing)
    assert listing == expected.read_text(), "".join(difflib.ndiff(before.splitlines(True), after.splitlines(True)))


@pytest.mark.parametrize("tested", dict.fromkeys(PASSES), ids=lambda each: each.__name__)
def test_pass(tested: Callable[[Function], None]) -> None:
    functions = specialized((FOLDER / f"{tested.__name__}.rb").read_text())
    find_effects(functions)
    function = subject_of(functions)
    for earlier in PASSES[: PASSES.index(tested)]:
        earlier(function)
    if tested is not join_blocks:
        join_blocks(function)
    before = printer.listing(function)
    tested(function)
    verify(function)
    check(tested.__name__, before, printer.listing(function))


def test_find_effects() -> None:
    functions = specialized((FOLDER / "find_effects.rb").read_text())
    before = printer.listing(subject_of(functions))
    find_effects(functions)
    check("find_effects", before, printer.listing(subject_of(functions)))


def test_verifier_rejects_a_use_before_its_definition() -> None:
    function = subject_of(specialized("def subject(n) = n * n + 1\n100.times { subject(it) }"))
    join_blocks(function)
    function.blocks[0].ops.reverse()
    with pytest.raises(MalformedError, match="does not dominate"):
        verify(function)
