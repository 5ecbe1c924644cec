"""Chooses which of an operator's built-in fast paths, such as fixnum or Float addition, a call is predicted to take."""

from dataclasses import dataclass

from pyrope.abi import image_format
from pyrope.analysis.predict.atoms import UNKNOWN, Atom, Atoms, Prediction
from pyrope.analysis.program.model import Program
from pyrope.analysis.program.usage import usage_of
from pyrope.vm.instructions.fast_paths import ANY, FLOAT, WORD, FastPath
from pyrope.vm.instructions.reader import Instruction
from pyrope.vm.primitives import table

# The hash codes of these need no Ruby.
_PLAIN_KEYS = ("Integer", "Float", "Symbol", "String", "Array", "NilClass", "TrueClass", "FalseClass")
_EQUALITIES = ("==", "!=", "===")
_ON_BITS = ("&", "|", "^", "<<", ">>")


@dataclass(frozen=True, slots=True)
class Choice:
    paths: list[FastPath]
    other_receivers: Prediction  # for these the method itself may be called
    is_open: bool  # some operand is unknown


def group_for(program: Program, instruction: Instruction, is_core: bool) -> list[FastPath]:
    paths = program.fast_paths(instruction.name, len(instruction.arguments))
    if (
        not paths
        or instruction.block != image_format.NO_REGISTER
        or instruction.keywords
        or instruction.flags & (image_format.CALL_SPLAT | image_format.CALL_KEYWORD_SPLAT)
        or (not is_core and instruction.name in usage_of(program).redefined_fast_paths)
    ):
        return []
    return paths


def expects_only_integers(atoms: Atoms, name: str, receiver: Prediction, arguments: list[Prediction]) -> bool:
    """An unknown value that meets a word in an operation on bits is an Integer too."""
    operands = [atoms.expected(types) - {atoms.nil} for types in (receiver, *arguments)]
    has_evidence = any(atoms.word in types for types in (operands[:1] if name == "<<" else operands))
    return (
        name in _ON_BITS
        and has_evidence
        and all(types <= {atoms.word, atoms.bignum, atoms.float, UNKNOWN} for types in operands)
    )


def number_primitive(
    atoms: Atoms, group: list[FastPath], receiver: Prediction, arguments: list[Prediction], most_paths: int
) -> str | None:
    """For operands that are numbers of several kinds, or numbers as far as anything is known: see native/numbers.h."""
    name = group[0].primitive.replace("word_", "number_")
    if not name.startswith("number_") or name not in table.by_c_name():
        return None
    numbers = {atoms.word, atoms.float, atoms.bignum}
    left, right = (atoms.expected(types) - {atoms.nil} for types in (receiver, *arguments))
    is_equality = name.endswith("equal") and group[0].name in _EQUALITIES
    if not left | right <= numbers | {UNKNOWN} or (
        is_equality and (UNKNOWN in left | right or atoms.nil in receiver | arguments[0])
    ):
        return None
    has_evidence = not left.isdisjoint(numbers) or expects_only_integers(atoms, group[0].name, receiver, arguments)
    is_mixed = UNKNOWN in left | right or atoms.bignum in left | right or len(left) * len(right) > most_paths
    return (
        name
        if has_evidence
        and is_mixed
        and (atoms.word in left | right or atoms.bignum in left | right)
        and left != {atoms.float}
        else None
    )


def _needs_method(atoms: Atoms, path: FastPath, receiver: Atom, arguments: list[Prediction]) -> bool:
    """Whether this Hash's fast path is bound to fail at times."""
    if path.operands[0] != "Hash" or not arguments:
        return False
    if path.name == "[]" and "default_proc" in receiver.fields and receiver.fields["default_proc"].types:
        return True
    return any(
        key.klass
        and key.klass.name not in _PLAIN_KEYS
        and (found := key.klass.lookup("hash"))
        and found.definition.owner.name != "Kernel"
        for key in arguments[0]
    )


def choose(atoms: Atoms, group: list[FastPath], receiver: Prediction, arguments: list[Prediction]) -> Choice:
    paths: dict[FastPath, None] = {}
    others = set()
    expected = [atoms.expected(types) for types in arguments]
    is_open = UNKNOWN in receiver and group[0].operands[0] != ANY
    for atom in sorted(receiver):
        kind = atoms.operand_kind(atom)
        candidates = [path for path in group if path.operands[0] in (kind, ANY) or atom is UNKNOWN]
        if atom is UNKNOWN:
            candidates = _likeliest(atoms, candidates, expected)
        elif any(_needs_method(atoms, path, atom, arguments) for path in candidates):
            candidates = []
        is_covered = bool(candidates)
        # Most operators raise for a nil argument, so that needs no path of its own.
        may_be_nil = group[0].name in _EQUALITIES
        for position, types in enumerate(expected, 1):
            wanted = {path.operands[position] for path in candidates}
            kinds = {atoms.operand_kind(each) for each in types}
            if ANY in wanted:
                is_open |= kind == "Hash" and position == 1 and UNKNOWN in types  # its `hash` may be Ruby
                continue
            is_open |= UNKNOWN in types and bool(candidates)
            kinds |= {kind if kind in wanted else WORD} if UNKNOWN in types else set()
            kinds = kinds or {kind} & wanted or wanted  # nothing is predicted yet, as of a recursive call's result
            is_covered &= all(
                atoms.operand_kind(each) in wanted or each is UNKNOWN or (each is atoms.nil and not may_be_nil)
                for each in types
            )
            candidates = [path for path in candidates if path.operands[position] in kinds]
        paths |= dict.fromkeys(candidates)
        if not is_covered and atom is not UNKNOWN:
            others.add(atom)
    return Choice(sorted(paths, key=group.index), frozenset(others), is_open)


def _likeliest(atoms: Atoms, group: list[FastPath], arguments: list[Prediction]) -> list[FastPath]:
    """For an unknown receiver: one like its argument, or else the group's first."""
    kinds = {atoms.operand_kind(atom) for atom in arguments[0]} if arguments else set()
    if FLOAT in kinds:
        return [path for path in group if path.operands == (FLOAT, FLOAT)]
    if group[0].name in ("[]", "[]="):
        return [path for path in group if path.operands[0] == ("Array" if WORD in kinds or kinds <= {""} else "Hash")]
    alike = [path for path in group if path.operands[0] in kinds and path.operands[0] == path.operands[1]]
    return (
        alike[:1] or [path for path in group if path.operands[0] in kinds and path.operands[1] == ANY][:1] or group[:1]
    )
