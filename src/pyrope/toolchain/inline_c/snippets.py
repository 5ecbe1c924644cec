"""Reads the snippets back out of a unit image, where bytecode/inline_c.py put them."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from pyrope.vm.instructions.reader import Unit
from pyrope.vm.primitives.calls import primitive_calls
from pyrope.vm.primitives.table import Effect, Parameter, Primitive


@dataclass(frozen=True)
class Snippet:
    name: str  # of its primitive
    kind: str  # cexpr, cstmt, cconst, cinit or call
    line: int
    is_on_one_line: bool
    is_leaf: bool
    local_names: tuple[str, ...]
    text: str
    operand_count: int  # `self` is the first

    @property
    def c_name(self) -> str:
        return f"inline_c_{self.line}_{hashlib.sha256(os.fsencode(self.name)).hexdigest()[:12]}"

    @property
    def primitive(self) -> Primitive:
        parameters = tuple(Parameter(f"operand{index}", "VALUE") for index in range(self.operand_count))
        return Primitive(
            self.c_name, self.name, parameters, "VALUE", Effect.CALLS, "", self.line, False, True, is_leaf=self.is_leaf
        )


@dataclass(frozen=True)
class InlineFile:
    source: Path
    snippets: tuple[Snippet, ...]  # in the order of their lines


def read_snippets(image: bytes) -> tuple[Snippet, ...]:
    unit = Unit(image)
    if b"\n" + unit.string(0) not in image:
        return ()
    snippets = {}
    for call in primitive_calls(unit):
        name, operand_count = call.name, len(call.arguments)
        heading, newline, rest = name.partition("\n")
        if newline:
            kind, line, line_step, leaf, *local_names = heading.split(" ")
            text = rest.removesuffix(f"\n{unit.path}")
            snippet = Snippet(
                name, kind, int(line), line_step == "0", leaf == "1", tuple(local_names), text, operand_count
            )
            snippets[name] = snippet
    return tuple(sorted(snippets.values(), key=lambda snippet: snippet.line))
