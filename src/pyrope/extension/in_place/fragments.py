"""Outlining: moves a piece of a method's source into a thunk, a Ruby method that takes its free variables as arguments.

    total += list.sort_by { |item| -item * scale }.first

calls, for the piece that has a block,

    def name(pyrope_0, scale) = pyrope_0.sort_by { |item| -item * scale }

A piece that assigns locals, or leaves by `return`, `break` or `next`, is also given an Array, the *cells*. It stores
there how it ended and the locals' new values, and the C reads them back.
"""

from dataclasses import dataclass, field
from functools import cache

from pyrope.extension.edits import Edit, edited
from pyrope.extension.in_place import captures, costs
from pyrope.extension.in_place.builder import Builder, Closure, Place, Use
from pyrope.extension.in_place.calls import operand_name
from pyrope.extension.in_place.definitions import is_heredoc
from pyrope.extension.in_place.tables import Site, Thunk
from pyrope.extension.in_place.values import Hint, UnsupportedError, Value, Variable, c_list
from pyrope.extension.trees import descendants
from pyrope.frontend.syntax import nodes
from pyrope.frontend.syntax.options import ParseOptions
from pyrope.frontend.syntax.parser import parse

_CELLS = b"pyrope_cells"


@dataclass
class Fragment:
    """The source from `start` to `end`, between a prefix and a suffix. `parts` are its nodes that CRuby evaluates."""

    start: int
    end: int
    parts: list[nodes.Node]
    operands: list[Value] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    prefix: bytes = b""
    suffix: bytes = b""
    is_immediate: bool = False  # a block among the parts is done with when the fragment is


def whole(b: Builder, node: nodes.Node, use: Use) -> Value:
    if isinstance(node, nodes.BeginNode) and node.begin_keyword_loc < 0:
        start = min(each.start for each in node.child_nodes())
        fragment = Fragment(start, node.end_keyword_loc, [node], prefix=b"begin ", suffix=b" end")
    else:
        fragment = Fragment(node.start, node.start + node.length, [node])
    # What is not used need not be made, nor, as in `a, b = b, a`, be kept from the collector.
    fragment.suffix += b"\nnil" * (use is Use.NONE and not _has_heredoc(b, fragment))
    return run(b, fragment)


def around(b: Builder, node: nodes.Node, evaluated: list[tuple[nodes.Node, Value]], parts: list[nodes.Node]) -> Value:
    """The node, with those of its operands that compiled code has already evaluated."""
    text, edits = b.tables.source.text, []
    for index, (operand, _) in enumerate(evaluated):
        if any(is_heredoc(each, text) for each in descendants(operand)):
            raise UnsupportedError("it has a here document")
        breaks = b"\n" * text.count(b"\n", operand.start, operand.start + operand.length)
        name = b"(%b%b)" % (operand_name(index), breaks) if breaks else b"%b " % operand_name(index)
        edits.append((operand.start, operand.start + operand.length, name))
    operands = [value for _, value in evaluated]
    return run(b, Fragment(node.start, node.start + node.length, parts, operands, edits, is_immediate=True))


@dataclass
class _Layer:
    place: Place
    found: captures.Captures
    thunk: int
    arguments: list[str]
    cells: str | None
    shared: list[Variable]


def run(b: Builder, fragment: Fragment) -> Value:
    """If it yields to a block of compiled code, that block's source is needed too, and so on outwards."""
    layers = [_prepare(b, fragment, b.place, must_share=False)]
    while isinstance(block := layers[-1].place.frame.block, Closure) and layers[-1].found.uses_block:
        inner = layers[-1]
        operands = [Value(b.name_of(inner.place.frame.receiver)), *map(Value, inner.arguments)]
        names = [operand_name(index) for index in range(len(operands))]
        prefix = b"%b.__send__(%b.thunk(%d), %b) " % (names[0], b.tables.bridge, inner.thunk, b", ".join(names[1:]))
        node = block.node
        outer = Fragment(node.start, node.start + node.length, [node], operands, prefix=prefix, is_immediate=True)
        layers.append(_prepare(b, outer, block.place, must_share=True))
    last = layers[-1]
    site, receiver = b.tables.site(Site(last.thunk)), b.name_of(last.place.frame.receiver)
    calls = (each for part in fragment.parts for each in descendants(part) if isinstance(each, nodes.CallNode))
    name = next((each.name for each in calls if each.block), None)
    what = f"`{name.decode(errors='replace')}`" if name else f"line {b.tables.source.line_at(fragment.start)}"
    if last.cells is None:
        b.pay(costs.THUNK, what)
        return b.compute(f"run_thunk({site}, {receiver}, {c_list(last.arguments)})")
    b.pay(costs.FRAGMENT * len(layers), what)
    given = last.place.frame.block
    with_block = f"RTEST({b.name_of(given)})" if isinstance(given, Variable) and last.found.uses_block else "false"
    unwinding = b.temporary("int")
    result = b.compute(f"run_fragment({site}, {receiver}, {c_list(last.arguments)}, {with_block}, &{unwinding})")
    for layer in layers:
        for index, variable in enumerate(layer.shared, 1):
            b.store(variable, Value(f"RARRAY_AREF({layer.cells}, {index})").as_form(variable.form))
            b.keep_local(variable)
            b.tables.note(variable.key, Hint.UNKNOWN)
    b.emit(f"if ({unwinding}) rb_jump_tag({unwinding});")
    for layer in reversed(layers):
        _follow_ending(b, layer, result)
    return result


