"""Lowers the calls that `--joke` enables: two that give a fixed value, and `__label__` and `__goto__`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import SPECIAL_NIL
from pyrope.frontend.bytecode import arguments, control_stack, jumps
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder


def lower(code: CodeBuilder, node: nodes.CallNode, dst: int) -> bool:
    """False if the call, which has no receiver, is an ordinary one."""
    is_bare = node.arguments is None and node.block is None
    if node.name == b"the_answer_to_life_the_universe_and_everything" and is_bare:
        code.emit_answer(code.result(dst))
    elif node.name == b"bitblt" and is_bare:
        code.emit_bitblt(code.result(dst))
    elif node.name == b"__label__":
        _place_label(code, node)
        code.load(dst, SPECIAL_NIL)
    elif node.name == b"__goto__":
        _lower_goto(code, node)
    else:
        return False
    return True


def declare_labels(code: CodeBuilder, statements: nodes.StatementsNode) -> None:
    """Pushes the labels that can be reached from anywhere in `statements`, unless they are on the stack already."""
    labels: dict[bytes, Label] = {}
    for node in _reachable_labels(statements):
        name = _name_of(code, node)
        if code.label_offsets.get(name, node.start) != node.start:
            raise code.unit.error(node, b"the label :%b is already defined" % name)
        code.label_offsets[name] = node.start
        if _labels_with(code, name) is None:
            labels[name] = Label()
    if len(labels) > 0:
        control_stack.Labels(code, labels)


def _reachable_labels(statements: nodes.StatementsNode) -> list[nodes.CallNode]:
    """Looks into the constructs that need no setting up before their bodies run."""
    found: list[nodes.CallNode] = []
    pending: list[nodes.Node | None] = [statements]
    while len(pending) > 0:
        node = pending.pop()
        match node:
            case nodes.CallNode():
                if node.name == b"__label__" and node.receiver is None:
                    found.append(node)
            case nodes.StatementsNode():
                pending.extend(reversed(node.body))
            case nodes.IfNode():
                pending.extend([node.subsequent, node.statements])
            case nodes.UnlessNode():
                pending.extend([node.else_clause, node.statements])
            case nodes.CaseNode() | nodes.CaseMatchNode():
                pending.append(node.else_clause)
                pending.extend(reversed(node.conditions))
            case nodes.ElseNode() | nodes.WhenNode() | nodes.InNode() | nodes.WhileNode() | nodes.UntilNode():
                pending.append(node.statements)
            case nodes.ParenthesesNode():
                pending.append(node.body)
    return found


def _name_of(code: CodeBuilder, node: nodes.CallNode) -> bytes:
    items = arguments.items_of(node.arguments)
    if len(items) != 1 or not isinstance(items[0], nodes.SymbolNode) or node.block is not None:
        raise code.unit.error(node, b"`%b` takes one symbol literal" % node.name)
    return items[0].unescaped


def _labels_with(code: CodeBuilder, name: bytes) -> control_stack.Labels | None:
    control = code.control
    while control is not None:
        if isinstance(control, control_stack.Labels) and name in control.labels:
            return control
        control = control.outer
    return None


def _place_label(code: CodeBuilder, node: nodes.CallNode) -> None:
    name = _name_of(code, node)
    control = _labels_with(code, name)
    if control is None or code.label_offsets[name] != node.start:
        raise code.unit.error(node, b"`__label__` must be a statement of its own")
    code.place_loop_head(control.labels[name])


def _lower_goto(code: CodeBuilder, node: nodes.CallNode) -> None:
    name = _name_of(code, node)
    control = _labels_with(code, name)
    if control is None:
        reason = b"a jump cannot enter a `begin` or an expression, or cross a block"
        raise code.unit.error(node, b"no label :%b can be reached from here: %b" % (name, reason))
    jumps.go_to(code, control, control.labels[name])
