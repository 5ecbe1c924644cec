"""The state of one code while it is being lowered, and helpers for common sequences of instructions.

Register allocation is a stack. Locals have fixed registers, `temporary()` takes the next free one above them, and
setting `top` back frees them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyrope.abi.image_format import BLOCK_REGISTER, CALL_FROM_CORE, CODE_HIDDEN, NO_REGISTER, SPECIAL_NIL
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.bytecode.opcodes import OPCODE_JUMP, OPCODE_LOOP, InstructionEmitter
from pyrope.frontend.bytecode.scope import Variable

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.control_stack import Control
    from pyrope.frontend.bytecode.scope import Scope
    from pyrope.frontend.bytecode.unit import UnitBuilder
    from pyrope.frontend.syntax.nodes import Node

# Besides a register, a value's destination can be nowhere, or the code's caller.
DISCARD: Final = -1
RETURN: Final = -2


class CodeBuilder(InstructionEmitter):
    def __init__(self, unit: UnitBuilder, scope: Scope, name: bytes, line: int, parent: CodeBuilder | None) -> None:
        super().__init__(unit.strings, line)
        self.unit = unit
        self.scope = scope
        self.name = name
        self.first_line = line
        self.last_line = line
        # Of the latest statement with an event, if there is one.
        self.statement_line: int | None = None
        self.parent = parent
        self.index = len(unit.codes)
        unit.codes.append(self)
        if parent is not None:
            scope.flags |= parent.scope.flags & CODE_HIDDEN
        self.first_temporary = 0
        # The next free temporary. They are freed by setting it back.
        self.top = 0
        self.register_count = 0
        self.cache_slots = 0
        self.control: Control | None = None
        # Where `redo` goes in a block.
        self.redo: Label | None = None
        # Where each `__label__` stands in the source.
        self.label_offsets: dict[bytes, int] = {}
        self.is_lambda = False
        self.has_break = False
        self.has_return = False

    def finish_locals(self) -> None:
        """Ends the declarations. The remaining registers are temporaries."""
        self.first_temporary = self.scope.first_temporary()
        self.top = self.first_temporary
        self.register_count = self.top

    def locate(self, offset: int) -> None:
        if offset >= 0:
            self.line = self.unit.source.line_at(offset)

    def temporary(self) -> int:
        register = self.top
        self.top = register + 1
        if register == self.register_count:
            self.register_count = register + 1
        return register

    def result(self, dst: int) -> int:
        """A register for an instruction's result, even if that is discarded."""
        return self.temporary() if dst == DISCARD else dst

    def scratch(self, dst: int) -> int:
        """A register that may be written before the expression is finished, which a variable may not."""
        return dst if dst >= self.first_temporary else self.temporary()

    def reuse_for_operands(self, dst: int) -> None:
        """Lets the operands of the one instruction that writes `dst` use it too."""
        if dst == self.top - 1 and dst >= self.first_temporary:
            self.top = dst

    def copy(self, dst: int, source: int) -> None:
        if dst == RETURN:
            self.emit_return(source)
        elif dst not in (DISCARD, source):
            self.emit_move(dst, source)

    def load(self, dst: int, special: int) -> None:
        if dst == RETURN:
            self.emit_return(self.special(special))
        elif dst != DISCARD:
            self.emit_load_special(dst, special)

    def join_with_special(self, label: Label, dst: int, special: int) -> None:
        """Joins the code that jumps to `label` with the code that gets here. For the former, the value is `special`."""
        if label.is_used and dst != DISCARD:
            done = Label()
            self.emit_jump(done)
            self.land(label)
            self.load(dst, special)
            self.land(done)
        else:
            self.land(label)

    def special(self, special: int) -> int:
        register = self.temporary()
        self.emit_load_special(register, special)
        return register

    def nil(self) -> int:
        return self.special(SPECIAL_NIL)

    def integer(self, value: int) -> int:
        register = self.temporary()
        self.emit_load_integer(register, value)
        return register

    def symbol(self, name: bytes) -> int:
        register = self.temporary()
        self.emit_load_symbol(register, name)
        return register

    def text(self, text: bytes, encoding: bytes) -> int:
        register = self.temporary()
        self.emit_load_frozen_string(register, text, encoding)
        return register

    def lexical_scope(self) -> int:
        register = self.temporary()
        self.emit_lexical_scope(register)
        return register

    def primitive(self, name: bytes, arguments: list[int]) -> int:
        register = self.temporary()
        self.emit_primitive(register, name, arguments)
        return register

    def runtime(self, name: bytes, arguments: list[int]) -> int:
        register = self.temporary()
        self.emit_runtime_call(register, name, arguments)
        return register

    def call(self, dst: int, receiver: int, name: bytes, arguments: list[int], flags: int = 0) -> None:
        flags |= CALL_FROM_CORE if self.unit.core else 0
        self.emit_send(dst, receiver, name, NO_REGISTER, flags, arguments, [])

    def send(self, receiver: int, name: bytes, arguments: list[int]) -> int:
        register = self.temporary()
        self.call(register, receiver, name, arguments)
        return register

    def variable(self, node: Node, name: bytes, skipped: int) -> Variable:
        variable = self.scope.find(name, skipped)
        if variable is None:
            raise self.unit.error(node, b"no variable or parameter `%b` is in scope" % name)
        return variable

    def read(self, variable: Variable) -> int:
        if variable.depth == 0:
            return variable.register
        register = self.temporary()
        self.emit_get_outer(register, variable.depth, variable.register)
        return register

    def write(self, variable: Variable, source: int) -> None:
        if variable.depth == 0:
            self.copy(variable.register, source)
        else:
            self.emit_set_outer(variable.depth, variable.register, source)

    def read_home(self, register: int) -> int:
        return self.read(Variable(self.scope.depth, register))

    def method_block(self) -> int:
        return self.read_home(BLOCK_REGISTER)

    def cache_slot(self) -> int:
        self.cache_slots += 1
        return self.cache_slots - 1

    def branch(self, test: int, sense: bool, target: Label) -> None:
        if sense:
            self.emit_branch_if(test, target)
        else:
            self.emit_branch_unless(test, target)

    def land(self, label: Label) -> None:
        """Places the target of forward jumps, and drops a jump that would go nowhere else."""
        last = len(self.instructions) - 1
        if self.targets.get(last) is label and not self.is_marked(last):
            words = self.instructions[last]
            if len(words) > 0 and words[0] == OPCODE_JUMP:
                words.clear()
        self.place(label)

    def loop_head(self) -> Label:
        """Marks a place for `jump_back`, which makes it a `loop` instruction."""
        label = Label()
        self.place_loop_head(label)
        return label

    def place_loop_head(self, label: Label) -> None:
        self.place(label)
        self.instructions.append([])
        # Only `__goto__` can get to the end of a loop without passing its head.
        if len(self.label_offsets) > 0:
            self.reachable = True

    def jump_back(self, head: Label) -> None:
        words = self.instructions[head.position]
        if self.reachable and len(words) == 0:
            words.extend([OPCODE_LOOP, self.line])
        self.emit_jump(head)
