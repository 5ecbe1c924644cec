"""Makes up for the four faults of Prism 1.7.0 that CRuby 4.0.6's parser no longer has.

| Source                                  | Prism 1.7.0 reads       | Correction                       |
|-----------------------------------------|-------------------------|----------------------------------|
| `0.2_5r`                                | `25/1000`               | Scale the numerator              |
| `x = a rescue b or c`                   | `x = a rescue (b or c)` | Parse `(x = a rescue b) or c`    |
| `a.b in c`, inside an `in` clause       | A new clause            | Parse `(a.b) in c`               |
| `and?` or `or!` at the start of a line  | A leading `and` or `or` | Parse as Ruby 3.4, which has none |

The reader sets the few kinds of node concerned aside as suspects, so that correct sources are not walked.
"""

from __future__ import annotations

from pyrope.frontend.syntax import nodes


def scale_rationals(text: bytes, suspects: list[nodes.Node]) -> None:
    """Prism counted each underscore after the point as a digit."""
    for node in suspects:
        if isinstance(node, nodes.RationalNode):
            point = text.find(b".", node.start)
            for offset in range(_end(node) if point < 0 else point, _end(node)):
                if text[offset] == ord("_"):
                    node.numerator *= 10


def may_start_line_with_logical_name(text: bytes) -> bool:
    for name in [b"and?", b"and!", b"or?", b"or!"]:
        offset = text.find(name)
        while offset >= 0:
            if offset > 0 and text[offset - 1] <= ord(" "):
                return True
            offset = text.find(name, offset + 1)
    return False


def with_parentheses(text: bytes, program: nodes.Node, suspects: list[nodes.Node]) -> bytes | None:
    """The text with its first misread expression in parentheses, or None if there is no such expression."""
    has_loose_rescue = False
    for node in suspects:
        if isinstance(node, nodes.RescueModifierNode):
            has_loose_rescue = has_loose_rescue or _is_loose(text, node.rescue_expression)
        elif isinstance(node, nodes.CaseMatchNode):
            operand = _operand_of_false_clause(text, node)
            if operand is not None:
                return _enclose(text, operand.start, _end(operand))
    return _enclose_rescued_assignment(text, program) if has_loose_rescue else None


def _end(node: nodes.Node) -> int:
    return node.start + node.length


def _enclose(text: bytes, start: int, end: int) -> bytes:
    return b"".join([text[:start], b"(", text[start:end], b")", text[end:]])


def _is_loose(text: bytes, node: nodes.Node) -> bool:
    """Whether its operator is `and`, `or`, `in` or `=>`, which bind less tightly than an assignment."""
    if isinstance(node, nodes.AndNode | nodes.OrNode):
        return text[node.operator_loc] not in (ord("&"), ord("|"))
    return isinstance(node, nodes.MatchPredicateNode | nodes.MatchRequiredNode)


def _assigned_rescue(node: nodes.Node) -> nodes.RescueModifierNode | None:
    """The `a rescue b` that ends an assignment or an endless method."""
    children = node.child_nodes()
    if isinstance(node, nodes.DefNode):
        children = node.body.child_nodes() if node.equal_loc >= 0 and node.body is not None else []
    elif isinstance(node, nodes.CallNode):
        children = node.arguments.arguments if node.is_attribute_write() and node.arguments is not None else []
    elif isinstance(node, nodes.StatementsNode | nodes.ArgumentsNode | nodes.RescueModifierNode):
        return None
    last = children[-1] if len(children) > 0 else None
    return last if isinstance(last, nodes.RescueModifierNode) else None


def _enclose_rescued_assignment(text: bytes, program: nodes.Node) -> bytes | None:
    pending = [program]
    while len(pending) > 0:
        node = pending.pop()
        rescue = _assigned_rescue(node)
        if rescue is not None and _is_loose(text, rescue.rescue_expression):
            fallback = rescue.rescue_expression
            while _is_loose(text, fallback):
                fallback = fallback.child_nodes()[0]
            return _enclose(text, node.start, _end(fallback))
        pending.extend(node.child_nodes())
    return None


def _operand_of_false_clause(text: bytes, case: nodes.CaseMatchNode) -> nodes.Node | None:
    """The left side of an `in` operator that was taken for the start of a clause."""
    statement: nodes.Node | None = None
    for clause in case.conditions:
        if statement is not None and all(byte in (9, 32) for byte in text[_end(statement) : clause.start]):
            operand = _last_operand(text, statement)
            if not isinstance(operand, nodes.ParenthesesNode) and not _is_command(operand):
                return operand
        body = clause.statements if isinstance(clause, nodes.InNode) else None
        statement = None if body is None else body.body[-1]
    return None


def _last_operand(text: bytes, node: nodes.Node) -> nodes.Node:
    """What an `in` operator after this statement would apply to."""
    inner: nodes.Node | None = None
    match node:
        case nodes.IfNode() | nodes.UnlessNode() | nodes.WhileNode() | nodes.UntilNode():
            inner = node.predicate
        case nodes.AndNode() | nodes.OrNode():
            inner = node.right if _is_loose(text, node) else None
        case nodes.RescueModifierNode():
            inner = node.rescue_expression
        case nodes.CallNode():
            inner = node.receiver if node.name == b"!" and text[node.start] == ord("n") else None
    return node if inner is None or _end(inner) != _end(node) else _last_operand(text, inner)


def _is_command(node: nodes.Node) -> bool:
    """Whether it is a call with arguments and no parentheses, after which `in` does start a clause."""
    if not isinstance(node, nodes.CallNode) or node.opening_loc >= 0 or isinstance(node.block, nodes.BlockNode):
        return False
    return node.arguments is not None or node.block is not None
