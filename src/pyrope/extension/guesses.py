"""Predicts types in a file whose callers are not seen, from what its methods do with the values that they are given.

A value that is added to a number is taken for a number, and one that is asked for `each_char` for a String. A wrong
guess costs a side exit. Where nothing is guessed, the operation gets its fast paths and then a call back.
"""

from collections.abc import Callable

from pyrope.abi import image_format
from pyrope.abi.objects import MethodKind
from pyrope.analysis.predict import heat
from pyrope.analysis.predict.atoms import ANYTHING, NOTHING, UNKNOWN, Prediction
from pyrope.analysis.predict.context import Context
from pyrope.analysis.predict.predictor import Predictor
from pyrope.analysis.program.classes import Method
from pyrope.analysis.program.facts import facts_of
from pyrope.extension.model import HostProgram
from pyrope.vm.instructions.reader import Code, Instruction

_ARITHMETIC = ("+", "-", "*", "/", "%", "**", "<", "<=", ">", ">=")
_ON_BITS = ("&", "|", "^", "<<", ">>")
# A String or an Array may as well be the receiver.
_AMBIGUOUS = ("*", "%", "<<")
_ON_INTEGERS = ("times", "upto", "downto", "even?", "odd?")
_ON_NUMBERS = ("floor", "ceil", "round", "fdiv")
# With no block these start a chain, such as `each_with_index.map`.
_ENUMERATING = ("each_with_index", "each_index", "each_cons", "each_char", "each_byte", "bytes")
_OWN_OF_HASHES = ("select", "filter", "reject")
_YIELDING_SEVERAL = ("each_with_index", "each_with_object", "inject", "reduce", "each_cons", "each_slice")
_MOST_RECEIVERS = 8

Read = Callable[[int], Prediction]


def predict(program: HostProgram, codes: list[Code]) -> tuple[Predictor, dict[Code, list[Context]]]:
    """Also gives the contexts in which CRuby may enter each of these methods, the most particular first."""
    predictor = Predictor(program)
    predictor.guess = _Guesser(predictor).guess
    predictor.roots.append(predictor.body(program.units[0].code(0), program.main))
    predictor.solve()
    entered = {
        code: [each for method in _methods_with(program, code) for each in _open(predictor, method)] for code in codes
    }
    predictor.roots += [each for contexts in entered.values() for each in contexts]
    _open_attributes(predictor, program)
    predictor.is_guessing = True
    for context in predictor.postponed:
        predictor.enqueue(context)
    predictor.solve()
    predictor.guess_blocks()
    predictor.fill_unwritten()
    heat.estimate(predictor.roots, 1, program.observations)
    return predictor, entered


def _methods_with(program: HostProgram, code: Code) -> list[Method]:
    """Every class inherits a method of the top level, so Object's stand-in serves for all."""
    found = (klass.lookup(code.name) for klass in program.receivers())
    methods = [each for each in found if each and each.code is code]
    if general := [each for each in methods if each.definition.owner is program.object]:
        return [each for each in general if each.receiver is program.stand_ins[program.object]]
    is_module_function = any(each.receiver.attached for each in methods)
    return [each for each in methods if each.receiver.attached or not is_module_function][:_MOST_RECEIVERS]


def _open(predictor: Predictor, method: Method) -> list[Context]:
    """For any arguments, and before that for Integers where it computes with them."""
    assert method.code
    word, counted = frozenset([predictor.atoms.word]), _integer_parameters(method.code)
    contexts = []
    for integers in [counted, set()] if counted else [counted]:
        pattern = tuple(word if index in integers else None for index in range(method.code.parameter_count))
        contexts.append(predictor.context((method, pattern, None), method.code, method, None, 0))
        own = frozenset([predictor.atoms.instance(method.receiver)])
        predictor.enter(contexts[-1], [own, ANYTHING, *(each or ANYTHING for each in pattern)])
        predictor.solve()
    return contexts


def _integer_parameters(code: Code) -> set[int]:
    family = [each for _, each in facts_of(code).placed_family()]
    if any(each.op == "load_float" for each in family):
        return set()
    operands = {
        register - image_format.FIRST_LOCAL_REGISTER
        for each in code.instructions
        if each.op == "send" and each.name in _ARITHMETIC
        for register in each.reads
    }
    repeats = facts_of(code).loops or any(each.op == "send" and each.name == code.name for each in family)
    return operands & set(range(code.parameter_count)) if repeats else set()


def _open_attributes(predictor: Predictor, program: HostProgram) -> None:
    """The application may assign anything to an attribute, though one that holds numbers is likely to keep to them."""
    numbers = {predictor.atoms.word, predictor.atoms.float}
    for klass in program.receivers():
        for writer in (each for owner in klass.ancestors() for each in owner.methods.values()):
            cell = predictor.atoms.instance(klass).field(writer.data) if writer.kind is MethodKind.WRITER else None
            if cell and numbers.isdisjoint(cell.types):
                predictor.add(cell, ANYTHING)
    predictor.solve()


