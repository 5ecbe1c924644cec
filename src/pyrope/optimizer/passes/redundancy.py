"""Value numbering: removes repeated computations, loads and guards, forwards stores to loads, and folds constants.

    store @x self_0, 0, v1          store @x self_0, 0, v1      (v1 = box_float v0)
    v2 = load @x self_0, 0     =>   v4 = float_add v0, v0
    guard is_float v2
    v3 = unbox_float v2
    v4 = float_add v3, v3

A value is available in a block if it is available at the end of every predecessor. At a loop's header, the loads that
a store in the loop may alias are no longer available.
"""

from pyrope.analysis.program.folding import fold
from pyrope.optimizer.ssa import comparisons, constants, operations
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.control_flow import ControlFlow
from pyrope.optimizer.ssa.graph import Block, Ending, Function, Op, Value
from pyrope.optimizer.ssa.operations import Failure, Locations, Operation

Key = tuple[Operation, *tuple[Value, ...]]

_UNBOXINGS = {
    operations.UNBOX_FLOAT: (operations.BOX_FLOAT,),
    operations.UNBOX_FIXNUM: (operations.BOX_FIXNUM, operations.BOX_WORD),
}


class _Available:
    def __init__(self, lasting: dict[Key, Value], loaded: dict[Key, Value]) -> None:
        self.lasting = lasting  # nothing can change these
        self.loaded = loaded

    def copy(self) -> "_Available":
        return _Available(self.lasting.copy(), self.loaded.copy())

    def table(self, key: Key) -> dict[Key, Value]:
        return self.loaded if key[0].reads else self.lasting

    def forget(self, written: Locations) -> None:
        self.loaded = {
            key: value for key, value in self.loaded.items() if not operations.overlap(key[0].reads, written)
        }

    def learn(self, condition: Value, truth: bool) -> None:
        if isinstance(condition, Op) and condition.operation is operations.NOT:
            self.learn(condition.operands[0], not truth)
        self.lasting[operations.GUARD, condition] = constants.number(truth)
        if truth and isinstance(condition, Op) and _excludes_undefined(condition):
            self.lasting[operations.IS_DEFINED, condition.operands[0]] = constants.TRUE

    def settled(self, condition: Value) -> Value:
        return self.lasting.get((operations.GUARD, condition), condition)


def _excludes_undefined(condition: Op) -> bool:
    proven = condition.operation.proves
    return condition.operation is operations.HAS_CLASS or (proven is not None and proven.kind != "undefined")


def _common(tables: list[dict[Key, Value]]) -> dict[Key, Value]:
    first, *others = tables
    return {key: value for key, value in first.items() if all(other.get(key) is value for other in others)}


def remove_redundancy(function: Function) -> None:
    flow = ControlFlow(function)
    written = {
        loop.header: frozenset().union(*(op.operation.writes for block in loop.blocks for op in block.ops))
        for loop in flow.loops()
    }
    replacements: dict[Value, Value] = {}
    at_end: dict[Block, _Available] = {}
    for block in function.blocks:
        available = _at_start(block, flow, at_end)
        available.forget(written.get(block, operations.NOWHERE))
        kept = []
        for op in block.ops:
            op.operands = [replacements.get(each, each) for each in op.operands]
            if replacement := _visit(op, available):
                replacements[op] = replacement
            else:
                kept.append(op)
        block.ops = kept
        if block.ending is Ending.BRANCH:
            condition = block.last.operands[0]
            block.last.operands = [available.settled(replacements.get(condition, condition))]
        at_end[block] = available
    function.replace_uses(replacements)


def _at_start(block: Block, flow: ControlFlow, at_end: dict[Block, _Available]) -> _Available:
    before = flow.forward_predecessors(block)
    if len(before) != 1:
        lasting = at_end[flow.dominator[block]].lasting.copy() if before else {}
        return _Available(lasting, _common([at_end[each].loaded for each in before]) if before else {})
    available = at_end[before[0]].copy()
    if before[0].ending is Ending.BRANCH:
        available.learn(before[0].last.operands[0], block is before[0].successors[0])
    return available


