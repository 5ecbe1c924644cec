"""Translates literals, interpolation and constants.

An object that never changes is made once, when the extension loads, and read from the table of literals. A constant is
read through an inline cache, which is emptied when a constant of that name changes.
"""

import math
import struct

from pyrope.extension.in_place import costs
from pyrope.extension.in_place.builder import Builder, Use
from pyrope.extension.in_place.definitions import is_heredoc
from pyrope.extension.in_place.tables import Site, Tables, Thunk
from pyrope.extension.in_place.values import Form, Hint, UnsupportedError, Value, c_list, fixnum
from pyrope.extension.ruby_text import ruby_string, ruby_symbol
from pyrope.extension.trees import descendants
from pyrope.frontend.syntax import nodes

_FIXNUMS = range(-(2**62), 2**62)
_FLONUMS = (2.0**-254, 2.0**255)


def _source(b: Builder, node: nodes.Node) -> bytes:
    return b.tables.source.text[node.start : node.start + node.length]


def _kept(b: Builder, ruby: bytes, hint: Hint) -> Value:
    return Value(b.tables.literal(ruby), hint, is_literal=True)


def integer(b: Builder, node: nodes.IntegerNode, _: Use) -> Value:
    return fixnum(node.value) if node.value in _FIXNUMS else _kept(b, b"%#x" % node.value, Hint.INTEGER)


def real(b: Builder, node: nodes.FloatNode, _: Use) -> Value:
    (number,) = struct.unpack("<d", node.value)
    if _FLONUMS[0] < abs(number) < _FLONUMS[1] or (number == 0 and math.copysign(1, number) > 0):
        return Value(f"real({number.hex()})", Hint.FLOAT, Form.NUMBER, is_literal=True)
    return _kept(b, _source(b, node), Hint.FLOAT)


def as_written(b: Builder, node: nodes.Node, _: Use) -> Value:
    """One object for every evaluation."""
    return _kept(b, _source(b, node), Hint.OBJECT)


def _portable(b: Builder, text: bytes) -> bytes:
    if not text.isascii() and b.tables.parsed.encoding.upper() != b"UTF-8":
        raise UnsupportedError("it has text that is not UTF-8")
    return text


def symbol(b: Builder, node: nodes.SymbolNode, _: Use) -> Value:
    return _kept(b, ruby_symbol(_portable(b, node.unescaped)), Hint.OBJECT)


def string(b: Builder, node: nodes.StringNode, _: Use) -> Value:
    is_quoted = node.opening_loc >= 0 and not is_heredoc(node, b.tables.source.text)
    ruby = _source(b, node) if is_quoted else ruby_string(_portable(b, node.unescaped))
    return Value(b.tables.literal(ruby), Hint.OBJECT, is_template=True, is_heap=True)


def interpolation(b: Builder, node: nodes.InterpolatedStringNode, _: Use) -> Value:
    has_code = any(isinstance(each, nodes.EmbeddedStatementsNode) for each in node.parts)
    if not has_code or b.tables.parsed.encoding.upper() != b"UTF-8":
        raise UnsupportedError("it joins Strings")
    texts = []
    for part in node.parts:
        if isinstance(part, nodes.StringNode):
            texts.append(b.tables.literal(ruby_string(part.unescaped)))
        elif isinstance(part, nodes.EmbeddedStatementsNode) and not _is_lone_string(part):
            value, intact = b.box(b.expression(part.statements)), b.tables.intact((("Integer", "to_s"),))
            texts.append(b.temporary("VALUE", f"as_text({value}, {intact})"))
        else:
            raise UnsupportedError("it joins Strings")
    b.allocate(len(texts))
    names = [b"pyrope_%d" % index for index in range(len(texts))]
    written = b"".join(
        ruby_string(part.unescaped)[1:-1] if isinstance(part, nodes.StringNode) else b"#{%b}" % name
        for part, name in zip(node.parts, names, strict=True)
    )
    site = b.tables.site(
        Site(b.tables.thunk(Thunk(b.place.frame.method, b.line_of(node), tuple(names), b'"%b"' % written)))
    )
    out = Value(b.temporary(), Hint.OBJECT)
    with b.unless(f"join_strings({c_list(texts)}, &{out.c})"):
        b.emit(f"{out.c} = run_thunk({site}, {b.receiver().c}, {c_list(texts)});")
    return out


