"""Scans of all the user's bytecode for features that limit what the optimizer may assume.

These are facts about the text, so a feature that is reached in some other way is missed. Wherever that could change a
result, native code also holds an assumption that the runtime withdraws on the feature's first use.
"""

import re
from functools import cache, cached_property
from itertools import pairwise

from pyrope.abi import artifacts, image_format
from pyrope.analysis.program.introspection import SENDS, called_name
from pyrope.analysis.program.model import Program
from pyrope.vm.instructions.fast_paths import ANY, CALLED_BY, groups
from pyrope.vm.instructions.reader import Code, Instruction, Unit

_INSTALLED_GEM = re.compile(r"/.*/gems/[^/]+-\d[^/]*/")
_NEED_ALL_LOCALS = ("binding", "eval")
_CALLS_BY_NAME = SENDS | {"method", "alias_method"}
_FRAME_GLOBALS = ("$~", "$_", "$&", "$`", "$'", "$+")


def is_library(unit: Unit) -> bool:
    """Whether the unit is part of the standard library or of a gem, judged by its path."""
    return unit.path.startswith(("/<pyrope>/", str(artifacts.LIBRARY))) or bool(_INSTALLED_GEM.match(unit.path))


def is_users_global(name: str) -> bool:
    """The core hooks no lower-case name but those of the streams."""
    return name[1:2].islower() and not name.startswith("$std")


def _instructions_of(units: list[Unit]) -> list[Instruction]:
    return [each for unit in units for code in unit.codes() for each in code.instructions]


class Usage:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.instructions = _instructions_of(program.units)
        self.application_instructions = _instructions_of([unit for unit in program.units if not is_library(unit)])

    def _names_of(self, op: str) -> set[str]:
        return {each.name for each in self.instructions if each.op == op}

    @cached_property
    def assigned_constants(self) -> set[str]:
        return self._names_of("set_constant")

    @cached_property
    def symbols(self) -> set[str]:
        return self._names_of("load_symbol")

    @cached_property
    def frame_globals(self) -> set[str]:
        """The globals that are local to a method's frame, with their aliases, such as English's."""
        symbols = (each.name for each in self.instructions if each.op == "load_symbol")
        pairs = [(new, old) for new, old in pairwise(symbols) if new.startswith("$")]
        names = set(_FRAME_GLOBALS)
        while aliases := {new for new, old in pairs if old in names} - names:
            names |= aliases
        return names

    @cached_property
    def calls_reflection_indirectly(self) -> bool:
        """With `send(:binding)` or an alias, any call may be one that needs its caller's variables."""
        if not self.symbols.isdisjoint(_NEED_ALL_LOCALS):
            return True
        own = self.application_instructions
        texts = {each.text.data for each in own if each.op in ("load_string", "load_frozen_string")}
        sends_by_name = any(each.op == "send" and each.name in _CALLS_BY_NAME for each in own)
        return sends_by_name and any(name.encode() in texts for name in _NEED_ALL_LOCALS)

    @cached_property
    def keeps_all_locals(self) -> bool:
        """Whether a Binding may be made for code that does not ask for one itself, as by `block.binding`."""
        return self.calls_reflection_indirectly or any(
            each.op == "send" and each.name == "binding" and not each.flags & image_format.CALL_FUNCTIONAL
            for each in self.instructions
        )

    @cached_property
    def uses_ruby2_keywords(self) -> bool:
        return any(name.startswith("ruby2_keywords") for name in self._names_of("send"))

    @cached_property
    def refining_units(self) -> set[Unit]:
        def refines(code: Code) -> bool:
            return any(called_name(code, each) in ("using", "refine") for each in code.instructions)

        return {unit for unit in self._program.units if any(map(refines, unit.codes()))}

    @cached_property
    def redefined_fast_paths(self) -> set[str]:
        """The groups of fast paths that users' code should not count on, since the program redefines their methods."""
        program, defined = self._program, self._names_of("define_method")
        names = {name for name, paths in groups().items() if name in defined and paths[0].operands[0] == ANY}
        for name in [*groups(), *CALLED_BY]:
            affected = [name, *CALLED_BY.get(name, [])]
            for receiver in {path.operands[0] for group in affected for path in groups().get(group, [])} - {ANY}:
                found = program.builtin[receiver].search(name)
                if found and found[0].code and not found[0].code.unit.is_core:
                    names.update(affected)
        if any(not (klass.is_module or klass.is_core or klass.inherits(program.object)) for klass in program.classes):
            names.add("nil?")
        return names | (defined & set(groups()) if self.refining_units else set())


@cache
def usage_of(program: Program) -> Usage:
    return Usage(program)
