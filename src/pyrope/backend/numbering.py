"""Assigns the numbers that native code and the runtime share: of symbols, classes, assumptions and functions."""

from dataclasses import replace

from pyrope.abi import values
from pyrope.abi.native_manifest import NativeManifest
from pyrope.abi.process_numbers import ProcessNumbers
from pyrope.analysis.program.classes import ClassModel
from pyrope.analysis.program.model import Program
from pyrope.backend import text
from pyrope.optimizer.ssa.assumptions import Assumption
from pyrope.optimizer.ssa.graph import Function


class Numbering:
    """A module's symbols and classes go on from those of the core, and of earlier modules or a running process."""

    def __init__(
        self, program: Program, prefix: str, settled: NativeManifest, process: ProcessNumbers | None = None
    ) -> None:
        symbols, classes = settled.symbols, settled.classes
        self.base = settled.name
        self.program = program
        self.prefix = prefix
        self.lists_entries = True  # the core does not, as each binary has its own choice of them
        self.symbols = {name: number for number, name in enumerate(symbols)}
        self.inherited_symbol_count = len(symbols)
        self.inherited_classes = classes
        self.classes: dict[ClassModel, int] = {}
        self.assumptions: dict[Assumption, int] = {}
        self.reasons: dict[str, int] = {}
        self.functions: dict[Function, int] = {}
        fixed = program.builtin | {"Internal": program.internal, "Runtime": program.runtime, "Main": program.main}
        self.fixed = {klass: values.class_id(name) for name, klass in fixed.items()}
        first_free_id = max([values.FIRST_PREDICTED_CLASS, *(each + 2 for each in classes.values())])
        self._process = process or ProcessNumbers({}, {}, {}, len(symbols), first_free_id)
        self._spare_symbol, self._spare_class = self._process.spare_symbol, self._process.spare_class

    def symbol(self, name: str) -> int:
        """Its value."""
        if name not in self.symbols:
            known = self._process.symbols.get(name)
            self.symbols[name] = self._spare_symbol if known is None else known
            self._spare_symbol += known is None
        return self.symbols[name] << 8 | values.SYMBOL_TAG

    def class_id(self, klass: ClassModel) -> int:
        if klass.attached:
            return self.class_id(klass.attached) + 1
        if klass in self.fixed or (klass.is_core and klass.name in self.inherited_classes):
            return self.fixed.get(klass) or self.inherited_classes[klass.name]
        if klass not in self.classes:
            known = self._process.classes.get(klass.name)
            if known is None or known in self.classes.values():
                known, self._spare_class = self._spare_class, self._spare_class + 2
            self.classes[klass] = known
        return self.classes[klass]

    def settled(self) -> ProcessNumbers:
        """What the next module must agree with, once this one has been written."""
        program, before = self.program, self._process
        return replace(
            before,
            symbols=before.symbols | dict(list(self.symbols.items())[self.inherited_symbol_count :]),
            classes={klass.name: number for klass, number in reversed(self.classes.items())} | before.classes,
            layouts={
                klass.name: (program.slots(klass), program.raw_slots[klass])
                for klass in self.classes
                if klass in program.raw_slots
            }
            | before.layouts,
            spare_symbol=self._spare_symbol,
            spare_class=self._spare_class,
        )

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
