"""Lets operations on one Hash with one key share their search, as in `counts[word] += 1`.

    v1 = hash_try_get counts, word             v0 = hash_search counts, word
    ...                                  =>    v1 = hash_try_get_found counts, v0
    v3 = hash_try_store counts, word, v2       ...
                                               v3 = hash_try_store_found counts, v0, word, v2

It gives each its own `hash_search`, and value numbering merges those that no write separates.
"""

from collections import Counter

from pyrope.optimizer.passes.redundancy import remove_redundancy
from pyrope.optimizer.ssa import operations
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.graph import Function, Op

_SEARCHING = ("hash_try_get", "hash_try_has_key", "hash_try_store", "hash_lookup_by_identity")


def _searches(op: Op) -> bool:
    """A site with a constant Symbol does better by remembering its position."""
    key = op.operands[1] if op.operation.name in _SEARCHING else None
    return key is not None and not (isinstance(key, Constant) and key.type.kind == "Symbol")


def share_hash_searches(function: Function) -> None:
    counts = Counter(tuple(op.operands[:2]) for op in function.ops() if _searches(op))
    if max(counts.values(), default=0) < 2:
        return
    for block in function.blocks:
        for op in [each for each in block.ops if _searches(each) and counts[tuple(each.operands[:2])] > 1]:
            hash_, key, *value = op.operands
            operation = operations.of_primitive("hash_search")
            search = Op(operation, [hash_, key], operation.result, op.site)
            block.ops.insert(block.ops.index(op), search)
            op.operation = operations.of_primitive(f"{op.operation.name.removesuffix('_by_identity')}_found")
            op.operands = [hash_, search, *([key, *value] if value else [])]
    remove_redundancy(function)
