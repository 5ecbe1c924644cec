"""Scans of all the user's bytecode for features that limit what the optimizer may assume.

These are facts about the text, so a feature that is reached in some other way is missed. Wherever that could change a
result, native code also holds an assumption that the runtime withdraws on the feature's first use.
"""

from functools import cache, cached_property
from itertools import pairwise

from pyrope.abi import image_format
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.introspection import SENDS, called_name, names_every_call
from pyrope.analysis.program.libraries import is_library
from pyrope.analysis.program.model import Program
from pyrope.analysis.program.observations import BLOCK_BINDING, FRAME_READER
from pyrope.vm.instructions.fast_paths import ANY, CALLED_BY, groups
from pyrope.vm.instructions.reader import Code, Instruction, Unit

_LARGE_APPLICATION = 8000  # instructions, or some 2,500 lines
_NEED_ALL_LOCALS = ("binding", "eval")
_OTHER_NUMBERS = frozenset({"Rational", "Complex", "BigDecimal", "rational", "imaginary", "to_r", "to_d", "coerce"})
_CALLS_BY_NAME = SENDS | {"method", "alias_method"}
_TAKE_METHOD = ("method", "public_method", "instance_method", "alias_method", "alias_in_scope", *SENDS)
_FRAME_GLOBALS = ("$~", "$_", "$&", "$`", "$'", "$+")


def is_users_global(name: str) -> bool:
    """The core hooks no lower-case name but those of the streams."""
    return name[1:2].islower() and not name.startswith("$std")


def _instructions_of(units: list[Unit]) -> list[Instruction]:
    return [each for unit in units for code in unit.codes() for each in code.instructions]


def _takes_frame_reader(code: Code) -> bool:
    """Whether `:binding` or `:eval` is an argument of a call that makes an alias or a Method of it, or sends it."""
    named: set[int] = set()
    for each in code.instructions:
        is_call = each.op in ("send", "runtime_call") and each.name in _TAKE_METHOD
        if is_call and not named.isdisjoint(each.arguments[each.name in SENDS :]):
            return True
        named.discard(each.dst)
        if each.op == "load_symbol" and each.name in _NEED_ALL_LOCALS:
            named.add(each.dst)
    return False


