"""Random programs print the same in every tier, and a difference is found and shrunk."""

from pathlib import Path

import pytest

from tools.differential import disturbed, tangled
from tools.differential.__main__ import GRAMMARS
from tools.differential.engines import Comparer, Difference
from tools.differential.grammar import Grammar, Grower
from tools.differential.shrinker import Shrinker


@pytest.mark.parametrize("grammar", GRAMMARS.values(), ids=GRAMMARS)
def test_tiers_agree(grammar: Grammar, tmp_path: Path) -> None:
    program = Grower(grammar, seed=1).program(case_count=3)
    modes = ["run+gc", "built", "built+exits", "built+gc"]
    assert Comparer(tmp_path, "run").first_difference(str(program), modes) is None


def test_a_seed_always_gives_the_same_program() -> None:
    first, again, other = (str(Grower(disturbed.GRAMMAR, seed).program(2)) for seed in (5, 5, 6))
    assert first == again != other


def test_a_difference_is_reported_with_its_case(tmp_path: Path) -> None:
    source = 'puts "0 same", "1 #{ENV.fetch("PYROPE_STRESS", "calm")}"'
    difference = Comparer(tmp_path, "run").first_difference(source, ["run", "run+gc"])
    assert difference == Difference("run+gc", "1 calm", "1 gc", is_failure=False)
    assert difference.case == 1


class AllergicToShifts(Comparer):
    def first_difference(self, source: str, modes: list[str]) -> Difference | None:
        return Difference(modes[0], "", "", is_failure=False) if " << 2" in source else None


def test_shrinking_keeps_only_the_cause(tmp_path: Path) -> None:
    program = Grower(tangled.GRAMMAR, seed=1).program(case_count=20)
    shrinker = Shrinker(AllergicToShifts(tmp_path, "run"), program, Difference("run", "", "", False), attempts=500)
    shrinker.shrink()
    [case] = shrinker.program.cases.values()
    statements = [str(node) for node in case.walk() if node.letter == "S"]
    assert [text for text in statements if len(text) > 1] in ([f"({operand} << 2)"] for operand in "abc0123")
