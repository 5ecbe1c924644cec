"""The transfer functions: what each instruction other than a branch is predicted to return and to store."""

from typing import TYPE_CHECKING

from pyrope.abi import image_format
from pyrope.analysis.predict.atoms import ANYTHING, UNDEFINED, UNKNOWN, Atom, Cell, Prediction, union
from pyrope.analysis.predict.calls import Calls
from pyrope.analysis.predict.computed_names import guessed_names
from pyrope.analysis.predict.context import Call, Context
from pyrope.analysis.program.classes import ClassModel, Symbol
from pyrope.analysis.program.facts import registers_in
from pyrope.analysis.program.introspection import SENDS
from pyrope.analysis.program.model import RANGE_SLOTS
from pyrope.analysis.program.usage import is_users_global, usage_of
from pyrope.vm.instructions.reader import Instruction
from pyrope.vm.primitives import table

if TYPE_CHECKING:
    from pyrope.analysis.predict.analysis import Analysis


class Transfer:
    def __init__(self, analysis: "Analysis") -> None:
        self.analysis = analysis
        self.predictor = analysis.predictor
        self.program = analysis.program
        self.atoms = analysis.atoms
        self.context = analysis.context
        self.heap = analysis.heap
        self.calls = Calls(self.predictor, self.context)

    def value(self, instruction: Instruction, operands: list[Prediction]) -> Prediction:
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
                return self._outer_variable(instruction.depth, instruction.index)
            case "get_ivar":
                return self.heap.ivar(self.analysis.registers[image_format.SELF_REGISTER], instruction.name)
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

    def _outer_variable(self, depth: int, register: int) -> Prediction:
        context: Context | None = self.context
        for distance in range(depth, 0, -1):
            if context and context.given and (distance, register) in context.given:
                return context.given[distance, register]
            context = context.outer if context else None
        is_known = context is not None and context.is_called
        return self.heap.read(context.captured.setdefault(register, Cell())) if context and is_known else ANYTHING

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

    def effect(self, instruction: Instruction, operands: list[Prediction]) -> None:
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
                self.heap.set_field(self.analysis.registers[image_format.SELF_REGISTER], instruction.name, operands[0])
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
        is_followed = is_users_global(name) and not self.heap.is_opaque
        return self.heap.read(self.predictor.cell(name)) | {self.atoms.missing} if is_followed else ANYTHING

    def _constant(self, holder: ClassModel | None, name: str) -> Prediction:
        value = holder.constants[name] if holder else None
        match value:
            case ClassModel(metaclass=ClassModel() as metaclass):
                return frozenset([self.atoms.instance(metaclass)])
            case int() | str() | Symbol():
                return frozenset([self.atoms.literal(value)])
            case float():
                return frozenset([self.atoms.float])
        is_followed = (
            holder is not None and not self.heap.is_opaque and name in usage_of(self.program).assigned_constants
        )
        return self.heap.read(self.predictor.cell((holder, name))) if is_followed else ANYTHING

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
            self.predictor.blocks_of.setdefault(instruction.code, []).append(atom)
        atom = context.sites[instruction.code]
        assert atom.block
        for register in registers_in(atom.block.facts.outer_used(1)):
            self.predictor.add(context.captured.setdefault(register, Cell()), self.analysis.registers[register])
        return atom

    def _index(self, instruction: Instruction) -> int | None:
        return self.analysis.numbers.get(instruction.reads[1]) if len(instruction.reads) == 2 else None

    def _no_arguments(self) -> Call:
        return Call([], frozenset([self.atoms.nil]))

    def _call(self, instruction: Instruction) -> Prediction:
        call = self._no_arguments()
        call.arguments = [self.analysis.read(register) for register in instruction.arguments]
        if instruction.op == "runtime_call":
            if instruction.name == "append_splat" and (
                joined := self.heap.joined(instruction.position, *call.arguments)
            ):
                self.analysis.write(instruction.arguments[0], joined)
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
            call.block = self.analysis.read(instruction.block)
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
            return self.calls.invoke(instruction, self.analysis.read(instruction.block), call)
        if instruction.op == "super":
            return self.calls.send_super(instruction, self.analysis.registers[image_format.SELF_REGISTER], call)
        receiver = self.analysis.read(instruction.receiver)
        if instruction.name in SENDS and call.arguments:
            guesses = guessed_names(self.context, receiver, self.atoms.expected(call.arguments[0]))
            call.arguments[0] |= frozenset(map(self.atoms.symbol, guesses))
        elif instruction.name in ("enum_for", "to_enum") and call.is_functional:
            self._expect_enumeration()
        return self.calls.send_or_take_fast_path(instruction, receiver, call, self._index(instruction))

    def _expect_enumeration(self) -> None:
        """A method that returns an Enumerator of itself is called again with a block, even where that is not seen."""
        context, predictor = self.context, self.predictor
        if context.is_core or context.outer or context.follows_profile:
            return
        blocks = (each.parameters[image_format.BLOCK_REGISTER].types for each in predictor.contexts_of[context.code])
        if not predictor.is_guessing:
            predictor.postponed[context] = None
        elif union(blocks) <= self.atoms.nils:
            predictor.add(context.parameters[image_format.BLOCK_REGISTER], ANYTHING)
