"""Dispatches each kind of node to its translation, and falls back on a thunk.

If a translation raises UnsupportedError, its output is discarded and the whole node is moved into a thunk. If that is
impossible too, the error reaches the enclosing node, which does the same. A node is also moved when one call of a thunk
is estimated to be cheaper than the calls into CRuby that its translation would make.
"""

from pyrope.extension.in_place import (
    assignments,
    blocks,
    calls,
    control,
    core_blocks,
    costs,
    fragments,
    idioms,
    iterators,
    literals,
    observing,
    own_calls,
    sends,
)
from pyrope.extension.in_place.builder import IT, Builder, Handler, Use
from pyrope.extension.in_place.definitions import SENDS
from pyrope.extension.in_place.fast_paths import rows_for
from pyrope.extension.in_place.values import FALSE, NIL, TRUE, UnsupportedError, Value
from pyrope.extension.trees import arguments_of
from pyrope.frontend.syntax import nodes


def translate(b: Builder, node: nodes.Node, use: Use) -> Value:
    with b.weighted(observing.frequency(b, node)):
        b.spend(costs.NODE)
        return _compile_or_leave(b, node, use)


def _compile_or_leave(b: Builder, node: nodes.Node, use: Use) -> Value:
    """Leaves the node to CRuby if it has no translation, or one that would call back more than that does."""
    function, gain = b.function, b.gain
    start = len(function.lines)
    try:
        if type(node) not in _HANDLERS:
            raise UnsupportedError(f"of line {b.line_of(node)}")
        value = _HANDLERS[type(node)](b, node, use)
    except UnsupportedError as error:
        del function.lines[start:]
        b.gain = gain
        return _leave(b, node, use, error)
    if b.tables.is_forced or b.gain - gain >= -costs.THUNK * b.weight * 1.01 or isinstance(node, nodes.ImplicitNode):
        return value
    lines, compiled_gain, b.gain = function.lines[start:], b.gain, gain
    del function.lines[start:]
    worst = b.tables.learned.worst_costs.get(b.method, (0.0, ""))
    try:
        left = fragments.whole(b, node, use)
        b.tables.learned.worst_costs[b.method] = worst  # which says why
        if b.gain > compiled_gain:
            return left
    except UnsupportedError:
        pass
    function.lines[start:], b.gain = lines, compiled_gain
    return value


def _leave(b: Builder, node: nodes.Node, use: Use, error: UnsupportedError) -> Value:
    is_part_of_list = (
        isinstance(node, _TEXTS) and node.opening_loc < 0 and not isinstance(node, nodes.InterpolatedStringNode)
    )
    is_word = isinstance(node, nodes.InterpolatedStringNode) and node.opening_loc < 0
    if is_part_of_list or is_word or isinstance(node, nodes.ImplicitNode | nodes.SplatNode | nodes.KeywordHashNode):
        raise error
    return fragments.whole(b, node, use)


def _call(b: Builder, node: nodes.CallNode, use: Use) -> Value:
    if node.block:
        return _call_with_block(b, node, use)
    if node.name == b"block_given?" and not node.arguments and isinstance(node.receiver, nodes.SelfNode | None):
        return blocks.is_block_given(b)
    if node.receiver is None and node.name in (b"raise", b"fail"):
        with b.weighted(costs.NEVER):
            return Value(fragments.whole(b, node, Use.KEEP).c, NIL.hint)
    if (value := idioms.translate(b, node)) is not None:
        return value
    borrows = any(row.borrows for row in rows_for(b.tables, node.name, len(arguments_of(node))))
    call = calls.evaluate_receiver(b, node, Use.LOOK if borrows and node.name not in (b"[]", b"[]=") else Use.KEEP)
    if not node.is_safe_navigation():
        return _finish_call(b, node, call, borrows, use)
    done = b.target_for(node, use)
    with b.guarded(f"if (NIL_P({call.receiver.tag}))"):
        b.jump(done)
    b.jump(done, _finish_call(b, node, call, borrows, Use.NONE if use is Use.NONE else Use.KEEP))
    return b.arrive(done)


def _call_with_block(b: Builder, node: nodes.CallNode, use: Use) -> Value:
    if chain := iterators.take_apart(node):
        return iterators.iterate(b, node, chain, use)
    return core_blocks.translate(b, node, use) or blocks.call_with_block(b, node, use)


