"""Removes trivial phis: those whose operands are all one value, or the phi itself.

x_1 = phi x_0, x_1
v3 = word_add x_1, 1   =>   v3 = word_add x_0, 1
"""

from pyrope.optimizer.ssa.graph import Function, Value


def simplify_phis(function: Function) -> None:
    replacements: dict[Value, Value] = {}

    def final(value: Value) -> Value:
        while value in replacements:
            value = replacements[value]
        return value

    count = -1
    while count != len(replacements):
        count = len(replacements)
        for block in function.blocks:
            for phi in block.phis:
                others = {final(each) for each in phi.operands} - {phi}
                if len(others) == 1:
                    replacements[phi] = others.pop()
            block.phis = [phi for phi in block.phis if phi not in replacements]
    function.replace_uses(replacements)
