"""Blocks that are inlined, and `yield`."""

from pyrope.extension.in_place import assignments, calls, costs, fragments, own_calls
from pyrope.extension.in_place.builder import IT, Builder, Closure, Place, Target, Use
from pyrope.extension.in_place.values import FALSE, TRUE, Hint, UnsupportedError, Value, Variable, c_list
from pyrope.syntax import nodes

_MOST_DEPTH = 4
_LARGEST_ITERATOR = 250


def parameter_count(block: nodes.BlockNode) -> int:
    match block.parameters:
        case nodes.NumberedParametersNode(maximum=maximum):
            return maximum
        case nodes.ItParametersNode():
            return 1
        case nodes.BlockParametersNode(parameters=nodes.ParametersNode() as written):
            has_comma = isinstance(written.rest, nodes.ImplicitRestNode)
            others = [*written.optionals, *written.posts, *written.keywords, written.keyword_rest, written.block]
            if any(others) or (written.rest and not has_comma):
                raise UnsupportedError("a block has optional parameters")
            return len(written.requireds) + has_comma
    return 0


def call_block(b: Builder, closure: Closure, values: list[Value], use: Use) -> Value:
    block, count = closure.node, parameter_count(closure.node)
    if count > 1 and len(values) == 1:
        values = assignments.spread(b, values[0], count)
    done = b.target_for(block, use)
    scope = b.scope(block, closure.place.scope)
    with b.at(Place(closure.place.frame, scope, closure.on_break, done)):
        if isinstance(block.parameters, nodes.BlockParametersNode) and block.parameters.parameters:
            locations = [assignments.location_of(b, each) for each in block.parameters.parameters.requireds]
            assignments.assign_each(locations, values)
        else:
            names = [IT] if IT in scope.variables else [b"_%d" % (index + 1) for index in range(count)]
            for name, value in zip(names, values, strict=False):
                b.assign(scope.variables[name], value)
        b.finish(done, block.body)
    return b.arrive(done)


def first_variable_key(block: nodes.BlockNode) -> tuple[object, ...]:
    return (
        "local",
        block.start,
        IT if isinstance(block.parameters, nodes.ItParametersNode) else [*block.locals, b""][0],
    )


def yield_values(b: Builder, node: nodes.YieldNode, use: Use) -> Value:
    values, _ = calls.evaluate_arguments(b, node.arguments, Use.KEEP)
    block = b.place.frame.block
    if isinstance(block, Closure):
        b.earn(costs.OWN_CALL)
        return call_block(b, block, values, use)
    boxes = [b.box(each) for each in values]
    with b.guarded(f"if (UNLIKELY(!{is_block_given(b).truth}))"), b.weighted(0):
        site = calls.site_for(b, calls.Call(node, b"", b.receiver(), [], written=b"yield"), [])
        b.emit(f"run_thunk({site}, {b.receiver().c}, {c_list(['Qnil'])});")
    b.pay(costs.YIELD, "`yield`")
    return b.compute(f"yield_to_host({c_list(boxes)})")


def is_block_given(b: Builder) -> Value:
    block = b.place.frame.block
    return Value(b.name_of(block), Hint.OBJECT) if isinstance(block, Variable) else TRUE if block else FALSE


def call_with_block(b: Builder, node: nodes.CallNode, use: Use) -> Value:
    """A method of the file that yields is inlined together with the block. CRuby runs any other."""
    block = node.block
    methods = [each for each in b.tables.definitions.methods if each.node.name == node.name]
    methods = [each for each in methods if each.uses_block and not (each.obstacle or each.has_super)]
    is_small = b.place.frame.depth < _MOST_DEPTH and all(each.size <= _LARGEST_ITERATOR for each in methods)
    if not isinstance(block, nodes.BlockNode) or len(methods) != 1 or not is_small or node.is_safe_navigation():
        raise UnsupportedError(f"it passes a block to `{node.name.decode(errors='replace')}`")
    (method,) = methods
    call = calls.evaluate_receiver(b, node)
    call.arguments, call.keywords = calls.evaluate_arguments(b, node.arguments, Use.KEEP)
    if own_calls.bind(method, call) is None or _is_running(b, method):
        raise UnsupportedError(f"it passes a block to `{node.name.decode(errors='replace')}`")
    done = b.target_for(node, use)
    receiver = Value(b.box(call.receiver))
    site = calls.site_for(b, call, methods)
    with (
        b.guarded(f"if (UNLIKELY(target_expecting(TARGET_OWN, {site}, {receiver.c}, false) != TARGET_OWN))"),
        b.weighted(costs.NEVER),
    ):
        _leave_to_cruby(b, call, block, done)
    own_calls.inline(b, call, method, receiver, done, Closure(block, b.place, done))
    return b.arrive(done)


def _is_running(b: Builder, method: object) -> bool:
    frame = b.place.frame
    while frame.method is not method and isinstance(frame.block, Closure):
        frame = frame.block.place.frame
    return frame.method is method


def _leave_to_cruby(b: Builder, call: calls.Call, block: nodes.BlockNode, done: Target) -> None:
    operands, prefix = [call.receiver, *call.arguments], calls.call_text(call) + b" "
    fragment = fragments.Fragment(block.start, block.start + block.length, [block], operands, [], prefix, b"", True)
    b.jump(done, fragments.run(b, fragment))