def _follow_ending(b: Builder, layer: _Layer, result: Value) -> None:
    """An inner layer that seems to have returned may have been left by its block's `break`, which comes to the same."""
    place, found = layer.place, layer.found
    may_return = found.returns or (found.uses_block and isinstance(place.frame.block, Closure))
    endings = {
        "RETURN": place.frame.on_return if may_return else None,
        "NEXT": place.on_next if found.has_next else None,
        "BREAK": place.on_break if found.has_break else None,
    }
    for ending, target in endings.items():
        if target:
            with b.guarded(f"if (RARRAY_AREF({layer.cells}, 0) == tag(ENDED_BY_{ending}))"):
                b.jump(target, result)


def _prepare(b: Builder, fragment: Fragment, place: Place, must_share: bool) -> _Layer:
    found = captures.find(b.tables, fragment.parts, place.scope, fragment.is_immediate)
    body = _text(b, fragment, found.edits)
    read = {name: each for name, each in found.variables.items() if name not in found.assigned}
    shared = {name: each for name, each in found.variables.items() if name in found.assigned}
    parameters = [*map(operand_name, range(len(fragment.operands))), *read]
    arguments = [b.box(each) for each in [*fragment.operands, *map(b.read, read.values())]]
    cells = None
    if must_share or shared or found.needs_cells:
        items = ["tag(ENDED_BY_RETURN)", *(b.box(b.read(each)) for each in shared.values())]
        cells = b.temporary("VALUE", f"rb_ary_new_from_values({c_list(items)})")
        parameters, arguments = [*parameters, _CELLS], [*arguments, cells]
        body = _sharing(b.tables.bridge, body, list(shared), found)
    if not _parses(b.tables.parsed.encoding, b", ".join(parameters), body):
        raise UnsupportedError(f"line {b.tables.source.line_at(fragment.start)} cannot stand alone")
    thunk = Thunk(place.frame.method, b.tables.source.line_at(fragment.start), tuple(parameters), body)
    return _Layer(place, found, b.tables.thunk(thunk), arguments, cells, list(shared.values()))


def _has_heredoc(b: Builder, fragment: Fragment) -> bool:
    return any(is_heredoc(each, b.tables.source.text) for part in fragment.parts for each in descendants(part))


def _text(b: Builder, fragment: Fragment, edits: list[Edit]) -> bytes:
    """A here document's lines may lie beyond the end."""
    text, end, rest = b.tables.source.text, fragment.end, b""
    for node in (each for part in fragment.parts for each in descendants(part) if is_heredoc(each, text)):
        closing = getattr(node, "closing_loc")  # noqa: B009 - each kind of String has its own
        if closing >= end:
            if any(start >= end for start, _, _ in edits):
                raise UnsupportedError("it has a here document")
            rest = text[text.index(b"\n", end) : (text + b"\n").index(b"\n", closing)]
    shifted = [(start - fragment.start, stop - fragment.start, new) for start, stop, new in [*fragment.edits, *edits]]
    return fragment.prefix + edited(text[fragment.start : end], shifted) + fragment.suffix + rest


def _sharing(bridge: bytes, body: bytes, names: list[bytes], found: captures.Captures) -> bytes:
    """The `if` lets the body be one that has no value. The numbers are the ENDED_ ones of c/support.h."""
    body = b"pyrope_value = if %b then %b\nend; %b[0] = 1; pyrope_value" % (_CELLS, body, _CELLS)
    if found.has_next or found.has_break:
        body = b"pyrope_value = %b.once(%b) { %b }; " % (bridge, _CELLS, body)
        body += b"%b[0] = 3 if 0.equal?(%b[0]); pyrope_value" % (_CELLS, _CELLS)
    loads = b"".join(b"%b = %b[%d]; " % (name, _CELLS, index) for index, name in enumerate(names, 1))
    stores = b"".join(b"; %b[%d] = %b" % (_CELLS, index, name) for index, name in enumerate(names, 1))
    return b"%b%b = true; %b; ensure %b = false%b" % (loads, captures.IS_RUNNING, body, captures.IS_RUNNING, stores)


@cache
def _parses(encoding: bytes, parameters: bytes, body: bytes) -> bool:
    source = b"# encoding: %b\ndef thunk(%b) %b\nend\n" % (encoding, parameters, body)
    return not parse(source, ParseOptions(b"thunk")).errors
