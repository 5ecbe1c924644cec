from pyrope.abi.objects import JumpKind
from pyrope.optimizer.ssa import constants


def test_a_member_of_an_enumeration_becomes_a_plain_number():
    value = constants.number(JumpKind.RETURN).value
    assert (type(value), value) == (int, 1)
