"""Translates a call that has no block.

The generated code tries, in this order: an intrinsic from builtins.py; a direct C call of one of the file's own
methods, or the load of an attribute, each behind an inline cache on the receiver's class; and a dynamic call through
CRuby.
"""

import re
from dataclasses import dataclass, field, replace

from pyrope.extension.in_place import costs, fast_paths, observing, own_calls
from pyrope.extension.in_place.builder import Builder, Use
from pyrope.extension.in_place.builtins import Row
from pyrope.extension.in_place.definitions import Definition
from pyrope.extension.in_place.listing import Hope
from pyrope.extension.in_place.tables import Site, Thunk
from pyrope.extension.in_place.values import Form, Hint, UnsupportedError, Value, fixnum, form_for
from pyrope.extension.ruby_text import ruby_symbol
from pyrope.frontend.syntax import nodes

BY_SYMBOL = "symbol public"  # the kind of a call that `&:name` makes, whose rules for protected methods vary
_ATTRIBUTE = re.compile(rb"[a-z_]\w*(=?)")
_OBJECT_METHODS = frozenset(b"to_s inspect hash dup clone send public_send respond_to? tap then object_id".split())


@dataclass
class Call:
    node: nodes.Node
    name: bytes
    receiver: Value
    arguments: list[Value]
    keywords: list[bytes] = field(default_factory=list)  # of the last arguments
    kind: str = "public"  # as in Site
    written: bytes | None = None  # the receiver and the name as the source has them, if the receiver is `self`
    class_name: bytes | None = None  # if the receiver is a constant


def operand_name(index: int) -> bytes:
    return b"pyrope_%d" % index


def evaluate_arguments(b: Builder, written: nodes.ArgumentsNode | None, use: Use) -> tuple[list[Value], list[bytes]]:
    items, keywords = list(written.arguments) if written else [], []
    if items and isinstance(items[-1], nodes.KeywordHashNode):
        for pair in items.pop().child_nodes():
            if not isinstance(pair, nodes.AssocNode) or not isinstance(pair.key, nodes.SymbolNode):
                raise UnsupportedError("it passes computed keywords")
            keywords.append(pair.key.unescaped)
            items.append(pair.value)
    has_splat = any(isinstance(each, nodes.SplatNode | nodes.ForwardingArgumentsNode) for each in items)
    if has_splat or len(set(keywords)) < len(keywords) or not all(each.isascii() for each in keywords):
        raise UnsupportedError("it passes a splat")
    return [b.expression(each, use) for each in items], keywords


def evaluate_receiver(b: Builder, node: nodes.CallNode, use: Use = Use.KEEP) -> Call:
    if node.receiver is None or isinstance(node.receiver, nodes.SelfNode):
        is_bare = node.is_variable_call()
        written = b"self." * (node.receiver is not None) + node.name + b"(%b)" * (not is_bare)
        return Call(node, node.name, b.receiver(), [], kind="functional", written=written)
    class_name = getattr(node.receiver, "name", None) if is_constant(node.receiver) else None
    return Call(node, node.name, b.expression(node.receiver, use), [], class_name=class_name)


def is_constant(node: nodes.Node | None) -> bool:
    return isinstance(node, nodes.ConstantReadNode | nodes.ConstantPathNode)


def call_on(
    b: Builder, node: nodes.Node, receiver: Value, name: bytes, *arguments: Value, use: Use = Use.KEEP
) -> Value:
    """For a call that syntax implies."""
    call = Call(node, name, receiver, list(arguments))
    if receiver.is_self:
        call.kind, call.written = "functional", b"self.%b(%%b)" % name.replace(b"%", b"%%")
    return send(b, call, use)


