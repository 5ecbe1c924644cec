"""Inlines literal blocks, and translates `yield`.

A block is never made into a Proc. Its body is translated where it is called, in the scope where it was written, and
`next` and `break` become jumps. A `yield` either inlines such a block, if its method was itself inlined with one, or
calls the block that CRuby passed.
"""

from pyrope.extension.in_place import assignments, calls, costs, fragments, own_calls
from pyrope.extension.in_place.builder import IT, Builder, Closure, Place, Target, Use
from pyrope.extension.in_place.definitions import Definition
from pyrope.extension.in_place.values import FALSE, TRUE, Hint, UnsupportedError, Value, Variable, c_list
from pyrope.frontend.syntax import nodes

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
    if not isinstance(block, nodes.BlockNode) or not _iterators_named(b, node.name) or node.is_safe_navigation():
        raise UnsupportedError(f"it passes a block to `{node.name.decode(errors='replace')}`")
    call = calls.evaluate_receiver(b, node)
    call.arguments, call.keywords = calls.evaluate_arguments(b, node.arguments, Use.KEEP)
    done = b.target_for(node, use)
    is_inlined = inline_if_own(b, call, block, done)
    operands, prefix = [call.receiver, *call.arguments], calls.call_text(call) + b" "
    with b.weighted(costs.NEVER if is_inlined else 1):
        end = block.start + block.length
        b.jump(
            done, fragments.run(b, fragments.Fragment(block.start, end, [block], operands, [], prefix, b"", is_inlined))
        )
    return b.arrive(done)


def _iterators_named(b: Builder, name: bytes) -> list[Definition]:
    methods = [each for each in b.tables.definitions.methods if each.node.name == name and each.uses_block]
    return [each for each in methods if not (each.obstacle or each.has_super or each.size > _LARGEST_ITERATOR)]


def inline_if_own(b: Builder, call: calls.Call, block: nodes.Node | None, done: Target) -> bool:
    """The code after this runs if the call reaches no method that was inlined. False if none was."""
    methods = [each for each in _iterators_named(b, call.name) if own_calls.bind(each, call) is not None]
    if len(methods) != 1 or not isinstance(block, nodes.BlockNode) or b.place.frame.depth >= _MOST_DEPTH:
        return False
    if methods[0] is b.place.frame.method:
        return False
    receiver, site = Value(b.box(call.receiver)), calls.site_for(b, call, methods)
    with b.guarded(f"if (LIKELY(target_among({site}, {receiver.c}, false, 1, false) == TARGET_OWN))"):
        own_calls.inline(b, call, methods[0], receiver, done, Closure(block, b.place, done))
    return True
