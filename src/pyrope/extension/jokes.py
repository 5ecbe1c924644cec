"""Rewrites the joke instructions as Ruby that CRuby can run, keeping every line in its place.

A body with labels becomes a loop. `__goto__ :name` sets a variable and starts the loop again, which then skips
statements and steers conditions until it is at the label. The front end has already checked the jumps.
"""

from dataclasses import dataclass, field

from pyrope.errors import SourceError
from pyrope.extension.edits import Edit, edited
from pyrope.extension.ruby_text import ruby_symbol
from pyrope.extension.trees import arguments_of
from pyrope.frontend.syntax import nodes
from pyrope.frontend.syntax.source import Source

_CONSTANTS = {
    b"the_answer_to_life_the_universe_and_everything": b"(42)",
    b"bitblt": b'(+"bit of bacon, lettuce and tomato")',
}
_SCOPES = (
    nodes.DefNode | nodes.BlockNode | nodes.LambdaNode | nodes.ClassNode | nodes.ModuleNode | nodes.SingletonClassNode
)
_LOOPS = nodes.WhileNode | nodes.UntilNode
# What a jump may enter.
_OPEN = (
    nodes.StatementsNode
    | nodes.IfNode
    | nodes.UnlessNode
    | nodes.ElseNode
    | nodes.CaseNode
    | nodes.WhenNode
    | nodes.CaseMatchNode
    | nodes.InNode
    | nodes.ParenthesesNode
    | _LOOPS
)


@dataclass
class _Loop:
    """One of the program's own, or with labels one that is added."""

    node: nodes.Node
    labels: list[bytes] = field(default_factory=list)
    is_left_by_goto: bool = False
    passes_on: set[bytes] = field(default_factory=set)  # `break` and `next`, which are meant for something around it


def without_jokes(program: nodes.ProgramNode, source: Source) -> bytes:
    rewriter = _Rewriter(source)
    rewriter.visit(program, b"pyrope_label", [], is_open=False)
    return edited(source.text, rewriter.edits)


def _named(node: nodes.Node, name: bytes) -> bytes | None:
    match node:
        case nodes.CallNode(receiver=None) if node.name == name:
            return ruby_symbol(getattr(arguments_of(node)[0], "unescaped"))  # noqa: B009 - it is a Symbol
    return None


def _labels(node: nodes.Node | None) -> list[bytes]:
    if node is not None and (label := _named(node, b"__label__")):
        return [label]
    return [each for child in node.child_nodes() for each in _labels(child)] if isinstance(node, _OPEN) else []


