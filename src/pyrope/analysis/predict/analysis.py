"""Abstract interpretation of one context's bytecode, until the predictions for its registers reach a fixed point.

Branches narrow the predictions of the values that they test. The transfer functions are in `transfer.py`.
"""

from collections.abc import Callable
from heapq import heappop, heappush

from pyrope.abi import image_format
from pyrope.analysis.predict.atoms import ANYTHING, NOTHING, UNDEFINED, UNKNOWN, Atom, Cell, Prediction, union
from pyrope.analysis.predict.context import Context
from pyrope.analysis.predict.heap import Heap
from pyrope.analysis.predict.observed import atoms_of, frequent, guessed, refined
from pyrope.analysis.predict.predictor import Predictor
from pyrope.analysis.predict.transfer import Transfer
from pyrope.analysis.program.classes import ClassModel
from pyrope.analysis.program.facts import registers_in
from pyrope.analysis.program.folding import fold
from pyrope.analysis.program.observations import Seen
from pyrope.vm.instructions.reader import Instruction
from pyrope.vm.primitives import table

_ASK_SIZE = ("size", "length", "empty?")
_KIND_TESTS = ("is_a?", "kind_of?")
_COMPARISONS = {"==": "word_equal", "!=": "word_unequal", "<": "word_less", ">": "word_greater"}


def _would_be_counted(instruction: Instruction) -> bool:
    """The VM jumps over the tests of a `case`."""
    return instruction.op == "set_ivar" or (instruction.op == "send" and instruction.name != "===")