def _visit(op: Op, available: _Available) -> Value | None:
    """What to use in its place."""
    operation = op.operation
    if operation is operations.GUARD:
        if available.settled(op.operands[0]) is constants.TRUE:
            return constants.TRUE
        available.learn(op.operands[0], True)
        return None
    if simpler := _simplified(op, available):
        return simpler
    if operation.writes:
        available.forget(operation.writes)
    _note_stored(op, available)
    if not operation.is_repeatable or (operation.failure is Failure.PARTIAL and op.exit is None):
        return None
    same_as = operations.HAS_CLASS if operation is operations.STILL_HAS_CLASS else operation
    key: Key = (same_as, *op.operands)
    earlier = available.table(key).setdefault(key, op)
    return None if earlier is op else earlier


def _note_stored(op: Op, available: _Available) -> None:
    if op.operation.loaded_by:
        available.loaded[(op.operation.loaded_by, *op.operands[:-1])] = op.operands[-1]
        available.lasting[operations.IS_DEFINED, op.operands[-1]] = constants.number(
            op.operands[-1] is not constants.UNDEFINED
        )
    elif op.operation is operations.NEW_OBJECT:
        available.loaded[operations.IS_UNFROZEN, op] = constants.number(op.operands[2] is constants.FALSE)
        available.loaded[operations.HAS_CLASS, op, op.operands[0]] = constants.TRUE


def _simplified(op: Op, available: _Available) -> Value | None:
    operation, operands = op.operation, op.operands
    known = [each.value for each in operands if isinstance(each, Constant)]
    if len(known) == len(operands) and (operation.failure is not Failure.PARTIAL or op.exit):
        result = not known[0] if operation is operations.NOT else fold(operation.name, known)
        if result is not None and constants.fits(result):
            return constants.number(result)
    if operation is operations.OR_NIL or operation is operations.PREPARE_SLOT:
        is_defined = available.lasting.get((operations.IS_DEFINED, operands[-1])) is constants.TRUE
        return operands[-1] if is_defined else None
    if operation is operations.PREPARE_RAW_SLOT:
        return constants.TRUE if available.settled(operands[-1]) is constants.TRUE else None
    subject = operands[0] if operands else None
    if operation.name == "choose" and isinstance(subject, Constant):
        return operands[1 if subject.value else 2]
    if operation.name in comparisons.ORDERINGS and isinstance(operands[1], Constant):
        _compare_directly(op, operands[1].value)
        return None
    if isinstance(subject, Op) and subject.operation in _UNBOXINGS.get(operation, ()):
        return subject.operands[0]
    if isinstance(subject, Constant) and operation in _UNBOXINGS and isinstance(subject.value, int | float):
        is_right = isinstance(subject.value, float) == (operation is operations.UNBOX_FLOAT) and not isinstance(
            subject.value, bool
        )
        return constants.number(subject.value) if is_right else None
    # A bignum is an Integer, but not every Integer is a bignum.
    is_exact_test = not (operation.primitive and operation.primitive.tests == "Bignum")
    if subject and operation.proves and subject.type.kind == operation.proves.kind and is_exact_test:
        return constants.TRUE
    if isinstance(subject, Op) and subject.operation is operations.BOX_WORD and operation.name == "is_fixnum":
        op.operation, op.operands = operations.FITS_FIXNUM, subject.operands.copy()
    elif isinstance(subject, Op) and subject.operation is operations.BOX_BOOL and operation.name == "is_truthy":
        return subject.operands[0]
    return None


def _compare_directly(op: Op, bound: object) -> None:
    """`(a <=> b) < 0` becomes `a < b`."""
    order = op.operands[0]
    if isinstance(order, Op) and order.operation.name == "word_compare":
        less, equal, greater = (bool(fold(op.operation.name, [each, bound])) for each in (-1, 0, 1))
        if name := comparisons.NAMES.get((less, equal, greater)):
            op.operation, op.operands = operations.of_primitive(name), order.operands.copy()
