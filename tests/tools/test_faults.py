"""The faults to plant still fit the code."""

from tools.checkout import CHECKOUT
from tools.differential.__main__ import GRAMMARS
from tools.faults.__main__ import load_faults


def test_each_fault_has_one_place_and_a_grammar():
    faults = load_faults()
    places = {name: (CHECKOUT / each.file).read_text().count(each.right) for name, each in faults.items()}
    assert places == dict.fromkeys(faults, 1)
    assert {each.grammar for each in faults.values()} <= set(GRAMMARS)