def _is_lone_string(part: nodes.EmbeddedStatementsNode) -> bool:
    """The parser may join it with its neighbours, and freeze the whole."""
    return part.statements is None or isinstance(part.statements.body[-1], nodes.StringNode)


def array(b: Builder, node: nodes.ArrayNode, _: Use) -> Value:
    if any(isinstance(each, nodes.SplatNode | nodes.KeywordHashNode) for each in node.elements):
        raise UnsupportedError("it has a splat")
    values = [b.expression(each) for each in node.elements]
    b.allocate()
    return b.compute(f"rb_ary_new_from_values({c_list([b.box(each) for each in values])})", Hint.OBJECT)


def hash_literal(b: Builder, node: nodes.HashNode, _: Use) -> Value:
    pairs = [each for each in node.elements if isinstance(each, nodes.AssocNode)]
    names = {each.key.unescaped for each in pairs if isinstance(each.key, nodes.SymbolNode)}
    if len(names) < len(node.elements):
        raise UnsupportedError("it has a Hash whose keys are not Symbols")
    values = [b.expression(part) for pair in pairs for part in (pair.key, pair.value)]
    boxes = [b.box(each) for each in values]
    b.allocate(2)
    made = b.compute("rb_hash_new()", Hint.OBJECT)
    b.emit(f"rb_hash_bulk_insert({c_list(boxes)}, {made.c});")
    return made


def range_literal(b: Builder, node: nodes.RangeNode, use: Use) -> Value:
    if all(isinstance(each, nodes.IntegerNode | None) for each in (node.left, node.right)):
        return _kept(b, b"(%b)" % _source(b, node), Hint.OBJECT)
    return make_range(b, node, b.expression(node.left), b.expression(node.right))


def make_range(b: Builder, node: nodes.RangeNode, first: Value, last: Value) -> Value:
    return b.compute(f"rb_range_new({b.box(first)}, {b.box(last)}, {int(node.is_exclude_end())})", Hint.OBJECT)


def _path(node: nodes.Node | None) -> bytes:
    match node:
        case None:
            return b""
        case nodes.ConstantReadNode():
            return node.name
        case nodes.ConstantPathNode(name=bytes(name)):
            return b"%b::%b" % (_path(node.parent), name)
    raise UnsupportedError("it reads a constant of a computed module")


def constant(b: Builder, node: nodes.ConstantReadNode | nodes.ConstantPathNode, _: Use) -> Value:
    path = _path(node)
    thunk = Thunk(b.place.frame.method, b.line_of(node), (), b"[defined?(%b), %b]" % (path, path))
    for name in filter(None, path.split(b"::")):
        b.tables.name_index(name)  # the bridge watches every name among the literals
    site = b.tables.site(Site(b.tables.thunk(thunk)))
    b.earn(-costs.INTEGER_OPERATION)
    value = b.compute(f"constant_at({site}, {b.receiver().c})", _constant_hint(b.tables, node, set()))
    written = b.tables.definitions.constants.get(node.name or b"")
    is_small = isinstance(written, nodes.IntegerNode) and written.value in _FIXNUMS
    likely = written.value if isinstance(written, nodes.IntegerNode) and is_small else None
    return Value(value.c, value.hint, is_literal=value.hint == Hint.INTEGER, likely=likely)


def _constant_hint(tables: Tables, node: nodes.Node, seen: set[bytes]) -> Hint:
    match node:
        case nodes.IntegerNode():
            return Hint.INTEGER
        case nodes.FloatNode() | nodes.ConstantPathNode(parent=nodes.ConstantReadNode(name=b"Float" | b"Math")):
            return Hint.FLOAT
        case nodes.ConstantReadNode(name=name) | nodes.ConstantPathNode(name=bytes(name)):
            written = tables.definitions.constants.get(name)
            return _constant_hint(tables, written, seen | {name}) if written and name not in seen else Hint.UNKNOWN
        case nodes.CallNode(name=b"+" | b"-" | b"*" | b"/" | b"**" | b"<<") | nodes.ParenthesesNode():
            leaves = [each for each in descendants(node) if not each.child_nodes() or _is_path(each)]
            hints = {_constant_hint(tables, each, seen) for each in leaves}
            return Hint.FLOAT if Hint.FLOAT in hints else Hint.INTEGER if hints == {Hint.INTEGER} else Hint.UNKNOWN
    return Hint.UNKNOWN


def _is_path(node: nodes.Node) -> bool:
    return isinstance(node, nodes.ConstantPathNode)