def call_text(call: Call) -> bytes:
    names = [operand_name(index + 1) for index in range(len(call.arguments))]
    count = len(names) - len(call.keywords)
    pairs = [b"%b => %b" % (ruby_symbol(key), name) for key, name in zip(call.keywords, names[count:], strict=True)]
    listed = b", ".join([*names[:count], *pairs])
    if call.kind == BY_SYMBOL:
        text = b"[%b].inject(&%b)" if names else b"[%b].map(&%b)[0]"
        return text % (b", ".join([operand_name(0), *names]), ruby_symbol(call.name))
    if call.written is None and call.name == b"[]=" and len(names) == 2:  # which raises other errors than the call
        return b"%b[%b] = %b" % (operand_name(0), *names)
    if call.written is None:
        return b"%b.%b(%b)" % (operand_name(0), call.name, listed)
    start, marker, _ = call.written.rpartition(b"(%b)")
    return b"%b(%b)" % (start.replace(b"%%", b"%"), listed) if marker else call.written


def site_for(b: Builder, call: Call, candidates: list[Definition]) -> str:
    line = b.tables.source.line_at(max(getattr(call.node, "message_loc", -1), call.node.start))
    method = b.place.frame.method
    parameters = tuple(operand_name(index) for index in range(len(call.arguments) + 1))
    thunk = b.tables.thunk(Thunk(method, line, parameters, call_text(call)))
    kind = "keywords " * bool(call.keywords) + call.kind
    return b.tables.site(
        Site(thunk, b.tables.name_index(call.name), len(call.arguments), kind, tuple(candidates), method)
    )


def send(b: Builder, call: Call, use: Use) -> Value:
    operands = observing.operands(b, call.node, call.name, [call.receiver, *call.arguments])
    call = replace(call, receiver=operands[0], arguments=operands[1:])
    rows = (
        [] if call.keywords or call.kind == "super" else fast_paths.rows_for(b.tables, call.name, len(call.arguments))
    )
    if call.name == b"new" and call.class_name != b"Array":
        rows = []
    is_number = bool(call.receiver.hint) and not call.receiver.hint & ~fast_paths.NUMERIC
    candidates = [] if is_number and rows else own_calls.candidates(b, call)
    if candidates and (call.receiver.is_self or call.receiver.hint == Hint.OBJECT) and call.name != b"[]":
        rows = [row for row in rows if row.owner not in ("operator", "Integer", "Float")]
    attribute = _attribute(b, call) if not is_number else None
    hint = _result_hint(b, call, rows, candidates, attribute)
    lends = use is Use.LOOK and any(row.lends for row in rows)
    form = Form.VALUE if lends and not hint & Hint.FLOAT else form_for(hint)
    out = Value(b.temporary(form.value), hint, form, may_be_lent=lends and form is Form.VALUE)
    site = site_for(b, call, candidates)
    if not rows:
        _estimate(b, call, candidates, attribute)
        _dispatch(b, call, site, candidates, attribute, out, use)
        return out
    _note_uses(b, call, rows)
    tests = _likely_divisor(b, call, rows, out, site)
    likely = fast_paths.likeliest(call.name, rows, operands, hint)
    tests += [
        fast_paths.condition(b.tables, row, call.name, given, out, site)
        for row in likely
        if fast_paths.can_take(row, operands)
        for given in [_operands_for(b, row, operands)]
    ]
    b.earn(_saving(likely, hint, operands))
    b.spend(costs.LOOKUP if likely and likely[0].owner in ("Hash", "Set") else 0)
    test, is_foreign = " || ".join(tests), bool(candidates and hint & ~fast_paths.NUMERIC)
    with b.unless(test, None if is_foreign else _hope(call, likely, test, out)), b.weighted(is_foreign):
        _dispatch(b, call, site, candidates, attribute, out, use)
    return out


def _hope(call: Call, likely: list[Row], test: str, out: Value) -> Hope | None:
    operands = [call.receiver, *call.arguments]
    if not likely or any(row.owner not in fast_paths.NUMBER_OWNERS for row in likely):
        return None
    if any(each.hint & Hint.OBJECT or each.is_borrowed for each in operands) or call.name in (b"!", b"nil?"):
        return None
    if call.name in (b"==", b"!=", b"===") and any(not each.hint or each.hint & Hint.UNKNOWN for each in operands):
        return None
    if out.hint == Hint.FLOAT and out.form is Form.NUMBER:
        test = f"({test}) && is_real({out.c})"
    is_equality = call.name in (b"==", b"!=", b"===")
    return Hope(test, frozenset(each.c for each in operands if not is_equality), out.c)


