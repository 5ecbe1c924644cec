"""The numbers that native code and the runtime agree on: of symbols, classes, assumptions and functions."""

from pyrope.emit import text
from pyrope.emit.native_manifest import NativeManifest
from pyrope.program.classes import ClassModel
from pyrope.program.model import Program
from pyrope.ssa.assumptions import Assumption
from pyrope.ssa.graph import Function

_SYMBOL_TAG = 0x24


class Numbering:
    """A program's symbols and classes go on from those of the core's native code."""

    def __init__(self, program: Program, prefix: str, settled: NativeManifest) -> None:
        symbols, classes = settled.symbols, settled.classes
        self.base = settled.name
        self.program = program
        self.prefix = prefix
        self.symbols = {name: number for number, name in enumerate(symbols)}
        self.inherited_symbol_count = len(symbols)
        self.inherited_classes = classes
        self.classes: dict[ClassModel, int] = {}
        self.assumptions: dict[Assumption, int] = {}
        self.reasons: dict[str, int] = {}
        self.functions: dict[Function, int] = {}
        # As the enumeration in runtime/value.h.
        self.fixed = {klass: 1 + 2 * index for index, klass in enumerate(program.builtin.values())}
        after_hidden = 3 + 2 * len(self.fixed)
        self.fixed |= {
            program.internal: after_hidden,
            program.runtime: after_hidden + 1,
            program.main: after_hidden + 3,
        }
        self._first_free_id = max([after_hidden + 4, *(each + 2 for each in classes.values())])

    def symbol(self, name: str) -> int:
        """Its value."""
        return self.symbols.setdefault(name, len(self.symbols)) << 8 | _SYMBOL_TAG

    def class_id(self, klass: ClassModel) -> int:
        if klass.attached:
            return self.class_id(klass.attached) + 1
        if klass in self.fixed or (klass.is_core and klass.name in self.inherited_classes):
            return self.fixed.get(klass) or self.inherited_classes[klass.name]
        return self.classes.setdefault(klass, self._first_free_id + 2 * len(self.classes))

    def assumption(self, assumption: Assumption) -> int:
        return self.assumptions.setdefault(assumption, len(self.assumptions))

    def reason(self, reason: str) -> int:
        return self.reasons.setdefault(reason, len(self.reasons))

    def function(self, function: Function) -> int:
        return self.functions.setdefault(function, len(self.functions))

    def function_name(self, function: Function) -> str:
        return f"{self.prefix}{text.identifier(function.label)}_f{self.function(function)}"

    def record(self, function: Function) -> str:
        """Its NativeFunction."""
        return f"{self.prefix}functions[{self.function(function)}]"

    def link(self, assumption: Assumption) -> str:
        return f"{self.prefix}links[{self.assumption(assumption)}]"
