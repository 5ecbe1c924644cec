"""A `case` with many Integers guards its subject once, so that the C compiler can make a jump table of the tests."""

from functools import cache
from itertools import pairwise

from pyrope.analysis.predict.atoms import UNKNOWN
from pyrope.optimizer.specialize.arguments import Call
from pyrope.optimizer.specialize.builder import Builder
from pyrope.vm.instructions.reader import Code

_MANY_CASES = 8


@cache
def _switch_tests(code: Code) -> frozenset[int]:
    """The positions of tests such as `3 === subject`, for the subjects that have many and none of another kind."""
    tests: dict[int, list[int]] = {}
    mixed: set[int] = set()
    for load, test in pairwise(code.instructions):
        if test.op == "send" and test.name == "===" and len(test.arguments) == 1:
            tests.setdefault(test.arguments[0], []).append(test.position)
            if load.op != "load_integer" or test.receiver != load.dst:
                mixed.add(test.arguments[0])
    switches = (each for subject, each in tests.items() if subject not in mixed and len(each) >= _MANY_CASES)
    return frozenset(position for positions in switches for position in positions)


def _expects_word(b: Builder, call: Call) -> bool:
    """Nil matches none of the cases, so it is taken to be rare."""
    predicted = call.predicted[1] - b.atoms.nils
    keeps_exiting = b.program.observations.keeps_exiting(b.frame.code, b.frame.position)
    return bool(predicted) and predicted <= {b.atoms.word, UNKNOWN} and not keeps_exiting


def guard_subject(b: Builder, call: Call) -> None:
    is_switch = call.name == "===" and not b.frame.code.unit.is_core and b.frame.position in _switch_tests(b.frame.code)
    if is_switch and _expects_word(b, call):
        b.guard(b.is_kind(call.arguments[0], "word"), "the subject of a case of Integers is not one")