def _likely_divisor(b: Builder, call: Call, rows: list[Row], out: Value, site: str) -> list[str]:
    """Dividing by a number that the C compiler knows is several times quicker."""
    if call.name not in (b"/", b"%") or call.arguments[0].likely is None or call.receiver.hint & Hint.FLOAT:
        return []
    divisor = fixnum(call.arguments[0].likely)
    test = fast_paths.condition(b.tables, rows[0], call.name, [call.receiver, divisor], out, site)
    return [f"(LIKELY({call.arguments[0].c} == {divisor.c}) && {test})"]


def _operands_for(b: Builder, row: Row, operands: list[Value]) -> list[Value]:
    """A row that may keep a Float gets the object that its variable has."""
    if row.owner not in ("Array", "Array.", "Hash", "Set", "Object"):
        return operands
    first, *rest = operands
    is_kept = [each.form is Form.NUMBER and index + 1 not in row.wants_integers for index, each in enumerate(rest)]
    return [first, *(Value(b.box(each)) if kept else each for each, kept in zip(rest, is_kept, strict=True))]


def _saving(likely: list[Row], hint: Hint, operands: list[Value]) -> float:
    if any(each.is_template for each in operands):
        return costs.CORE_METHOD * 2
    if likely and likely[0].takes is Form.NUMBER:
        return costs.FLOAT_OPERATION if any(each.hint & Hint.FLOAT for each in operands) else costs.CORE_METHOD / 2
    return costs.INTEGER_OPERATION if likely and likely[0].owner == "operator" else costs.CORE_METHOD


def _note_uses(b: Builder, call: Call, rows: list[Row]) -> None:
    operands = [call.receiver, *call.arguments]
    for index in rows[0].wants_integers:
        b.note_use(operands[index], Hint.AS_INTEGER)
    if call.name == b"ord" or (call.name != b"<<" and any(each.is_template for each in operands)):
        for each in operands:
            b.note_use(each, Hint.AS_CHARACTER)


def _attribute(b: Builder, call: Call) -> bytes | None:
    """The variable behind the method, should it turn out to be made by `attr_reader` or `attr_writer`."""
    match = _ATTRIBUTE.fullmatch(call.name)
    if not match or len(call.arguments) != len(match[1]) or call.keywords or call.kind == "super":
        return None
    name = call.name.removesuffix(b"=")
    is_core = call.name in b.tables.target.value_methods | b.tables.target.kernel_functions | _OBJECT_METHODS
    is_other = is_core or call.name in b.tables.own_names or call.name == b"class"
    return b"@" + name if name in b.tables.definitions.attributes or not is_other else None


def _result_hint(b: Builder, call: Call, rows: list[Row], candidates: list[Definition], ivar: bytes | None) -> Hint:
    hint = fast_paths.result_hint(call.name, rows, [call.receiver, *call.arguments]) if rows else Hint.NONE
    if call.name == b"new":
        return Hint.OBJECT
    if candidates and (call.receiver.is_self or call.receiver.hint == Hint.OBJECT) and call.name != b"[]":
        hint = Hint.NONE
    if candidates and not (rows and call.receiver.hint & fast_paths.NUMERIC):
        for each in candidates:
            hint |= b.tables.hint(("return", each.index))
    if ivar:
        hint |= b.tables.hint(("field", ivar))
    return hint if rows or candidates or ivar else Hint.UNKNOWN


def _estimate(b: Builder, call: Call, candidates: list[Definition], attribute: bytes | None) -> None:
    if candidates or (attribute and attribute[1:] in b.tables.definitions.attributes):
        return
    is_core = call.name in b.tables.target.value_methods | _OBJECT_METHODS or call.name == b"new"
    is_quick = (is_core and call.name not in b.tables.own_names and call.kind.endswith("public")) or bool(attribute)
    b.pay(costs.C_CALL if is_quick else costs.THUNK, f"`{call.name.decode(errors='replace')}`")