class _Guesser:
    def __init__(self, predictor: Predictor) -> None:
        self.program, self.atoms = predictor.program, predictor.atoms
        self.word, self.numbers = frozenset([self.atoms.word]), frozenset([self.atoms.word, self.atoms.float])
        units = [*self.program.core, *self.program.units]
        self.codes = {each: code for unit in units for code in unit.codes() for each in code.instructions}

    def guess(self, instruction: Instruction, read: Read) -> dict[int, Prediction]:
        if instruction.op == "new_range":
            is_counted = self._is_iterated(instruction) or any(read(each) == self.word for each in instruction.reads)
            return self._as_integers(instruction.reads, read) if is_counted else {}
        if instruction.op != "send":
            return {}
        if instruction.name in (*_ARITHMETIC, *_ON_BITS) and len(instruction.reads) == 2:
            return self._operands(instruction, read)
        if instruction.name in ("upto", "downto"):
            return self._as_integers(instruction.reads[: 1 + len(instruction.arguments)], read)
        receiver = read(instruction.receiver)
        if UNKNOWN not in receiver or not (likely := self._likely_receiver(instruction)):
            return {}
        own = {self.atoms.instance(each) for each in self.program.user_classes_answering(instruction.name)}
        return {instruction.receiver: receiver - ANYTHING | likely | own}

    def _is_number(self, types: Prediction) -> bool:
        """As far as the file itself shows."""
        return bool(types & self.numbers) and types <= self.numbers | self.atoms.nils | {self.atoms.bignum, UNKNOWN}

    def _as_integers(self, registers: list[int], read: Read) -> dict[int, Prediction]:
        vague = (each for each in registers if UNKNOWN in read(each) or self.atoms.word in read(each))
        return dict.fromkeys(vague, self.word)

    def _operands(self, instruction: Instruction, read: Read) -> dict[int, Prediction]:
        left, right = instruction.reads
        name = instruction.name
        may_be_other = name in _AMBIGUOUS or bool(self.program.user_classes_answering(name))
        has_evidence = self._is_number(read(left)) or (not may_be_other and self._is_number(read(right)))
        # As in a vector's `def +(other) = Vector.new(x + other.x, y + other.y)`.
        is_on_parts = self.codes[instruction].name == name and name in _ARITHMETIC and read(left) <= ANYTHING
        if not has_evidence and not is_on_parts:
            return {}
        integers = self.word | {self.atoms.bignum}
        likely = integers if name in _ON_BITS else self.numbers
        return {each: read(each) - ANYTHING | likely for each in (left, right) if UNKNOWN in read(each)}

    def _is_iterated(self, made: Instruction) -> bool:
        user = next(
            (each for each in self.codes[made].instructions[made.position + 1 :] if made.dst in each.reads), made
        )
        return user.op == "send" and user.receiver == made.dst and user.block != image_format.NO_REGISTER

    def _likely_receiver(self, call: Instruction) -> Prediction:
        if call.name in _ON_INTEGERS or call.name in _ON_NUMBERS:
            return self.word if call.name in _ON_INTEGERS else self.numbers
        before = self.codes[call].instructions[call.position - 1]
        has_block = before.op in ("make_block", "to_block") and before.dst == call.block
        if not (has_block or call.name in _ENUMERATING) or self.program.object.lookup(call.name):
            return NOTHING
        having = [
            name for name in ("Array", "String", "Integer", "Hash") if self.program.builtin[name].lookup(call.name)
        ]
        if before.op != "make_block" or not _takes_pairs(call.name, before.code):
            return frozenset(map(self.atoms.named, having[:1]))
        if call.name in _OWN_OF_HASHES and not count_jumps(before.code):
            return frozenset([self.atoms.named("Array"), UNKNOWN])
        # A Hash's loop ends in an `ensure`, through which compiled code can take one jump.
        may_be_hash = "Hash" in having and count_jumps(before.code) <= 1
        return frozenset(map(self.atoms.named, having[:1] + ["Hash"] * may_be_hash))


def _takes_pairs(iterator: str, block: Code) -> bool:
    if iterator in _YIELDING_SEVERAL:  # as in `each_with_object({}) { |(key, value), result| ... }`
        return block.instructions[0].op == "runtime_call"
    return bool(block.flags & image_format.CODE_SPREADS_ARRAY)


def count_jumps(block: Code) -> int:
    """Its `break`s and `return`s, which compiled code can only do from a block that it has inlined."""
    family = facts_of(block).placed_family()
    return sum(each.op == "return_from_block" or (each.op == "break" and code is block) for code, each in family)
