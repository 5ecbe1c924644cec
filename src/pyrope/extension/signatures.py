"""Guesses the classes of an entry's arguments from how it uses them.

CRuby may pass anything, so an entry is compiled for each likely signature and once for unknown arguments. A call takes
the first that fits, and a wrong guess costs only time.
"""

from collections import defaultdict
from enum import Enum, IntEnum, auto

from pyrope.extension.outline import Method, arguments_of, descendants
from pyrope.extension.plan import Entry, Plan
from pyrope.frontend.syntax import nodes


class Shape(IntEnum):
    """The SHAPE_ numbers of runtime/extension/guest.c."""

    ANY = 0
    FIXNUM = auto()
    FLOAT = auto()
    STRING = auto()
    FIXNUMS = auto()
    FLOATS = auto()


class _Use(Enum):
    """In order of how much each tells."""

    TEXT = auto()
    LIST = auto()
    COUNT = auto()
    ARITHMETIC = auto()
    COMPARISON = auto()


def _each(use: _Use, names: bytes) -> dict[bytes, _Use]:
    return dict.fromkeys(names.split(), use)


_AS_OPERAND = {
    **_each(_Use.COUNT, b"% & | ^ >> upto downto"),
    **_each(_Use.ARITHMETIC, b"+ - * / **"),
    **_each(_Use.COMPARISON, b"< <= > >="),
}
_AS_RECEIVER = {
    **_AS_OPERAND,
    **_each(_Use.COUNT, b"times even? odd? digits bit_length pred"),
    **_each(_Use.ARITHMETIC, b"-@ abs zero? to_f fdiv floor ceil round divmod"),
    **_each(_Use.TEXT, b"bytes bytesize chars each_byte each_char each_line getbyte gsub lines scan split unpack"),
    **_each(_Use.LIST, b"[] []= each each_index each_with_index each_slice each_cons map map! select inject reduce"),
    **_each(_Use.LIST, b"sum min max sort sort_by first last zip bsearch all? any? each_with_object"),
}
_AS_ARGUMENT = {**_AS_OPERAND, **_each(_Use.COUNT, b"[] << step"), b"sqrt": _Use.ARITHMETIC}

_WITH_INTEGERS = {_Use.TEXT: Shape.STRING, _Use.LIST: Shape.FIXNUMS}
_WITH_FLOATS = {
    _Use.TEXT: Shape.STRING,
    _Use.LIST: Shape.FLOATS,
    _Use.COUNT: Shape.FIXNUM,
    _Use.ARITHMETIC: Shape.FLOAT,
    _Use.COMPARISON: Shape.ANY,
}


def likely_signatures(entry: Entry, plan: Plan) -> list[tuple[Shape, ...]]:
    """The last fits every call."""
    uses = _uses_of_locals(entry.method, plan, set())
    main = [min(uses[each.name], key=lambda use: use.value, default=None) for each in entry.parameters]
    signatures = [tuple(_WITH_INTEGERS.get(use, Shape.FIXNUM) if use else Shape.ANY for use in main)]
    with_floats = tuple(_WITH_FLOATS[use] if use else Shape.ANY for use in main)
    if _Use.LIST in main:
        signatures.append(with_floats)
    elif _computes_floats(entry):
        signatures = [with_floats]
    general = (Shape.ANY,) * len(main)
    return [*dict.fromkeys(each for each in signatures if each != general), general]


def _computes_floats(entry: Entry) -> bool:
    has_literal = any(isinstance(node, nodes.FloatNode) for node in descendants(entry.method.node))
    return has_literal or not entry.names.isdisjoint((b"Math", b"Float", b"fdiv"))


def _uses_of_locals(method: Method, plan: Plan, visited: set[Method]) -> dict[bytes, set[_Use]]:
    visited.add(method)
    uses: dict[bytes, set[_Use]] = defaultdict(set)

    def note(node: nodes.Node | None, *found: _Use | None) -> None:
        if isinstance(node, nodes.LocalVariableReadNode):
            uses[node.name].update(filter(None, found))

    for node in descendants(method.node):
        match node:
            case nodes.RangeNode():
                note(node.left, _Use.COUNT)
                note(node.right, _Use.COUNT)
            case nodes.LocalVariableOperatorWriteNode():
                uses[node.name].update(filter(None, [_AS_OPERAND.get(node.binary_operator)]))
                note(node.value, _AS_OPERAND.get(node.binary_operator))
            case nodes.CallNode():
                note(node.receiver, _AS_RECEIVER.get(node.name))
                passed = _uses_in_callee(node, plan, visited)
                for index, argument in enumerate(arguments_of(node)):
                    is_pushed = node.name == b"<<" and not isinstance(node.receiver, nodes.IntegerNode)
                    note(argument, None if is_pushed else _AS_ARGUMENT.get(node.name), *passed.get(index, ()))
    return uses


def _uses_in_callee(call: nodes.CallNode, plan: Plan, visited: set[Method]) -> dict[int, set[_Use]]:
    callee = next((each for each in plan.outline.methods if each.node.name == call.name), None)
    if callee is None or callee in visited or callee.node.parameters is None:
        return {}
    uses = _uses_of_locals(callee, plan, visited)
    required = enumerate(callee.node.parameters.requireds)
    return {index: uses[each.name] for index, each in required if isinstance(each, nodes.RequiredParameterNode)}
