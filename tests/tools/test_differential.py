"""Random programs print the same in every tier, and a difference is found and shrunk."""

from pathlib import Path

import pytest

from tools.differential import disturbed, tangled
from tools.differential.__main__ import GRAMMARS, modes_for
from tools.differential.engines import CHEAP_MODES, Comparer, Difference
from tools.differential.grammar import Grammar, Grower
from tools.differential.shrinker import Shrinker


@pytest.mark.parametrize("grammar", GRAMMARS.values(), ids=GRAMMARS)
def test_tiers_agree(grammar: Grammar, tmp_path: Path) -> None:
    program = Grower(grammar, seed=1).program(case_count=40)
    comparer = Comparer(tmp_path, "vm")
    assert comparer.first_difference(str(program), CHEAP_MODES) is None
    unprovoked, provoked = (comparer.exited_cases(program, mode) for mode in ("probed", "probed+checks"))
    assert 0 < len(unprovoked) < len(provoked)
    assert len(provoked) > len(program.cases) / 2


def test_fully_optimized_code_agrees(tmp_path: Path) -> None:
    program = Grower(disturbed.GRAMMAR, seed=2).program(case_count=8)
    assert Comparer(tmp_path, "vm").first_difference(str(program), ["O3", "O3+exits", "O3+gc"]) is None


def test_costly_tiers_take_turns() -> None:
    chosen = [modes_for(seed, ["vm", "built", "built+gc", "O3"], costly_every=2) for seed in range(4)]
    assert chosen == [["vm", "built", "built+gc"], ["vm"], ["vm", "O3"], ["vm"]]


def test_a_seed_always_gives_the_same_program() -> None:
    first, again, other = (str(Grower(disturbed.GRAMMAR, seed).program(2)) for seed in (5, 5, 6))
    assert first == again != other


def test_a_difference_is_reported_with_its_case(tmp_path: Path) -> None:
    source = 'puts "0 same", "1 #{ENV.fetch("PYROPE_STRESS", "calm")}"'
    difference = Comparer(tmp_path, "vm").first_difference(source, ["vm", "vm+gc"])
    assert difference == Difference("vm+gc", "1 calm", "1 gc", is_failure=False)
    assert difference.case == 1


class AllergicToShifts(Comparer):
    def first_difference(self, source: str, modes: list[str]) -> Difference | None:
        return Difference(modes[0], "", "", is_failure=False) if " << 2" in source else None


def test_shrinking_keeps_only_the_cause(tmp_path: Path) -> None:
    program = Grower(tangled.GRAMMAR, seed=1).program(case_count=20)
    shrinker = Shrinker(AllergicToShifts(tmp_path, "vm"), program, Difference("vm", "", "", False), attempts=500)
    shrinker.shrink()
    [case] = shrinker.program.cases.values()
    statements = [str(node) for node in case.walk() if node.letter == "S"]
    assert [text for text in statements if len(text) > 1] in ([f"({operand} << 2)"] for operand in "abc0123")