def _dispatch(
    b: Builder, call: Call, site: str, candidates: list[Definition], attribute: bytes | None, out: Value, use: Use
) -> None:
    operands = [call.receiver, *call.arguments]
    if any(each.is_borrowed for each in operands):
        tried = None if call.keywords else fast_paths.other_rows(b.tables, call.name, operands, out.may_be_lent)
        if tried:
            found = b.compute(f"{tried}({site}, {', '.join(each.as_form(Form.VALUE) for each in operands)})")
            b.emit(f"if ({found.c} != Qundef) {out.c} = {found.as_form(out.form)};")
        with b.guarded("else" if tried else ""):
            receiver, *arguments = map(b.owned, operands)
            _dispatch(b, replace(call, receiver=receiver, arguments=arguments), site, candidates, attribute, out, use)
        return
    if not candidates and not attribute:
        _send_slowly(b, call, site, out)
        return
    receiver = replace(call.receiver, c=b.box(call.receiver), form=Form.VALUE, variable=None)
    call = replace(call, receiver=receiver)
    if attribute and attribute[1:] in b.tables.definitions.members and not call.arguments:
        member = Value(f"member_at({site}, {receiver.c})")
        b.emit(f"if (LIKELY(has_class({receiver.c}, ({site})->record))) {out.c} = {member.as_form(out.form)};")
        with b.guarded("else"):
            _by_target(b, call, site, candidates, attribute, out, use)
    else:
        _by_target(b, call, site, candidates, attribute, out, use)


def _by_target(
    b: Builder, call: Call, site: str, candidates: list[Definition], attribute: bytes | None, out: Value, use: Use
) -> None:
    receiver = call.receiver
    flags = f"{str(receiver.is_heap).lower()}, {len(candidates)}, {str(bool(attribute)).lower()}"
    target = b.temporary("int", f"target_among({site}, {receiver.c}, {flags})")
    for number, method in enumerate(candidates):
        with b.guarded(f"{'else ' * bool(number)}if (LIKELY({target} == TARGET_OWN + {number}))"):
            with b.weighted(1 / len(candidates)):
                value = own_calls.call(b, call, method, use, is_only=len(candidates) == 1)
            b.emit(f"{out.c} = {value.as_form(out.form)};")
    if attribute:
        with b.guarded(f"{'else ' * bool(candidates)}if (LIKELY({target} == TARGET_ATTRIBUTE))"):
            _access(b, call, site, attribute, out)
    with b.guarded("else"):
        _send_slowly(b, call, site, out)


def _access(b: Builder, call: Call, site: str, attribute: bytes, out: Value) -> None:
    cache = b.tables.field(attribute, len(b.tables.fields))
    if call.arguments:
        b.tables.note(("field", attribute), call.arguments[0].hint)
        value = Value(b.box(call.arguments[0]))
        with b.unless(f"write_field({call.receiver.c}, {cache}, {value.c}, true)"):
            _send_slowly(b, replace(call, arguments=[value]), site, out)
    else:
        value = Value(f"read_field({call.receiver.c}, {cache}, true)")
    b.emit(f"{out.c} = {value.as_form(out.form)};")


def _send_slowly(b: Builder, call: Call, site: str, out: Value) -> None:
    operands = [call.receiver, *call.arguments]
    rows = fast_paths.rows_for(b.tables, call.name, len(call.arguments))
    if not rows or rows[0].owner not in ("operator", "Integer", "Float", "Math.") or call.name == b"<<":
        operands = [Value(b.box(each)) for each in operands]
    name = b"" if call.keywords or call.kind == "super" else call.name
    function = fast_paths.slow_call(b.tables, name, operands, out.may_be_lent)
    result = Value(f"{function}({site}, {b.receiver().c}, {', '.join(each.c for each in operands)})")
    b.emit(f"{out.c} = {result.as_form(out.form)};")
