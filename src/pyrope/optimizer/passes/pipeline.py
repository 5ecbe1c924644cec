"""The passes, in order."""

from collections.abc import Callable

from pyrope.optimizer.passes.dead_code import remove_dead_code, remove_unreachable_blocks
from pyrope.optimizer.passes.effects import find_effects
from pyrope.optimizer.passes.hash_searches import share_hash_searches
from pyrope.optimizer.passes.hoisting import hoist_invariants
from pyrope.optimizer.passes.jumps import join_blocks
from pyrope.optimizer.passes.nan_checks import merge_nan_checks
from pyrope.optimizer.passes.phis import simplify_phis
from pyrope.optimizer.passes.ranges import narrow_ranges
from pyrope.optimizer.passes.redundancy import remove_redundancy
from pyrope.optimizer.passes.selection import select_operations
from pyrope.optimizer.passes.unrolling import unroll_loops
from pyrope.optimizer.passes.vectors.versioning import vectorize_loops
from pyrope.optimizer.passes.wide_products import fuse_wide_products
from pyrope.optimizer.ssa.graph import Function
from pyrope.optimizer.ssa.verifier import verify

Pass = Callable[[Function], None]

# These also serve `pyrope ext`, so they know nothing of how the runtime lays its objects out.
PORTABLE_PASSES: list[Pass] = [
    simplify_phis,
    remove_redundancy,
    remove_unreachable_blocks,
    simplify_phis,
    unroll_loops,
    # Before the ranges, since an operation that they leave unchecked is only right where it stands.
    hoist_invariants,
    remove_redundancy,
    remove_unreachable_blocks,
    narrow_ranges,
    remove_unreachable_blocks,
    simplify_phis,
    join_blocks,
    fuse_wide_products,
    narrow_ranges,
    remove_unreachable_blocks,
    join_blocks,
    remove_dead_code,
]
PASSES: list[Pass] = [
    *PORTABLE_PASSES,
    share_hash_searches,
    vectorize_loops,
    merge_nan_checks,
    select_operations,
    remove_dead_code,
]


def run_passes(functions: list[Function], passes: list[Pass] = PASSES) -> None:
    find_effects(functions)
    for function in functions:
        for each in passes:
            each(function)
        verify(function)
