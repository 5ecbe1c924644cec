"""Turns the core's iterators into C loops, with the block inlined.

A chain such as `n.times.sum { ... }` is split into a source of items (`n.times`), which steps a cursor of c/cursors.h,
and a consumer (`sum`) from consumers.py. A guard before the loop checks the receiver's class, and that no method of the
chain has been redefined. If it fails, a thunk makes the whole call.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace

from pyrope.extension.in_place import assignments, blocks, calls, consumers, core_blocks, costs, fragments, literals
from pyrope.extension.in_place.builder import Builder, Closure, Use
from pyrope.extension.in_place.consumers import Consumer
from pyrope.extension.in_place.values import Form, Hint, UnsupportedError, Value, fixnum
from pyrope.extension.trees import arguments_of
from pyrope.frontend.syntax import nodes

Methods = list[tuple[str, str]]


@dataclass
class Source:
    """`starts` has, for each class that the receiver may have, the methods that are relied on and the C that starts."""

    starts: list[tuple[Methods, str]]
    next: str
    hint: Hint
    evaluated: list[tuple[nodes.Node, Value]]
    origin: Callable[[], Value] | None  # what `each` gives
    is_lent: bool = False


@dataclass
class _Chain:
    """A call with a block, taken apart."""

    receiver: nodes.Node
    source: str  # the method that gives the items; empty for the receiver's own
    source_arguments: list[nodes.Node]
    consumer: str
    arguments: list[nodes.Node]
    is_enumerator: bool = False  # whether the consumer is called on one
    index: str = ""  # the method that adds an index
    offset: list[nodes.Node] = field(default_factory=list)


# With their counts of arguments.
_SOURCES = {
    **dict.fromkeys(("times", "each_index", "reverse_each", "each_char", "each_byte"), (0,)),
    **dict.fromkeys(("upto", "downto", "each_cons"), (1,)),
    "step": (1, 2),
}


def _plain_call(node: nodes.Node | None) -> nodes.CallNode | None:
    if not isinstance(node, nodes.CallNode) or node.receiver is None or node.is_safe_navigation():
        return None
    unusual = nodes.SplatNode | nodes.KeywordHashNode | nodes.ForwardingArgumentsNode
    is_plain = not isinstance(node.receiver, nodes.SelfNode) and node.name.isascii()
    return node if is_plain and not any(isinstance(each, unusual) for each in arguments_of(node)) else None


def _inner_call(call: nodes.CallNode) -> nodes.CallNode | None:
    inner = _plain_call(call.receiver)
    return inner if inner and inner.block is None else None


def _is_source(call: nodes.CallNode | None) -> bool:
    return call is not None and len(arguments_of(call)) in _SOURCES.get(call.name.decode(), ())


def take_apart(node: nodes.CallNode) -> _Chain | None:
    call = _plain_call(node)
    if call is None or call.receiver is None:
        return None
    name, arguments, inner = call.name.decode(), arguments_of(call), _inner_call(call)
    if _is_source(call):
        return _Chain(call.receiver, name, arguments, "each", [])
    if name == "new" and isinstance(call.receiver, nodes.ConstantReadNode) and call.receiver.name == b"Array":
        return _Chain(call.receiver, "new", arguments, "map", []) if len(arguments) == 1 else None
    chain = _Chain(call.receiver, "", [], name, arguments)
    if name == "each_with_index" and not arguments:
        chain.consumer, chain.index = "each", name
    elif name == "with_index" and len(arguments) <= 1 and inner and inner.receiver:
        chain = _Chain(call.receiver, "", [], "each", [], index=name, offset=arguments)
        if inner.name in (b"each", b"map", b"collect") and not inner.arguments:
            chain.receiver, chain.consumer, inner = inner.receiver, inner.name.decode(), _inner_call(inner)
        elif not _is_source(inner):
            return None
    elif inner and inner.receiver and inner.name == b"each_with_index" and not inner.arguments:
        if name not in ("map", "each", "all?", "any?", "flat_map"):
            return None
        chain.receiver, chain.index, inner = inner.receiver, "each_with_index", _inner_call(inner)
    if inner and inner.receiver and _is_source(inner):
        chain.receiver, chain.source, chain.source_arguments = inner.receiver, inner.name.decode(), arguments_of(inner)
        chain.is_enumerator = True
    consumer = consumers.CONSUMERS.get(chain.consumer)
    return chain if consumer and len(chain.arguments) in consumer.counts else None


def _literal_range(node: nodes.Node) -> nodes.RangeNode | None:
    match node:
        case nodes.ParenthesesNode(body=nodes.StatementsNode(body=[inner])):
            return _literal_range(inner)
        case nodes.RangeNode() if node.left and node.right:
            return node
    return None


def _source(b: Builder, chain: _Chain, cursor: str) -> Source:
    written, name = _literal_range(chain.receiver), chain.source
    if name not in ("", "step", "reverse_each") or (name == "step" and len(chain.source_arguments) == 2):
        written = None
    operands = [written.left, written.right] if written else [chain.receiver]
    evaluated = [(each, b.expression(each)) for each in [*operands, *chain.source_arguments] if each]
    values = [value for _, value in evaluated]
    first = values[0]

    def counting(owner: str, start: str, end: str, is_exclusive: bool, step: str) -> Source:
        for value in values:
            b.note_use(value, Hint.AS_INTEGER)
        c = f"start_count(&{cursor}, {start}, {end}, {int(is_exclusive)}, {step})"
        methods = [(owner, name or "each")]
        return Source([(methods, c)], "next_count", Hint.INTEGER, evaluated, lambda: first)

    tags, one = [each.tag for each in values], fixnum(1).c
    if written:
        is_exclusive = written.is_exclude_end()
        source = counting("Range", tags[0], tags[1], is_exclusive, tags[2] if name == "step" else one)
        methods, c = source.starts[0]
        if name == "step":
            c = f"(long){tags[2]} > 1 && {c}"
        elif name == "reverse_each":
            last = f"{tags[1]} - {2 * is_exclusive}"
            c = f"(long){tags[1]} > LONG_MIN + 1 && start_count(&{cursor}, {last}, {tags[0]}, 0, tag(-1))"
        ends = [Value(each) for each in tags[:2]]
        starts = [([*methods, ("Range", "each")], c)]
        return replace(source, starts=starts, origin=lambda: literals.make_range(b, written, *ends))
    match name:
        case "times":
            return counting("Integer", fixnum(0).c, tags[0], True, one)
        case "upto" | "downto":
            return counting("Integer", tags[0], tags[1], False, fixnum(1 if name == "upto" else -1).c)
        case "step":
            return counting("Integer", tags[0], tags[1], False, tags[2] if len(tags) > 2 else one)
        case "new":
            source = counting("Array.", fixnum(0).c, tags[1], True, one)
            methods, c = source.starts[0]
            return replace(source, starts=[([*methods, ("Array", "initialize")], f"(long){tags[1]} > 0 && {c}")])
    at_start = f"start_at(&{cursor}, {first.tag}, 0)"
    if name == "each_cons":
        starts = [([("Array", name), ("Array", "each")], at_start)]
        return Source(starts, "next_neighbour", Hint.UNKNOWN, evaluated, lambda: first)
    owner, start, advance, hint = {
        "": ("Array", at_start, "next_item_or_count", Hint.UNKNOWN),
        "each_index": ("Array", at_start, "next_index", Hint.INTEGER),
        "reverse_each": ("Array", f"start_at(&{cursor}, {first.tag}, LONG_MAX)", "next_item_backwards", Hint.UNKNOWN),
        "each_byte": ("String", at_start, "next_byte", Hint.INTEGER),
        "each_char": ("String", f"start_characters(&{cursor}, {first.tag})", "next_character", Hint.OBJECT),
    }[name]
    starts = [([(owner, name or "each")], start)]
    if not name and chain.consumer != "map!":
        starts.append(([("Range", "each")], f"start_range(&{cursor}, {first.tag})"))
    return Source(starts, advance, hint, evaluated, lambda: first, is_lent=name == "each_char")


def _can_start(b: Builder, chain: _Chain, source: Source) -> str:
    receiver, alternatives = source.evaluated[0][1], []
    for methods, c in source.starts:
        owner = methods[0][0]
        if chain.is_enumerator:
            enumerator = "Enumerator::ArithmeticSequence" if chain.source == "step" else "Enumerator"
            methods = [*methods, (enumerator, "each"), (enumerator, chain.consumer)]
            methods += [(enumerator, chain.index)] * bool(chain.index)
        elif not chain.source:
            methods = [*methods, (owner, chain.consumer), *[(owner, "each_with_index")] * bool(chain.index)]
        if chain.index:
            methods = [*methods, ("Enumerator", "each"), ("Enumerator", "with_index"), ("Enumerator", chain.consumer)]
        intact = b.tables.intact(tuple(dict.fromkeys(methods)))
        if owner == "Array.":
            test = f"{intact} && {receiver.tag} == {intact}"
        elif owner == "Integer" or source.next == "next_count":
            test = intact
        else:
            test = f"has_class({receiver.tag}, {intact})"
        alternatives.append(f"({test} && {c})")
    return " || ".join(alternatives)


def _symbol_block(node: nodes.Node | None) -> bytes | None:
    match node:
        case nodes.BlockArgumentNode(expression=nodes.SymbolNode(unescaped=name)) if name.isascii():
            return name
    return None


def _check(node: nodes.CallNode, chain: _Chain, use: Use) -> None:
    block = node.block
    is_block = isinstance(block, nodes.BlockNode)
    count = blocks.parameter_count(block) if isinstance(block, nodes.BlockNode) else 1
    gives_pairs = bool(chain.index) and (chain.consumer != "each" or chain.is_enumerator or chain.index == "with_index")
    is_unusual = (
        not (
            is_block or (_symbol_block(block) and consumers.CONSUMERS[chain.consumer].takes_symbol and not chain.index)
        )
        or (gives_pairs and count != 2)
        or (chain.source == "each_cons" and not _takes_neighbours(chain, count))
        or (chain.consumer == "map!" and bool(chain.source))
        or (chain.is_enumerator and chain.consumer == "each" and use is not Use.NONE and _gives_enumerator(chain))
    )
    if is_unusual:
        raise UnsupportedError(f"it passes a block to `{chain.consumer}`")


def _takes_neighbours(chain: _Chain, count: int) -> bool:
    """The pair itself is never made."""
    consumer, (size,) = consumers.CONSUMERS[chain.consumer], chain.source_arguments
    is_pair = isinstance(size, nodes.IntegerNode) and size.value == 2 and count == 2
    return is_pair and not (chain.index or consumer.keeps_item or not consumer.takes_symbol)


def _gives_enumerator(chain: _Chain) -> bool:
    return chain.source in ("step", "each_cons") or bool(chain.index)


def iterate(b: Builder, node: nodes.CallNode, chain: _Chain, use: Use) -> Value:
    _check(node, chain, use)
    assert node.block is not None
    cursor, done = b.temporary("Cursor"), b.target_for(node, use)
    source = _source(b, chain, cursor)
    arguments = [(each, b.expression(each)) for each in [*chain.arguments, *chain.offset]]
    values = [value for _, value in arguments]
    consumer: Consumer = consumers.CONSUMERS[chain.consumer](b, node, cursor, done, [] if chain.offset else values)
    consumer.is_on_receiver = not chain.source
    tests = [f"({_can_start(b, chain, source)})", consumer.can_start()]
    if chain.offset:
        tests.append(f"FIXNUM_P({values[0].tag}) && labs(untag({values[0].tag})) < 1L << 60")
    with b.unless(" && ".join(tests)):
        doubt = costs.BRANCH if _may_be_hash(node, chain) else costs.NEVER
        if _may_be_hash(node, chain) and chain.consumer == "each" and isinstance(node.block, nodes.BlockNode):
            doubt = costs.NEVER
            with b.weighted(costs.BRANCH):
                core_blocks.each_of_hash(b, b"each", source.evaluated[0][1], Closure(node.block, b.place, done))
        if not (chain.source or chain.index or arguments or _literal_range(chain.receiver)):
            blocks.inline_if_own(b, calls.Call(node, node.name, source.evaluated[0][1], []), node.block, done)
        with b.weighted(doubt):
            b.jump(done, fragments.around(b, node, [*source.evaluated, *arguments], [node.block]))
    index = b.temporary("long", f"untag({values[0].tag})" if chain.offset else "0")
    place, block = b.place, node.block
    if source.is_lent and isinstance(block, nodes.BlockNode) and consumer.passes_item_first:
        b.tables.note(blocks.first_variable_key(block), Hint.AS_CHARACTER)

    def call_block(given: list[Value], use: Use) -> Value:
        if isinstance(block, nodes.BlockNode):
            if chain.source == "each_cons":
                given = [b.compute(f"{cursor}.previous"), *given]
            indexes = [b.compute(f"tag({index}++)", Hint.INTEGER)] if chain.index else []
            return blocks.call_block(b, Closure(block, place, done), [*given, *indexes], use)
        return calls.send(
            b, calls.Call(block, _symbol_block(block) or b"", given[0], given[1:], kind=calls.BY_SYMBOL), Use.KEEP
        )

    consumer.start()
    _repeat(b, source, cursor, lambda item: consumer.step(b.owned(item) if consumer.keeps_item else item, call_block))
    b.jump(done, consumer.finish() or (source.origin() if source.origin and done.variable else Value("Qnil")))
    return b.arrive(done)


def _may_be_hash(node: nodes.CallNode, chain: _Chain) -> bool:
    has_pairs = isinstance(node.block, nodes.BlockNode) and blocks.parameter_count(node.block) == 2
    return has_pairs and not (chain.source or chain.index or chain.arguments or _literal_range(chain.receiver))


def _repeat(b: Builder, source: Source, cursor: str, write_body: Callable[[Value], object]) -> None:
    top, ended, item = b.target(), b.target(), b.temporary()
    b.arrive(top)
    b.emit("poll_in_loop();")
    b.emit(f"if (!{source.next}(&{cursor}, &{item})) goto {ended.label};")
    with b.weighted(costs.LOOP):
        b.earn(costs.SPARED_OBJECT if source.is_lent else costs.ITERATION)
        write_body(Value(item, source.hint, Form.VALUE, may_be_lent=source.is_lent))
    b.go(top)
    b.arrive(ended)


def for_loop(b: Builder, node: nodes.ForNode, use: Use) -> Value:
    chain = _Chain(node.collection, "", [], "each", [])
    cursor, done = b.temporary("Cursor"), b.target_for(node, use)
    source = _source(b, chain, cursor)
    with b.guarded(f"if (UNLIKELY(!({_can_start(b, chain, source)})))"), b.weighted(costs.NEVER):
        b.jump(done, fragments.around(b, node, source.evaluated, [_without_collection(node)]))

    def write_body(item: Value) -> None:
        following = b.target()
        assignments.location_of(b, node.index).write(item)
        with b.at(replace(b.place, on_break=done, on_next=following)):
            b.finish(following, node.statements)
        b.arrive(following)

    _repeat(b, source, cursor, write_body)
    b.jump(done, source.origin() if source.origin and done.variable else Value("Qnil"))
    return b.arrive(done)


def _without_collection(node: nodes.ForNode) -> nodes.ForNode:
    copied = copy(node)
    copied.collection = node.index
    return copied
