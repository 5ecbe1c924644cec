"""A short run of the fuzzer, and its caps."""

import pytest

from pyrope.abi import artifacts
from pyrope.analysis.profile.format import ProfileError, decode
from tests.support import needs_cruby
from tools.fuzz import profiles
from tools.fuzz.comparison import TOPICS, Difference, Kind, compare, grow, in_pyrope
from tools.fuzz.engine import FATAL, outcomes
from tools.fuzz.grammar import Case

CASES = 100


@pytest.mark.parametrize("topic", TOPICS)
def test_topic_neither_crashes_nor_hangs(topic: str) -> None:
    assert [each for each in in_pyrope(grow(topic, 2, CASES)) if each.startswith((FATAL, "!SyntaxError"))] == []


@needs_cruby
@pytest.mark.parametrize("topic", TOPICS)
def test_topic_agrees_with_cruby(topic: str) -> None:
    assert [each for each in compare(grow(topic, 1, CASES), "ruby") if each.kind <= Kind.VALUE] == []


def test_a_seed_always_gives_the_same_cases() -> None:
    assert grow("string", 5, 10) == grow("string", 5, 10) != grow("string", 6, 10)


def test_a_run_goes_on_after_a_crash_and_a_hang() -> None:
    sources = ["1", "Process.kill(:KILL, Process.pid)", "2", "loop {}", "3"]
    found = outcomes(str(artifacts.INTERPRETER), sources, cpu_seconds=0.2)
    assert found == ["1", f"{FATAL}status -9: ", "2", f"{FATAL}too much time", "3"]


@pytest.mark.parametrize(
    ("actual", "kind"),
    [(f"{FATAL}x", Kind.CRASH), ("nil", Kind.VALUE), ("!TypeError: a", Kind.ERROR), ("!KeyError: b", Kind.MESSAGE)],
)
def test_kinds_of_difference(actual: str, kind: Kind) -> None:
    assert Difference(Case("", ""), "!KeyError: a", actual).kind == kind


def test_damaged_profiles_do_no_harm() -> None:
    assert [(seed, fault) for seed, _, fault in profiles.faults(range(1, 7), compile_every=6)] == []


def test_a_profile_with_half_a_surrogate_pair_is_refused() -> None:
    with pytest.raises(ProfileError, match="damaged"):
        decode(b'["\\uD800"]', list[str])
