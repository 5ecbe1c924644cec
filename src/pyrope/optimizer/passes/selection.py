"""Instruction selection: gives operations cheaper forms, which are right only for operands that come about as these do.

    v2 = box_word v1
    store @count self_0, 0, v2          =>   store_word @count self_0, 0, v1
    v3 = hash_try_get options_1, :depth      v3 = hash_try_get_near options_1, :depth, <cache>

The other passes know none of these forms, so it comes after them. runtime/native/selected.h has their C.
"""

from collections import Counter
from dataclasses import replace
from functools import cache

from pyrope.optimizer.ssa import constants, operations
from pyrope.optimizer.ssa.constants import Cache, Constant
from pyrope.optimizer.ssa.graph import Block, Ending, Function, Op, Value
from pyrope.optimizer.ssa.operations import Operation
from pyrope.optimizer.ssa.types import BOOL, NOTHING, Representation

_HOLDS_FLOAT = Operation(
    "holds_float", "raw_slot_holds_float((Object *){0}, {1})", (Representation.BOXED, Representation.WORD), BOOL
)
_NUMBER_STORES = {operations.BOX_WORD: "word", operations.BOX_FLOAT: "float"}
_HINTED = {
    "hash_try_get": "hash_try_get_near((Hash *){0}, {1}, {2}, {out})",
    "hash_lookup_by_identity": "hash_lookup_near((Hash *){0}, {1}, {2})",
    "hash_try_has_key": "hash_try_has_key_near((Hash *){0}, {1}, {2}, {out})",
    "hash_try_store": "hash_try_store_near((Hash *){0}, {1}, {2}, {3}, {out})",
}


def select_operations(function: Function) -> None:
    uses = Counter(value for op in function.ops() for value in op.uses())
    for block in function.blocks:
        _test_slots_in_memory(block)
        for op in block.ops:
            if op.operation.name == "array_try_store" or op.operation.name.startswith("store @"):
                _drop_barrier(op, block, uses)
            elif op.operation.name in _HINTED:
                _add_hint(op)
        if block.ending is Ending.BRANCH:
            _expect_fast_path(block.last.operands[0])


@cache
def _form(operation: Operation, name: str, c: str, operands: tuple[Representation, ...]) -> Operation:
    return replace(operation, name=name, c=c, operands=operands)


def _test_slots_in_memory(block: Block) -> None:
    current: set[Value] = set()  # loads whose slots have not been written since
    for op in block.ops:
        if op.operation.writes:
            current = set()
        elif op.operation.name.startswith("load @") and op.type.representation is Representation.FLOAT:
            current.add(op)
        elif op.operation.name == "float_equal" and (load := op.operands[0]) is op.operands[1] and load in current:
            assert isinstance(load, Op)
            op.operation, op.operands = _HOLDS_FLOAT, load.operands.copy()


def _drop_barrier(store: Op, block: Block, uses: Counter[Value]) -> None:
    """A number is boxed by the store itself only if nothing else wants it boxed, since a bignum has an identity."""
    operation, value = store.operation, store.operands[-1]
    boxing = value if isinstance(value, Op) and value.operation in _NUMBER_STORES else None
    if boxing and uses[boxing] == 1 and boxing in block.ops:
        kind, stored = _NUMBER_STORES[boxing.operation], boxing.operands[0]
    elif value.type.is_immediate:
        kind, stored = "immediate", value
    else:
        return
    if operation.name == "array_try_store":
        name, c = f"array_try_store_{kind}", f"array_try_store_{kind}((Array *){{0}}, {{1}}, {{2}})"
    elif kind == "word" and operation is operations.store_slot(operation.name.removeprefix("store ")):
        name, c = operation.name.replace("store", "store_word", 1), "slot_store_word((Object *){0}, {1}, {2})"
    else:
        return
    if uses[store] == 0:
        store.operation = _form(operation, name, c, (*operation.operands[:-1], stored.type.representation))
        store.operands[-1], store.type = stored, NOTHING


def _add_hint(op: Op) -> None:
    operation, key = op.operation, op.operands[1]
    if isinstance(key, Constant) and key.type.kind == "Symbol":
        name = _HINTED[operation.name].partition("(")[0]
        op.operation = _form(operation, name, _HINTED[operation.name], (*operation.operands, Representation.NONE))
        op.operands.append(constants.data(Cache("uint32_t")))


def _expect_fast_path(condition: Value) -> None:
    """The C compiler takes a test of one bit for a toss-up, and would lay the calls for other operands out in line."""
    if isinstance(condition, Op) and condition.operation is operations.of_primitive("is_fixnum"):
        operation = condition.operation
        condition.operation = _form(operation, operation.name, f"MOSTLY({operation.c})", operation.operands)