class Analysis:
    def __init__(self, predictor: Predictor, context: Context) -> None:
        self.predictor = predictor
        self.program = predictor.program
        self.atoms = predictor.atoms
        self.context = context
        self.facts = context.facts
        self.heap = Heap(predictor, context)
        self.transfer = Transfer(self)
        self.sites = predictor.program.observations.of(context.code).sites
        self.is_pruned = predictor.program.observations.prunes(context.code, context.follows_profile)
        self.observed: dict[int, Prediction] = {}  # for one instruction
        self.pending: list[int] = []
        self.registers: list[Prediction] = []
        # These hold within a straight run of instructions.
        self.numbers: dict[int, int] = {}
        self.tests: dict[int, tuple[int, Callable[[Atom], bool]]] = {}  # a result => the register tested, and how
        self.copies: dict[int, int] = {}

    def run(self) -> None:
        context = self.context
        self.registers = [self.heap.read(cell) for cell in context.parameters]
        self.registers += [frozenset([self.atoms.missing])] * (context.code.first_temporary - len(self.registers))
        self.registers += [NOTHING] * (context.code.register_count - len(self.registers))
        self.pending = sorted(context.states)
        self.flow_to(0, self.registers)
        while self.pending:
            self._run_from(heappop(self.pending))

    def flow_to(self, position: int, registers: list[Prediction]) -> None:
        live = self.facts.live_before[position] | self.facts.captured
        state = self.context.states.get(position)
        has_grown = state is None
        if state is None:
            state = self.context.states[position] = [NOTHING] * len(registers)
        for register in registers_in(live):
            if not registers[register] <= state[register]:
                grown = self.atoms.widened(state[register] | registers[register])
                has_grown |= grown != state[register]
                state[register] = grown
        if has_grown and position not in self.pending:
            heappush(self.pending, position)

    def _run_from(self, position: int) -> None:
        self.registers = self.context.states[position].copy()
        self.numbers, self.tests, self.copies = {}, {}, {}
        facts = self.facts
        while True:
            instruction = facts.instructions[position]
            self.predictor.steps += 1
            if position in facts.raising and self.context.is_core and not self.is_pruned:
                return
            if self.is_pruned and position not in self.sites and _would_be_counted(instruction):
                return
            self.observed = self._observed(instruction) if position in self.sites else {}
            if self.predictor.guess:
                self._take_guesses(self.predictor.guess(instruction, self.read))
            operands = self.context.operands[position] = [self.read(register) for register in instruction.reads]
            if self.context.code.handlers and instruction.definition.unwinds:
                self._flow_to_handlers(instruction)
            if not self._execute(instruction, operands):
                return
            position += 1
            if position in facts.leaders:
                self.flow_to(position, self.registers)
                return

    def _take_guesses(self, guesses: dict[int, Prediction]) -> None:
        self.observed |= guesses
        for register, types in guesses.items():
            self.registers[register] = types

    def _flow_to_handlers(self, instruction: Instruction) -> None:
        for handler in self.facts.handlers_at(instruction.position):
            registers = self.registers.copy()
            registers[handler.register] = ANYTHING
            if handler.kind == image_format.HANDLER_BREAK:
                blocks = (atom.block for atom in self.registers[handler.block_register] if atom.block)
                registers[handler.register] = union(self.heap.read(block.broken) for block in blocks)
            self.flow_to(handler.target, registers)

    def _observed(self, instruction: Instruction) -> dict[int, Prediction]:
        """The operands, as a profile corrects them."""
        site, self.observed = self.sites[instruction.position], {}
        is_own = self.context.follows_profile or not self.context.is_core
        unpredicted = self.predictor.unpredicted.get((self.context.code, instruction.position), {}) if is_own else {}
        corrected, observations = {}, self.program.observations
        for operand, (register, seen) in enumerate(zip(instruction.reads, site.operands, strict=False)):
            types = self.read(register)
            if observations.is_estimate and register != image_format.SELF_REGISTER and not instruction.labels:
                types = guessed(self.atoms, types, seen)
            elif not instruction.labels:
                if self._may_be_any_of(seen, register, types):
                    types |= ANYTHING
                is_sifted = (self.context.follows_profile or self.context.is_core) and UNKNOWN in types
                counted = frequent(seen, observations.rare_runs) if is_sifted else seen
                types = refined(self.atoms, types, counted, self.is_pruned)
            types |= ANYTHING if site.keeps_exiting else NOTHING
            corrected[register] = types.union(*(atoms_of(self.atoms, kind) for kind in unpredicted.get(operand, [])))
            self.registers[register] = corrected[register]
        return corrected

    def _may_be_any_of(self, seen: Seen, register: int, types: Prediction) -> bool:
        """Most of a profiled library's callers are not analyzed, so they may be the source of the other classes."""
        if not self.context.follows_profile or register == image_format.SELF_REGISTER or not types:
            return False
        predicted = {atom.klass for atom in types}
        return any(kind not in predicted for kind in seen if isinstance(kind, ClassModel))

    def read(self, register: int) -> Prediction:
        if register in self.observed:
            return self.observed[register]
        if self.facts.written_by_blocks >> register & 1:
            return self.registers[register] | self.heap.read(self.context.written.setdefault(register, Cell()))
        return self.registers[register]

    def write(self, register: int, types: Prediction) -> None:
        self.registers[register] = types
        self.numbers.pop(register, None)
        self.tests.pop(register, None)
        self.copies.pop(register, None)
        if register in self.context.captured:
            self.predictor.add(self.context.captured[register], types)

    def _execute(self, instruction: Instruction, operands: list[Prediction]) -> bool:
        """Whether control goes on to the next instruction."""
        if instruction.dst >= 0 and instruction.op != "load_cached":
            number, test = self._known_number(instruction, operands), self._test_made(instruction, operands)
            if test and test[0] == instruction.dst:  # the result overwrites a copy of the subject
                test = self.copies.get(test[0], test[0]), test[1]
            origin = self.copies.get(instruction.source, instruction.source) if instruction.op == "move" else None
            if isinstance(number, bool):
                self.write(instruction.dst, frozenset([self.atoms.true if number else self.atoms.false]))
                return True
            self.context.results[instruction.position] = self.transfer.value(instruction, operands)
            if self._may_miss_contents(instruction, operands):
                self.context.results[instruction.position] |= ANYTHING
            self.write(instruction.dst, self.context.results[instruction.position])
            if number is not None:
                self.numbers[instruction.dst] = number
            if test and test[0] != instruction.dst:
                self.tests[instruction.dst] = test
            if origin is not None:
                self.copies[instruction.dst] = origin
            return True
        if instruction.labels:
            return self._branch(instruction, operands)
        self.transfer.effect(instruction, operands)
        return bool(instruction.successors)

    def _may_miss_contents(self, instruction: Instruction, operands: list[Prediction]) -> bool:
        """Code that an estimate leaves out may have put anything in a container."""
        if not (self.program.observations.is_estimate and self.context.follows_profile) or instruction.op != "send":
            return False
        return instruction.name not in _ASK_SIZE and any(atom.is_site for atom in operands[0])

    def _branch(self, instruction: Instruction, operands: list[Prediction]) -> bool:
        target = instruction.labels[0]
        if instruction.op == "jump":
            self.flow_to(target, self.registers)
            return False
        if instruction.op == "load_cached":
            registers = self.registers.copy()
            registers[instruction.dst] = self.heap.read(self.predictor.cell((self.context.code, instruction.slot)))
            self.flow_to(target, registers)
            return True
        chosen = {"branch_nil": self.atoms.nils, "branch_defined": frozenset([UNDEFINED])}.get(
            instruction.op, self.atoms.falsy
        )
        inside = operands[0] & (chosen if instruction.op == "branch_defined" else chosen | ANYTHING)
        outside = operands[0] - chosen
        jumps_inside = instruction.op in ("branch_unless", "branch_nil")
        taken = self._narrowed(instruction, inside if jumps_inside else outside, not jumps_inside)
        following = self._narrowed(instruction, outside if jumps_inside else inside, jumps_inside)
        if taken:
            self.flow_to(target, taken)
        self.registers = following or []
        return following is not None

    def _narrowed(self, instruction: Instruction, types: Prediction, outcome: bool) -> list[Prediction] | None:
        """None for a way that is not taken. In a user's code only tests of the call's own shape rule one out."""
        tests_call = instruction.op == "branch_defined" or instruction.test == image_format.BLOCK_REGISTER
        is_trusted = (self.context.is_core or tests_call) and not self.is_pruned
        if not types and is_trusted:
            return None
        registers = self.registers.copy()
        registers[instruction.test] = types
        if instruction.test in self.copies:
            registers[self.copies[instruction.test]] = types
        if instruction.test in self.tests and instruction.op in ("branch_if", "branch_unless"):
            subject, passes = self.tests[instruction.test]
            kept = frozenset(atom for atom in registers[subject] if atom is UNKNOWN or passes(atom) == outcome)
            immediates = [
                atom for atom in (self.atoms.word, self.atoms.bignum, self.atoms.float, self.atoms.nil) if passes(atom)
            ]
            if (
                outcome
                and UNKNOWN in kept
                and immediates
                and self.context.is_core
                and not passes(self.atoms.named("Numeric"))
            ):
                kept = kept - ANYTHING | set(immediates)
            for register in (subject, self.copies.get(subject, subject)):
                registers[register] = kept
        return registers

    def _test_made(
        self, instruction: Instruction, operands: list[Prediction]
    ) -> tuple[int, Callable[[Atom], bool]] | None:
        if instruction.op == "primitive" and (tested := table.load()[instruction.name].tests):
            return instruction.arguments[0], self.atoms.type_test(tested)
        if instruction.op != "send":
            return None
        if instruction.name == "nil?":
            return instruction.receiver, self.atoms.type_test("nil")
        if len(instruction.reads) != 2 or instruction.name not in (*_KIND_TESTS, "==="):
            return None
        subject, module = (0, 1) if instruction.name in _KIND_TESTS else (1, 0)
        klass = next(iter(operands[module])).klass if len(operands[module]) == 1 else None
        if ancestor := klass and klass.attached:
            return instruction.reads[subject], lambda atom: atom.klass is not None and atom.klass.inherits(ancestor)
        return None

    def _known_number(self, instruction: Instruction, operands: list[Prediction]) -> int | bool | None:
        """Small constants pick an Array literal's positions, and tell the core how many arguments it was given."""
        if instruction.op == "load_integer":
            return instruction.value
        if instruction.op == "move":
            return self.numbers.get(instruction.source)
        if instruction.op not in ("send", "primitive"):
            return None
        if len(operands) == 1 and self.context.is_core:
            if instruction.name in ("size", "length", "array_length"):
                return self.heap.common_length(operands[0])
            if instruction.name in ("empty?", "array_is_empty"):
                length = self.heap.common_length(operands[0])
                return None if length is None else length == 0
        if (
            self.context.is_core
            and instruction.name in _COMPARISONS
            and all(each in self.numbers for each in instruction.reads)
        ):
            return bool(fold(_COMPARISONS[instruction.name], [self.numbers[each] for each in instruction.reads]))
        return None
