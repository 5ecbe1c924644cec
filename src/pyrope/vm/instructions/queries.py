"""Calls that are answered with no site cache, while the receiver's class has the core's own method.

Each names a function of runtime/vm/queries.h. Unlike a fast path, one survives a redefinition in some other class.
"""

from typing import NamedTuple


class Query(NamedTuple):
    name: str
    argument_count: int
    function: str
    is_test: bool = True  # it is usually followed by a branch


QUERIES = [
    Query("is_a?", 1, "query_is_a"),
    Query("kind_of?", 1, "query_kind_of"),
    Query("instance_of?", 1, "query_instance_of"),
    Query("respond_to?", 1, "query_responds"),
    Query("equal?", 1, "query_same"),
    Query("frozen?", 0, "query_frozen"),
    Query("class", 0, "query_class", is_test=False),
    Query("to_s", 0, "query_to_s", is_test=False),
    Query("first", 0, "query_first", is_test=False),
    Query("last", 0, "query_last", is_test=False),
    Query("push", 1, "query_push", is_test=False),
]

# For operands that none of the operator's fast paths takes.
AFTER_FAST_PATHS = {"==": "query_equal", "!=": "query_unequal", "===": "query_case_equal"}

# The fast paths that take any receiver. Once some class redefines one, it still holds where this does.
UNIVERSAL = {"nil?": "PLAIN_NIL_TEST", "!": "PLAIN_NOT"}


def query_function(name: str, argument_count: int) -> str | None:
    if argument_count == 1 and name in AFTER_FAST_PATHS:
        return AFTER_FAST_PATHS[name]
    return next((each.function for each in QUERIES if (each.name, each.argument_count) == (name, argument_count)), None)
