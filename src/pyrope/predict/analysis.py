"""One pass over a context's instructions, to a fixed point of its own registers."""

from collections.abc import Callable
from heapq import heappop, heappush

from pyrope.bytecode import format as image_format
from pyrope.instructions.reader import Instruction
from pyrope.predict.atoms import ANYTHING, NOTHING, UNDEFINED, UNKNOWN, Atom, Cell, Prediction, union
from pyrope.predict.calls import Calls
from pyrope.predict.context import Call, Context
from pyrope.predict.heap import Heap
from pyrope.predict.observed import atoms_of, refined
from pyrope.predict.predictor import Predictor
from pyrope.primitives import table
from pyrope.program.classes import ClassModel, Symbol
from pyrope.program.facts import registers_in
from pyrope.program.folding import FIXNUM_RANGE, fold
from pyrope.program.model import RANGE_SLOTS, is_users_global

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
        self.calls = Calls(predictor, context)
        self.sites = predictor.program.observations.of(context.code).sites
        self.is_pruned = predictor.program.observations.prunes(context.code)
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
            if position in facts.raising and self.context.is_core:
                return
            if self.is_pruned and position not in self.sites and _would_be_counted(instruction):
                return
            self.observed = self._observed(instruction) if position in self.sites else {}
            operands = self.context.operands[position] = [self.read(register) for register in instruction.reads]
            if self.context.code.handlers and instruction.definition.unwinds:
                self._flow_to_handlers(instruction)
            if not self._execute(instruction, operands):
                return
            position += 1
            if position in facts.leaders:
                self.flow_to(position, self.registers)
                return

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
        surprises = self.predictor.surprises.get((self.context.code, instruction.position), {})
        corrected = {}
        for operand, (register, seen) in enumerate(zip(instruction.reads, site.operands, strict=False)):
            types = (
                self.read(register)
                if instruction.labels
                else refined(self.atoms, self.read(register), seen, self.is_pruned)
            )
            types |= ANYTHING if site.keeps_exiting else NOTHING
            corrected[register] = types.union(*(atoms_of(self.atoms, kind) for kind in surprises.get(operand, [])))
            self.registers[register] = corrected[register]
        return corrected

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
            self.context.results[instruction.position] = self._value(instruction, operands)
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
        self._effect(instruction, operands)
        return bool(instruction.successors)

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
        is_trusted = (
            self.context.is_core
            or instruction.op == "branch_defined"
            or instruction.test == image_format.BLOCK_REGISTER
        )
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

    def _value(self, instruction: Instruction, operands: list[Prediction]) -> Prediction:
        atoms = self.atoms
        match instruction.op:
            case "move":
                return operands[0]
            case "send" | "super" | "yield" | "runtime_call":
                return self._call(instruction)
            case "primitive" if instruction.name in ("send_with", "proc_call"):
                return self._call_with(instruction, operands)
            case "primitive":
                return self.heap.primitive(
                    instruction, table.load()[instruction.name], operands, self._index(instruction)
                )
            case "get_outer":
                outer = self.context.around(instruction.depth)
                return self.heap.read(outer.captured.setdefault(instruction.index, Cell())) if outer else ANYTHING
            case "get_ivar":
                return self.heap.ivar(self.registers[image_format.SELF_REGISTER], instruction.name)
            case "get_constant":
                return self._constant(
                    self.program.constant_holder(self.context.code, instruction.name), instruction.name
                )
            case "get_scoped_constant":
                scopes = self._modules(operands[0]) if operands else [self.program.object]
                holders = (scope and self.program.scoped_constant_holder(scope, instruction.name) for scope in scopes)
                return union(self._constant(holder, instruction.name) for holder in holders)
            case "get_global":
                return self._global(instruction.name)
            case "to_block":
                return frozenset(self._as_block(atom) for atom in operands[0])
            case "run_body":
                module = self.program.bodies.get(instruction.code)
                if module:
                    body = self.predictor.body(instruction.code, module.metaclass or self.program.builtin["Class"])
                    self.context.callees.setdefault(instruction.position, {})[instruction.code] = body
                return ANYTHING
            case "stringify":
                self.calls.send(
                    instruction,
                    frozenset(atom for atom in operands[0] if atom.klass and not atom.klass.is_core),
                    "to_s",
                    self._no_arguments(),
                )
                return frozenset([atoms.named("String")])
        return frozenset([self._made(instruction, operands)])

    def _made(self, instruction: Instruction, operands: list[Prediction]) -> Atom:
        atoms = self.atoms
        match instruction.op:
            case "load_special":
                return [atoms.nil, atoms.false, atoms.true, UNDEFINED][instruction.which]
            case "load_integer" | "answer":
                return atoms.word
            case "load_bignum":
                return atoms.bignum
            case "load_float":
                return atoms.float
            case "load_symbol":
                return atoms.symbol(instruction.name)
            case "load_string" | "load_frozen_string" | "interpolate" | "bitblt":
                return atoms.named("String")
            case "new_array":
                return self.heap.array(instruction.position, operands)
            case "new_hash":
                return self.heap.hash(instruction.position, zip(operands[::2], operands[1::2], strict=True))
            case "new_range":
                made = self.heap.site(instruction.position, atoms.builtin["Range"])
                exclusive = frozenset([atoms.true if instruction.exclusive else atoms.false])
                for name, types in zip(RANGE_SLOTS, [*operands, exclusive], strict=True):
                    self.predictor.add(made.field(name), types)
                return made
            case "make_block":
                return self._block(instruction)
        return UNKNOWN

    def _effect(self, instruction: Instruction, operands: list[Prediction]) -> None:
        context, add = self.context, self.predictor.add
        match instruction.op:
            case "return":
                add(context.result, operands[0])
            case "break":
                add(context.broken, operands[0])
            case "return_from_block":
                home = context
                while home.outer and not home.is_lambda:
                    home = home.outer
                add(home.result, operands[0])
            case "set_outer" if outer := context.around(instruction.depth):
                for cells in (outer.captured, outer.written):
                    add(cells.setdefault(instruction.index, Cell()), operands[0])
            case "set_ivar":
                self.heap.set_field(self.registers[image_format.SELF_REGISTER], instruction.name, operands[0])
            case "set_global":
                self.predictor.store(self.predictor.cell(instruction.name), operands[0])
            case "store_cached":
                add(self.predictor.cell((context.code, instruction.slot)), operands[0])
            case "set_constant":
                scopes = self._modules(operands[0]) if len(operands) == 2 else self.program.lexical_scopes(context.code)
                add(self.predictor.cell((scopes[0] if scopes else self.program.object, instruction.name)), operands[-1])

    @staticmethod
    def _modules(types: Prediction) -> list[ClassModel | None]:
        return [atom.klass and atom.klass.attached for atom in sorted(types)]

    def _global(self, name: str) -> Prediction:
        return self.heap.read(self.predictor.cell(name)) | {self.atoms.missing} if is_users_global(name) else ANYTHING

    def _constant(self, holder: ClassModel | None, name: str) -> Prediction:
        value = holder.constants[name] if holder else None
        match value:
            case ClassModel(metaclass=ClassModel() as metaclass):
                return frozenset([self.atoms.instance(metaclass)])
            case int():
                return frozenset([self.atoms.word if value in FIXNUM_RANGE else self.atoms.bignum])
            case float() | str():
                return frozenset([self.atoms.float if isinstance(value, float) else self.atoms.named("String")])
            case Symbol():
                return frozenset([self.atoms.symbol(value.name)])
        is_users = holder is not None and (not holder.is_core or name in self.program.user_constant_names)
        return self.heap.read(self.predictor.cell((holder, name))) if is_users else ANYTHING

    def _as_block(self, atom: Atom) -> Atom:
        if atom.klass is self.atoms.builtin["Symbol"] and atom.symbol is not None:
            return self.atoms.symbol(atom.symbol, "Proc")
        return atom if atom in self.atoms.nils or atom.klass is self.atoms.builtin["Proc"] else UNKNOWN

    def _block(self, instruction: Instruction) -> Atom:
        context = self.context
        if instruction.code not in context.sites:
            atom = context.sites[instruction.code] = Atom(repr(instruction.code), self.atoms.builtin["Proc"])
            atom.block = self.predictor.context(atom, instruction.code, context.method, context, context.depth)
            atom.block.is_lambda = instruction.is_lambda == 1
            self.predictor.blocks.append(atom)
        atom = context.sites[instruction.code]
        assert atom.block
        for register in registers_in(atom.block.facts.outer_used(1)):
            self.predictor.add(context.captured.setdefault(register, Cell()), self.registers[register])
        return atom

    def _index(self, instruction: Instruction) -> int | None:
        return self.numbers.get(instruction.reads[1]) if len(instruction.reads) == 2 else None

    def _no_arguments(self) -> Call:
        return Call([], frozenset([self.atoms.nil]))

    def _call(self, instruction: Instruction) -> Prediction:
        call = self._no_arguments()
        call.arguments = [self.read(register) for register in instruction.arguments]
        if instruction.op == "runtime_call":
            if instruction.name == "append_splat" and (
                joined := self.heap.joined(instruction.position, *call.arguments)
            ):
                self.write(instruction.arguments[0], joined)
                return call.block
            assert self.program.runtime.metaclass
            return self.calls.send(
                instruction, frozenset([self.atoms.instance(self.program.runtime.metaclass)]), instruction.name, call
            )
        call.keywords = instruction.keywords
        call.is_functional = bool(instruction.flags & image_format.CALL_FUNCTIONAL)
        if instruction.flags & image_format.CALL_KEYWORD_SPLAT:
            hashes = call.arguments.pop()
            call.keyword_splat = hashes if self.heap.part(hashes, "keys") else None
        if instruction.op != "yield" and instruction.block != image_format.NO_REGISTER:
            call.block = self.read(instruction.block)
        calls = self.heap.spread(call) if instruction.flags & image_format.CALL_SPLAT else [call]
        return union(self._dispatch(instruction, each) for each in calls)

    def _call_with(self, instruction: Instruction, operands: list[Prediction]) -> Prediction:
        """The primitives that take a call's arguments as an Array and a Hash."""
        *target, arrays, hashes, block = operands
        hashes -= self.atoms.nils
        calls = self.heap.spread(
            Call([arrays], block, keyword_splat=hashes if self.heap.part(hashes, "keys") else None)
        )
        if len(target) == 1:
            return union(self.calls.invoke(instruction, target[0], call) for call in calls)
        return union(self.calls.send_by_name(instruction, target[0], target[1], call) for call in calls)

    def _dispatch(self, instruction: Instruction, call: Call) -> Prediction:
        if instruction.op == "yield":
            return self.calls.invoke(instruction, self.read(instruction.block), call)
        if instruction.op == "super":
            return self.calls.send_super(instruction, self.registers[image_format.SELF_REGISTER], call)
        return self.calls.send_or_take_fast_path(
            instruction, self.read(instruction.receiver), call, self._index(instruction)
        )
