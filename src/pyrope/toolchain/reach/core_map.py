"""What the package's build has worked out about the core: see packaging/reach_step.py."""

import marshal
from dataclasses import dataclass

from pyrope.abi import artifacts
from pyrope.toolchain.reach.rules import Rule, Step

PATH = artifacts.CORE / "reach.marshal"

# Reached by a program that can compile text, load files, or call a method whose name it computes.
ANYTHING = "anything at all"


@dataclass(frozen=True)
class CoreMap:
    # All that can happen, and what every program reaches.
    rules: list[Rule]
    roots: list[str]
    # The same without error paths and tests of types. These choose only what is a matter of speed.
    likely_steps: list[Step]
    # The methods that look up a method or a constant by an argument.
    name_takers: list[str]
    # For each unit, the primitives that it calls.
    primitives: list[list[str]]
    # Each primitive's wrapper, in the order of their names.
    wrappers: dict[str, str]

    def to_bytes(self) -> bytes:
        return marshal.dumps(vars(self), 2)  # later versions depend on which objects are shared


def load() -> CoreMap:
    return CoreMap(**marshal.loads(PATH.read_bytes()))