class Usage:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.application_instructions = _instructions_of([unit for unit in program.units if not is_library(unit)])
        self.is_large_application = len(self.application_instructions) > _LARGE_APPLICATION

    @cached_property
    def instructions(self) -> list[Instruction]:
        """Those that the analysis may come to with no profile to lead it."""
        return (
            self.application_instructions if self._program.observations.codes else _instructions_of(self._program.units)
        )

    @cached_property
    def has_other_numbers(self) -> bool:
        """Whether the application seems to make numbers that are neither Integers nor Floats."""
        calls = (each for each in self.application_instructions if each.op in ("send", "runtime_call", "load_symbol"))
        return any(each.name in _OTHER_NUMBERS for each in calls)

    def _mentioning(self, *names: str) -> list[Unit]:
        """Those that may have one of these, found with no decoding. Files that no profile saw count too."""
        texts = [name.encode() for name in names]
        units = [*self._program.units, *self._program.unmodelled]
        return [
            unit
            for unit in units
            if any(text in unit.image for text in texts) and not set(names).isdisjoint(unit.names())
        ]

    def _has(self, op: str, name: str) -> bool:
        return any(each.op == op and each.name == name for each in _instructions_of(self._mentioning(name)))

    def summary(self) -> str:
        """All the facts that change how the code of other files is compiled."""
        flags = self.calls_reflection_indirectly, self.keeps_all_locals, self.names_last_match
        return repr([flags, sorted(self.frame_globals), sorted(self.redefined_fast_paths), sorted(self.refined_names)])

    @cached_property
    def assigned_constants(self) -> set[str]:
        return {each.name for each in self.instructions if each.op == "set_constant"}

    @cached_property
    def names_last_match(self) -> bool:
        return self._has("load_symbol", "last_match")

    @cached_property
    def frame_globals(self) -> set[str]:
        """The globals that are local to a method's frame, with their aliases, such as English's."""
        aliasing = _instructions_of(self._mentioning("global_alias"))
        symbols = (each.name for each in aliasing if each.op == "load_symbol")
        pairs = [(new, old) for new, old in pairwise(symbols) if new.startswith("$")]
        names = set(_FRAME_GLOBALS)
        while aliases := {new for new, old in pairs if old in names} - names:
            names |= aliases
        return names

    @cached_property
    def calls_reflection_indirectly(self) -> bool:
        """With `send(:binding)` or an alias, any call may be one that needs its caller's variables.

        Gems use those names for much else, so there only a sign of an alias or a Method object counts.
        """
        own = self.application_instructions
        if FRAME_READER in self._program.observations.first_uses:
            return True
        if any(each.op == "load_symbol" and each.name in _NEED_ALL_LOCALS for each in own):
            return True
        libraries = filter(is_library, self._mentioning(*_NEED_ALL_LOCALS))
        if any(_takes_frame_reader(code) for unit in libraries for code in unit.codes()):
            return True
        texts = {each.text.data for each in own if each.op in ("load_string", "load_frozen_string")}
        sends_by_name = any(each.op == "send" and each.name in _CALLS_BY_NAME for each in own)
        return sends_by_name and any(name.encode() in texts for name in _NEED_ALL_LOCALS)

    @cached_property
    def keeps_all_locals(self) -> bool:
        """Whether a Binding may be made for code that does not ask for one itself, as by `block.binding`."""
        return (
            self.calls_reflection_indirectly
            or BLOCK_BINDING in self._program.observations.first_uses
            or any(
                each.op == "send" and each.name == "binding" and not each.flags & image_format.CALL_FUNCTIONAL
                for each in _instructions_of(self._mentioning("binding"))
            )
        )

    def keeps_locals_of(self, code: Code) -> bool:
        """Only a method that makes a block can be reached through the block's Binding."""
        if code.unit.is_core or not self.keeps_all_locals:
            return False
        return self.calls_reflection_indirectly or bool(facts_of(code).blocks)

    @cached_property
    def refining_units(self) -> set[Unit]:
        def refines(code: Code) -> bool:
            return any(called_name(code, each) in ("using", "refine") for each in code.instructions)

        return {unit for unit in self._mentioning("using", "refine") if any(map(refines, unit.codes()))}

    @cached_property
    def refined_names(self) -> set[str]:
        """Of the methods that are defined in a block, in a file that has `refine`."""
        units = [unit for unit in self._mentioning("refine") if unit not in self._program.unmodelled]
        methods = (code for unit in units for code in unit.codes() if code.kind == image_format.KIND_METHOD)
        return {code.name for code in methods if code.parent and code.parent.kind == image_format.KIND_BLOCK}

    def may_be_refined(self, code: Code) -> bool:
        """Whether one of its calls is expected to reach a refinement, which native code cannot do."""
        if code.unit not in self.refining_units or not self.refined_names:
            return False
        named = {each.name for each in code.instructions if each.op in ("send", "load_symbol")}
        return not names_every_call(code) or not self.refined_names.isdisjoint({*named, "to_s", "to_proc"})

    @cached_property
    def redefined_fast_paths(self) -> set[str]:
        """The groups of fast paths that users' code should not count on, since the program redefines their methods."""
        program = self._program
        defined = {
            code.name for unit in program.units for code in unit.codes() if code.kind == image_format.KIND_METHOD
        }
        names = {name for name, paths in groups().items() if name in defined and paths[0].operands[0] == ANY}
        for name in [*groups(), *CALLED_BY]:
            affected = [name, *CALLED_BY.get(name, [])]
            for receiver in {path.operands[0] for group in affected for path in groups().get(group, [])} - {ANY}:
                found = program.builtin[receiver].search(name)
                if found and found[0].code and not found[0].code.unit.is_core:
                    names.update(affected)
        if any(not (klass.is_module or klass.is_core or klass.inherits(program.object)) for klass in program.classes):
            names.add("nil?")
        return names | self.refined_names & set(groups())


@cache
def usage_of(program: Program) -> Usage:
    return Usage(program)
