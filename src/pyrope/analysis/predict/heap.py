"""The abstract heap: predictions for instance variables and for the contents of Arrays and Hashes.

Primitives are not analyzed. Their declarations say where values flow, as in `result = array.elements`.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from pyrope.analysis.predict.atoms import ANYTHING, NOTHING, UNDEFINED, UNKNOWN, Atom, Cell, Prediction, union
from pyrope.analysis.predict.context import Call, Context
from pyrope.analysis.program.classes import ClassModel
from pyrope.vm.instructions.reader import Instruction
from pyrope.vm.primitives.table import Effect, Primitive

if TYPE_CHECKING:
    from pyrope.analysis.predict.predictor import Predictor

# An Array literal up to this long keeps a prediction for each position.
_TUPLE_LIMIT = 8

# Whatever is stored into a container at no known position or key. While there is nothing, an Array keeps its length.
_ADDED = "added"

_PARTS = {"Array": ("elements",), "Hash": ("keys", "values")}
_POSITIONAL_READS = ("array_at", "array_get")


class Heap:
    def __init__(self, predictor: "Predictor", context: Context) -> None:
        self.predictor = predictor
        self.atoms = predictor.atoms
        self.context = context
        # Most of a profiled library is not analyzed, and so its stores are not seen.
        self.is_opaque = context.follows_profile and not context.is_core

    def read(self, cell: Cell) -> Prediction:
        cell.readers[self.context] = None
        return cell.types

    def site(self, key: object, klass: ClassModel, owner: Context | None = None) -> Atom:
        sites = (owner or self.context).sites
        if (key, klass) not in sites:
            atom = sites[key, klass] = Atom(klass.name, klass)
            atom.is_site = True
        return sites[key, klass]

    def instance(self, key: object, klass: ClassModel) -> Atom:
        """The core's classes are general containers, so their instances are told apart by where they are made."""
        is_container = klass.storage in _PARTS or (klass.is_core and klass.storage == "Object")
        return self.site(key, klass) if is_container else self.atoms.instance(klass)

    def array(self, key: object, items: list[Prediction], owner: Context | None = None) -> Atom:
        atom = self.site(key, self.atoms.builtin["Array"], owner)
        self.predictor.add(atom.field("elements"), union(items))
        if len(items) <= _TUPLE_LIMIT:
            atom.length = len(items)
            for index, item in enumerate(items):
                self.predictor.add(atom.field(str(index)), item)
        return atom

    def hash(self, key: object, entries: Iterable[tuple[Prediction, Prediction]], owner: Context | None = None) -> Atom:
        atom = self.site(key, self.atoms.builtin["Hash"], owner)
        for keys, values in entries:
            self._store_entry(atom, keys, values)
        return atom

    def _store_entry(self, atom: Atom, keys: Prediction, values: Prediction) -> None:
        """A Symbol key keeps a prediction of its own, since a Hash often stands for a record."""
        self.predictor.store(atom.field("keys"), keys)
        for name in ["values", *(_ADDED if key.symbol is None else f"={key.symbol}" for key in keys)]:
            self.predictor.store(atom.field(name), values)

    def entry(self, holders: Prediction, name: str) -> Prediction:
        """The values under one Symbol."""
        sites = [atom for atom in holders if atom.is_site]
        known = union(self.read(atom.field(f"={name}")) | self.read(atom.field(_ADDED)) for atom in sites)
        return known | self.part(holders.difference(sites), "values")

    def _copy_entries(self, source: Prediction, target: Atom) -> None:
        for key in self.part(source, "keys"):
            values = self.part(source, "values") if key.symbol is None else self.entry(source, key.symbol)
            self._store_entry(target, frozenset([key]), values)

    def fixed_length(self, atom: Atom) -> int | None:
        return None if atom.length is None or self.read(atom.field(_ADDED)) else atom.length

    def common_length(self, types: Prediction) -> int | None:
        lengths = {self.fixed_length(atom) for atom in types}
        return lengths.pop() if len(lengths) == 1 else None

    def part(self, holders: Prediction, name: str) -> Prediction:
        result = NOTHING
        for atom in holders:
            if atom.is_site or (name == "slots" and atom.klass and not atom.klass.is_core):
                result |= self._slots(atom) if name == "slots" else self.read(atom.field(name))
            elif atom is UNKNOWN or (atom.klass and atom.klass.storage in _PARTS):
                result |= ANYTHING
        return result

    def _slots(self, atom: Atom) -> Prediction:
        assert atom.klass
        names = (name for ancestor in atom.klass.ancestors() for name in ancestor.declared_slots)
        return union(self.read(atom.field(name)) for name in names) | self.read(atom.field("slots"))

    def element(self, atom: Atom, index: int) -> Prediction:
        """With the `nil` for an index out of range."""
        if atom.length is None or index < 0:
            return self.part(frozenset([atom]), "elements") | {self.atoms.missing}
        added = self.read(atom.field(_ADDED))
        if index < atom.length:
            return self.read(atom.field(str(index))) | (self.read(atom.field("elements")) if added else NOTHING)
        return added | {self.atoms.missing}

    def ivar(self, holders: Prediction, name: str) -> Prediction:
        if self.is_opaque and holders:
            return ANYTHING
        result = NOTHING
        for atom in holders:
            if atom.klass is None or (
                atom.klass.is_core and not atom.is_site and atom.klass is not self.predictor.program.main
            ):
                result |= ANYTHING
                continue
            result |= self.read(atom.field(name))
            self.predictor.variables[atom.field(name)] = None
            if name.startswith("@%"):
                result |= self.read(atom.field("slots"))
            if not self.predictor.program.is_initialized(atom.klass, name):
                result |= {self.atoms.missing}
        return result

    def set_field(self, holders: Prediction, name: str, types: Prediction) -> None:
        for atom in holders:
            if atom.klass:
                self.predictor.store(atom.field(name), types)
                if name == "values" or (name == "elements" and atom.length is not None):
                    self.predictor.store(atom.field(_ADDED), types)

    def flattened(self, key: object, arrays: Prediction) -> Prediction:
        seen, pending = set(arrays), arrays
        while pending:
            found = self.part(
                frozenset(atom for atom in pending if atom.klass is self.atoms.builtin["Array"]), "elements"
            )
            pending = found - seen
            seen |= found
        result = self.site(key, self.atoms.builtin["Array"])
        leaves = frozenset(atom for atom in seen if atom.klass is not self.atoms.builtin["Array"])
        self.predictor.add(result.field("elements"), leaves)
        return frozenset([result])

    def joined(self, key: object, first: Prediction, second: Prediction) -> Prediction | None:
        """`[*first, *second]`, if the lengths are known."""
        parts = [(arrays, self.common_length(arrays)) for arrays in (first, second)]
        if any(length is None for _, length in parts):
            return None
        items = [
            union(self.element(atom, index) for atom in arrays)
            for arrays, length in parts
            for index in range(length or 0)
        ]
        return frozenset([self.array((key, len(items)), items)])

    def spread(self, call: Call) -> list[Call]:
        """The calls that a splat can amount to."""
        arrays, keywords = call.arguments[0], call.arguments[1:]
        by_length: dict[int | None, list[Atom]] = {}
        for atom in sorted(arrays):
            by_length.setdefault(self.fixed_length(atom), []).append(atom)
        return [
            replace(call, arguments=keywords, splat=self.part(frozenset(group), "elements"))
            if length is None
            else replace(
                call,
                arguments=[union(self.element(atom, index) for atom in group) for index in range(length)] + keywords,
            )
            for length, group in by_length.items()
        ]

    def primitive(
        self, instruction: Instruction, primitive: Primitive, operands: list[Prediction], index: int | None
    ) -> Prediction:
        if primitive.tests:
            return self._test(primitive.tests, operands[0])
        if (special := self._special(instruction, primitive.c_name, operands)) is not None:
            return special
        if primitive.c_name in _POSITIONAL_READS and index is not None:
            return union(
                self.element(atom, index) for atom in operands[0] if not atom.klass or atom.klass.storage == "Array"
            )
        named = {parameter.name: types for parameter, types in zip(primitive.parameters, operands, strict=True)}
        alternatives = [flow.source for flow in primitive.flows if flow.target == "result"]
        result = union(self._source(instruction, each, named) for each in alternatives or [primitive.result])
        named["result"] = result
        for flow in primitive.flows:
            holder, _, part = flow.target.partition(".")
            if part:
                self.set_field(named[holder], part, self._source(instruction, flow.source, named))
        self._note_unstated_flows(primitive, named, bool(alternatives))
        return result | {UNDEFINED} if primitive.is_partial and self._may_fail(instruction, primitive) else result

    @staticmethod
    def _may_fail(instruction: Instruction, primitive: Primitive) -> bool:
        return instruction.op == "primitive" and not primitive.overflows

    def _note_unstated_flows(self, primitive: Primitive, named: dict[str, Prediction], has_result_note: bool) -> None:
        parts = _PARTS.get(primitive.result.removesuffix(" *"), ())
        is_described = has_result_note or any(flow.target.startswith("result.") for flow in primitive.flows)
        if parts and not is_described and primitive.c_name not in ("array_new", "hash_new"):
            for part in parts:
                self.set_field(named["result"], part, ANYTHING)
        if primitive.effect is Effect.WRITES and primitive.parameters and primitive.parameters[0].type == "Array *":
            self.forget_lengths(named[primitive.parameters[0].name])

    def forget_lengths(self, arrays: Prediction) -> None:
        for atom in arrays:
            if atom.length is not None:
                self.predictor.add(atom.field(_ADDED), frozenset([self.atoms.missing]))

    def _test(self, tested: str, types: Prediction) -> Prediction:
        passes = self.atoms.type_test(tested)
        considered = types if tested in ("nil", "undefined") else self.atoms.expected(types)
        result = frozenset(self.atoms.true if passes(atom) else self.atoms.false for atom in considered)
        return result | {self.atoms.true} if UNKNOWN in types and tested != "undefined" else result

    def _booleans(self, outcomes: set[bool | None]) -> Prediction:
        return (
            self.atoms.booleans
            if None in outcomes
            else frozenset(self.atoms.true if each else self.atoms.false for each in outcomes)
        )

    def _is_strict(self, block: Atom) -> bool | None:
        if block.block:
            return block.block.is_lambda
        return True if block.symbol is not None else False if block in self.atoms.nils else None

    def _has_open_arity(self, block: Atom) -> bool | None:
        if block.block:
            return bool(block.block.code.optional or block.block.code.rest)
        return False if block.symbol is not None or block in self.atoms.nils else None

    def _special(self, instruction: Instruction, name: str, operands: list[Prediction]) -> Prediction | None:
        """Primitives about classes, which the model can answer."""
        program = self.predictor.program
        match name:
            case "allocate":
                classes = [atom.klass and atom.klass.attached for atom in operands[0]]
                return frozenset(self.instance(instruction.position, klass) if klass else UNKNOWN for klass in classes)
            case "is_same" if self.context.is_core:
                left, right = map(self.atoms.expected, operands)
                return self._booleans({a is b if a.symbol and b.symbol else None for a in left for b in right})
            case "is_falsy" | "is_truthy" if self.context.is_core:
                wanted = name == "is_falsy"
                return self._booleans(
                    {None if atom is UNKNOWN else (atom in self.atoms.falsy) == wanted for atom in operands[0]}
                )
            case "is_strict_block":
                return self._booleans({self._is_strict(atom) for atom in operands[0]})
            case "has_open_arity":
                return self._booleans({self._has_open_arity(atom) for atom in operands[0]})
            case "callable_code" if all(atom.symbol is not None for atom in operands[0]):
                return frozenset([self.atoms.nil])
            case "class_of":
                classes = [atom.klass and program.visible_class(atom.klass).metaclass for atom in operands[0]]
                return frozenset(self.atoms.instance(klass) if klass else UNKNOWN for klass in classes)
            case "is_kind_of":
                pairs = [
                    (atom.klass, module.klass and module.klass.attached)
                    for atom in operands[0]
                    for module in operands[1]
                ]
                return self._booleans({klass.inherits(module) if klass and module else None for klass, module in pairs})
            case "has_core_method" | "lacks_method":
                asked = [
                    (atom.klass, symbol.symbol) for atom in self.atoms.expected(operands[0]) for symbol in operands[1]
                ]
                answer = program.has_core_method if name == "has_core_method" else program.lacks_method
                return self._booleans({answer(klass, method) if klass and method else None for klass, method in asked})
            case "hash_try_get" | "hash_lookup" | "hash_delete" if all(key.symbol is not None for key in operands[1]):
                absent = self.atoms.missing if name == "hash_try_get" else UNDEFINED
                return union(self.entry(operands[0], key.symbol or "") for key in operands[1]) | {absent}
            case "hash_try_store" | "hash_store":
                for atom in operands[0]:
                    if atom.is_site:
                        self._store_entry(atom, operands[1], operands[2])
                return operands[2]
            case "hash_try_merge" if all(key.symbol is not None for key in self.part(operands[1], "keys")):
                for atom in operands[0]:
                    if atom.is_site:
                        self._copy_entries(operands[1], atom)
                return frozenset([self.atoms.true])
            case "hash_copy":
                copy = self.hash(instruction.position, [])
                self._copy_entries(operands[0], copy)
                return frozenset([copy])
            case "ivar_get" | "ivar_set" if all(atom.symbol for atom in operands[1]):
                names = [atom.symbol for atom in operands[1] if atom.symbol]
                if name == "ivar_get":
                    return union(self.ivar(operands[0], each) for each in names) | {UNDEFINED}
                for each in names:
                    self.set_field(operands[0], each, operands[2])
                return frozenset([self.atoms.nil])
        return None

    def _source(self, instruction: Instruction, source: str, named: dict[str, Prediction]) -> Prediction:
        """A side of a flow note, or a C type."""
        holder, _, part = source.partition(".")
        if holder in named:
            return self.part(named[holder], part) if part else named[holder]
        atoms, source = self.atoms, source.removesuffix(" *")
        if source in _PARTS:
            return frozenset([self.site(instruction.position, atoms.builtin[source])])
        if source in ("String", "Symbol", "Float", "Proc"):
            return frozenset([atoms.named(source)])
        if source == "Integer":
            # The core's own native code serves every program, and some have bignums.
            wide = {atoms.bignum} if self.predictor.program.units else {atoms.bignum, UNKNOWN}
            has_bignum = any(types & wide for types in named.values())
            return frozenset([atoms.word, atoms.bignum] if has_bignum else [atoms.word])
        single = {
            "long": atoms.word,
            "Word": atoms.word,
            "double": atoms.float,
            "missing": atoms.missing,
            "undefined": UNDEFINED,
        }
        single |= {"nil": atoms.nil, "void": atoms.nil}
        return {"bool": atoms.booleans, "never": NOTHING}.get(source, frozenset([single.get(source, UNKNOWN)]))