class _Rewriter:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.edits: list[Edit] = []

    def _before(self, node: nodes.Node, text: bytes) -> None:
        self.edits.append((node.start, node.start, text))

    def _after(self, node: nodes.Node, text: bytes) -> None:
        self.edits.append((node.start + node.length, node.start + node.length, text))

    def _replace(self, node: nodes.Node, text: bytes) -> None:
        breaks = b"\n" * self.source.text.count(b"\n", node.start, node.start + node.length)
        self.edits.append((node.start, node.start + node.length, text[:-1] + breaks + text[-1:]))

    def visit(self, node: nodes.Node, sought: bytes, loops: list[_Loop], is_open: bool) -> None:
        """`sought` is the variable, and `is_open` tells whether the node's labels belong to a body around it."""
        if isinstance(node, nodes.CallNode) and not node.child_nodes() and node.name in _CONSTANTS:
            self._replace(node, _CONSTANTS[node.name])
        elif label := _named(node, b"__label__"):
            self._replace(node, b"(%b = nil if %b == %b)" % (sought, sought, label))
        elif label := _named(node, b"__goto__"):
            inner = loops[max(index for index, each in enumerate(loops) if label in each.labels) + 1 :]
            for loop in inner:
                loop.is_left_by_goto = True
            self._replace(node, b"(%b = %b; %b if %b)" % (sought, label, b"break" if inner else b"next", sought))
        elif isinstance(node, nodes.BreakNode | nodes.NextNode) and loops and loops[-1].labels:
            self._pass_on(node, sought, loops)
        elif isinstance(node, _LOOPS | nodes.ForNode) or (
            isinstance(node, nodes.StatementsNode) and not is_open and _labels(node)
        ):
            self._visit_loop(node, sought, loops)
        elif isinstance(node, _SCOPES):
            self._visit_children(node, b"pyrope_label%d" % node.start, [])
        else:
            self._visit_children(node, sought, loops)

    def _pass_on(self, node: nodes.BreakNode | nodes.NextNode, sought: bytes, loops: list[_Loop]) -> None:
        keyword = b"break" if isinstance(node, nodes.BreakNode) else b"next"
        for loop in reversed(loops):
            if not loop.labels:
                break
            loop.passes_on.add(keyword)
        self.edits.append((node.start, node.start + len(keyword), b"(%b = :%b_; break" % (sought, keyword)))
        self._visit_children(node, sought, loops)
        self._after(node, b")")

    def _visit_loop(self, node: nodes.Node, sought: bytes, loops: list[_Loop]) -> None:
        loop = _Loop(node, _labels(node) if isinstance(node, nodes.StatementsNode) else [])
        place = len(self.edits)
        self._visit_children(node, sought, [*loops, loop])
        if not (loop.labels or loop.is_left_by_goto):
            return
        value, opening, closing = b"%b_value" % sought, b"(", b")"
        if loop.labels:
            opening, closing = b"(%b = nil; while true do break(if self || true then " % sought, b" end) end)"
        self.edits.insert(place, (node.start, node.start, b"(%b = %b" % (value, opening)))
        onwards = b""
        for keyword in sorted(loop.passes_on):
            is_last = not (loops and loops[-1].labels)
            action = b"(%b = nil; %b %b)" % (sought, keyword, value) if is_last else b"break %b" % value
            onwards += b"; %b if %b == :%b_" % (action, sought, keyword)
        if loop.is_left_by_goto:
            onwards += b"; next if %b" % _is_among(sought, loops[-1].labels) if loops[-1].labels else b""
            onwards += b"; break if %b" % sought
        self._after(node, b"%b%b; %b)" % (closing, onwards, value))

    def _visit_children(self, node: nodes.Node, sought: bytes, loops: list[_Loop], is_in_case: bool = False) -> None:
        held = _labels(node)
        if held and isinstance(node, nodes.CaseMatchNode):
            where = f"{self.source.path.decode(errors='replace')}:{self.source.line_at(node.start)}"
            raise SourceError(f"{where}: in an extension, a label cannot be inside `case` with patterns")
        is_reached = is_in_case or any(label in each.labels for each in loops for label in held)
        for child in sorted(node.child_nodes(), key=lambda each: each.start):
            opening, closing = _steering(node, child, sought) if is_reached else (b"", b"")
            self._before(child, opening)
            if isinstance(child, nodes.WhenNode):
                self._visit_children(child, sought, loops, is_reached)
            else:
                self.visit(child, sought, loops, is_reached)
            self._after(child, closing)


def _is_among(sought: bytes, labels: list[bytes]) -> bytes:
    return b"(%b)" % (b" || ".join(b"%b == %b" % (sought, label) for label in labels) or b"false")


def _steering(node: nodes.Node, child: nodes.Node, sought: bytes) -> tuple[bytes, bytes]:
    """What goes around a child of a node that has labels, so that a search passes through to the right one."""
    if isinstance(node, nodes.StatementsNode):
        is_passed = any(_labels(each) for each in node.body if each.start >= child.start)
        return (
            (b"if !%b || %b then " % (sought, _is_among(sought, _labels(child))), b" end") if is_passed else (b"", b"")
        )
    if isinstance(node, nodes.WhenNode) and child in node.conditions:
        opening, closing = (
            (b"*(%b ? [%b] : [", b"])") if isinstance(child, nodes.SplatNode) else (b"(%b ? %b : (", b"))")
        )
        return opening % (sought, _is_among(sought, _labels(node.statements))), closing
    if child is not getattr(node, "predicate", None):
        return b"", b""
    is_inside = b"true" if isinstance(node, nodes.CaseNode) else _is_among(sought, _labels(getattr(node, "statements")))  # noqa: B009
    return b"(%b ? %b%b : (" % (sought, b"!" * isinstance(node, nodes.UnlessNode | nodes.UntilNode), is_inside), b"))"
