"""Inlines the core methods that take a block but are not indexed loops: `loop`, `tap`, `then`, `fetch`, `Hash#each`.

Each first checks that the call reaches the core's own method. If it does not, a thunk makes the call as written.
"""

from pyrope.extension.in_place import blocks, calls, costs, fragments, parts
from pyrope.extension.in_place.builder import Builder, Closure, Target, Use
from pyrope.extension.in_place.values import Hint, UnsupportedError, Value
from pyrope.extension.trees import arguments_of
from pyrope.frontend.syntax import nodes

_HASH_ITERATORS = (b"each_pair", b"each_key", b"each_value")


def translate(b: Builder, node: nodes.CallNode, use: Use) -> Value | None:
    block = node.block
    if not isinstance(block, nodes.BlockNode) or node.is_safe_navigation():
        return None
    match node.name, node.receiver, arguments_of(node):
        case b"fetch", nodes.Node() as written, [key] if not isinstance(key, nodes.SplatNode | nodes.KeywordHashNode):
            return _fetch(b, node, [written, key], block, use)
        case _, _, [_, *_]:
            return None
    if node.name == b"loop" and node.receiver is None:
        return _loop(b, node, block, use)
    if node.receiver is None or node.name in b.tables.own_names:
        return None
    if node.name in (b"tap", b"then"):
        return _pass_on(b, node, node.receiver, block, use)
    if node.name in _HASH_ITERATORS:
        receiver, done = b.expression(node.receiver), b.target_for(node, use)
        each_of_hash(b, node.name, receiver, Closure(block, b.place, done))
        with b.weighted(costs.NEVER):
            b.jump(done, fragments.around(b, node, [(node.receiver, receiver)], [block]))
        return b.arrive(done)
    return None


def _loop(b: Builder, node: nodes.CallNode, block: nodes.BlockNode, use: Use) -> Value:
    done = b.target_for(node, use)
    site = calls.site_for(b, calls.evaluate_receiver(b, node), [])
    with b.unless(f"is_built_in({site}, {b.receiver().c})"), b.weighted(costs.NEVER):
        b.jump(done, fragments.around(b, node, [], [block]))

    def write_body() -> None:
        top: Target = b.target()
        b.arrive(top)
        b.emit("poll_in_loop();")
        with b.weighted(costs.LOOP):
            b.earn(costs.ITERATION)
            blocks.call_block(b, Closure(block, b.place, done), [], Use.NONE)
        b.go(top)

    error = parts.run(b, write_body)
    b.jump(done, b.compute(f"result_of_stopped_loop({error.c})", Hint.NONE))
    return b.arrive(done)


def _fetch(b: Builder, node: nodes.CallNode, written: list[nodes.Node], block: nodes.BlockNode, use: Use) -> Value:
    holder, key = values = [Value(b.box(each), each.hint) for each in [b.expression(part) for part in written]]
    done, found = b.target_for(node, use), Value(b.temporary())
    with b.unless(f"has_class({holder.c}, {b.tables.intact((('Hash', 'fetch'),))})"):
        blocks.inline_if_own(b, calls.Call(node, node.name, holder, [key]), block, done)
        with b.weighted(costs.NEVER):
            b.jump(done, fragments.around(b, node, list(zip(written, values, strict=True)), [block]))
    b.spend(costs.LOOKUP)
    b.earn(costs.ITERATION)
    with b.guarded(f"if (hash_find({holder.c}, {key.c}, &{found.c}))"):
        b.jump(done, found)
    with b.weighted(costs.BRANCH):
        b.jump(done, blocks.call_block(b, Closure(block, b.place, done), [key], use))
    return b.arrive(done)


def _pass_on(b: Builder, node: nodes.CallNode, written: nodes.Node, block: nodes.BlockNode, use: Use) -> Value:
    value, done = b.expression(written), b.target_for(node, use)
    receiver = Value(b.box(value), value.hint)
    site = calls.site_for(b, calls.Call(node, node.name, receiver, []), [])
    with b.unless(f"is_built_in({site}, {receiver.c})"), b.weighted(costs.NEVER):
        b.jump(done, fragments.around(b, node, [(written, receiver)], [block]))
    b.keep_receiver(receiver)
    is_tap = node.name == b"tap"
    result = blocks.call_block(b, Closure(block, b.place, done), [receiver], Use.NONE if is_tap else use)
    b.jump(done, receiver if is_tap else result)
    return b.arrive(done)


def each_of_hash(b: Builder, name: bytes, receiver: Value, closure: Closure) -> None:
    """The code after this runs if the receiver is not a plain Hash."""
    given = {b"each_key": ["key"], b"each_value": ["value"]}.get(name, ["key", "value"])
    if len(given) == 2 and blocks.parameter_count(closure.node) != 2:
        raise UnsupportedError("it takes a Hash's pairs whole")

    def write_body() -> None:
        b.emit("poll_in_loop();")
        with b.weighted(costs.LOOP):
            b.earn(costs.YIELD)
            blocks.call_block(b, closure, [Value(each) for each in given], Use.NONE)

    with b.guarded(f"if (has_class({receiver.tag}, {b.tables.intact((('Hash', name.decode()),))}))"):
        error = parts.run(b, write_body, receiver)
        b.emit(f"if (!NIL_P({error.c})) rb_exc_raise({error.c});")
        b.jump(closure.on_break, receiver)