def _finish_call(b: Builder, node: nodes.CallNode, call: calls.Call, borrows: bool, use: Use) -> Value:
    call.arguments, call.keywords = calls.evaluate_arguments(b, node.arguments, Use.LOOK if borrows else Use.KEEP)
    if node.name in SENDS:
        return sends.send_by_name(b, call, use)
    if not node.is_attribute_write():
        if node.name.endswith(b"=") and node.name not in (b"==", b"!=", b"<=", b">=", b"==="):
            raise UnsupportedError("it calls a writer by name")
        return calls.send(b, call, use)
    value = b.owned(call.arguments[-1])
    call.arguments[-1] = value = value if use is Use.NONE else Value(b.box(value), value.hint)
    calls.send(b, call, Use.NONE)
    return value


def _super(b: Builder, node: nodes.SuperNode | nodes.ForwardingSuperNode, use: Use) -> Value:
    method = b.place.frame.method
    written = b"%b.super_method(self, %d).call(%%b)" % (b.tables.bridge, method.index)
    call = calls.Call(node, method.node.name, b.receiver(), [], kind="super", written=written)
    parameters = method.node.parameters
    if node.block or (parameters and (parameters.rest or parameters.keyword_rest or parameters.block)):
        raise UnsupportedError("it calls `super`")
    if isinstance(node, nodes.SuperNode):
        call.arguments, call.keywords = calls.evaluate_arguments(b, node.arguments, Use.KEEP)
    else:
        scope = b.place.scope
        while scope.outer:
            scope = scope.outer
        call.arguments = [b.owned(b.read(scope.variables[name])) for name in method.parameters]
        call.keywords = method.parameters[len(method.parameters) - len(parameters.keywords) :] if parameters else []
    if not own_calls.candidates(b, call):
        raise UnsupportedError("it calls `super`")
    return calls.send(b, call, use)


def _named(*kinds: str) -> list[type[nodes.Node]]:
    return [getattr(nodes, f"{kind}Node") for kind in kinds]


_TEXTS = (nodes.StringNode, nodes.SymbolNode, nodes.InterpolatedStringNode, nodes.InterpolatedSymbolNode)
_PLACES = ("LocalVariable", "InstanceVariable", "Index", "Call")
_HANDLERS: dict[type[nodes.Node], Handler] = {
    nodes.NilNode: lambda b, node, use: NIL,
    nodes.TrueNode: lambda b, node, use: TRUE,
    nodes.FalseNode: lambda b, node, use: FALSE,
    nodes.SelfNode: lambda b, node, use: b.receiver(),
    nodes.IntegerNode: literals.integer,
    nodes.FloatNode: literals.real,
    nodes.SymbolNode: literals.symbol,
    nodes.StringNode: literals.string,
    nodes.InterpolatedStringNode: literals.interpolation,
    nodes.ArrayNode: literals.array,
    nodes.HashNode: literals.hash_literal,
    nodes.RangeNode: literals.range_literal,
    **dict.fromkeys(_named("RegularExpression", "Rational", "Imaginary"), literals.as_written),
    **dict.fromkeys(_named("ConstantRead", "ConstantPath"), literals.constant),
    nodes.ItLocalVariableReadNode: lambda b, node, use: b.read(b.place.scope.variables[IT]),
    **dict.fromkeys(_named("LocalVariableRead", "InstanceVariableRead"), assignments.read),
    **dict.fromkeys(_named("LocalVariableWrite", "InstanceVariableWrite"), assignments.write),
    **dict.fromkeys(_named(*(f"{place}OperatorWrite" for place in _PLACES)), assignments.operator_write),
    **dict.fromkeys(
        _named(*(f"{place}{how}Write" for place in _PLACES for how in ("And", "Or"))), assignments.logical_write
    ),
    nodes.MultiWriteNode: assignments.multiple_write,
    nodes.StatementsNode: control.statements,
    nodes.ParenthesesNode: lambda b, node, use: b.expression(node.body, use),
    nodes.ImplicitNode: lambda b, node, use: b.expression(node.value, use),
    **dict.fromkeys(_named("If", "Unless"), control.conditional),
    **dict.fromkeys(_named("And", "Or"), control.logical),
    **dict.fromkeys(_named("While", "Until"), control.while_loop),
    **dict.fromkeys(_named("Return", "Break", "Next"), control.jump),
    **dict.fromkeys(_named("Super", "ForwardingSuper"), _super),
    nodes.CaseNode: control.case,
    nodes.BeginNode: control.begin,
    nodes.ForNode: iterators.for_loop,
    nodes.YieldNode: blocks.yield_values,
    nodes.CallNode: _call,
}
