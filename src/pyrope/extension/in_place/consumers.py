"""The bodies of inlined Enumerable methods, such as `map`, `sum` and `any?`.

iterators.py writes the loop that produces the items. A Consumer writes the rest: what comes before the loop (`start`),
what is done with each item (`step`), and the result (`finish`).
"""

from collections.abc import Callable
from typing import ClassVar

from pyrope.extension.in_place.builder import Builder, Target, Use
from pyrope.extension.in_place.values import FALSE, NIL, TRUE, Form, Hint, Value
from pyrope.frontend.syntax import nodes

CallBlock = Callable[[list[Value], Use], Value]


class Consumer:
    """As it stands it is `each`."""

    counts: ClassVar[tuple[int, ...]] = (0,)  # of arguments
    keeps_item = False
    passes_item_first = True
    takes_symbol = True  # as its block
    is_on_receiver = False  # and not on an Enumerator

    def __init__(self, b: Builder, node: nodes.CallNode, cursor: str, done: Target, arguments: list[Value]) -> None:
        self.b = b
        self.node = node
        self.name = node.name
        self.cursor = cursor
        self.done = done
        self.arguments = arguments

    def can_start(self) -> str:
        return "true"

    def start(self) -> None:
        pass

    def step(self, item: Value, call_block: CallBlock) -> None:
        call_block([item], Use.NONE)

    def finish(self) -> Value | None:
        """None for the receiver."""
        return None


class _Map(Consumer):
    def start(self) -> None:
        self.b.allocate()
        self.result = self.b.compute(f"rb_ary_new_capa(expected_count(&{self.cursor}))", Hint.OBJECT)

    def push(self, value: Value) -> None:
        self.b.emit(f"rb_ary_push({self.result.c}, {self.b.box(value)});")

    def step(self, item: Value, call_block: CallBlock) -> None:
        self.push(call_block([item], Use.KEEP))

    def finish(self) -> Value:
        return self.result


class _Select(_Map):
    keeps_item = True

    def start(self) -> None:
        self.b.allocate()
        self.result = self.b.compute("rb_ary_new()", Hint.OBJECT)

    def step(self, item: Value, call_block: CallBlock) -> None:
        """An Array's `select` reads the item again after the block has run."""
        value = call_block([item], Use.KEEP)
        with self.b.guarded(f"if ({'!' * (self.name == b'reject')}{value.truth})"):
            is_read_again = self.name in (b"select", b"filter") and self.is_on_receiver
            self.push(Value(f"current_item(&{self.cursor}, {item.c})") if is_read_again else item)


class _FilterMap(_Select):
    keeps_item = False

    def step(self, item: Value, call_block: CallBlock) -> None:
        value = call_block([item], Use.KEEP)
        with self.b.guarded(f"if ({value.truth})"):
            self.push(value)


class _FlatMap(_FilterMap):
    def step(self, item: Value, call_block: CallBlock) -> None:
        self.b.emit(f"rb_ary_concat({self.result.c}, as_list({self.b.box(call_block([item], Use.KEEP))}));")


class _MapInPlace(Consumer):
    def can_start(self) -> str:
        return f"is_thawed({self.cursor}.collection)"

    def step(self, item: Value, call_block: CallBlock) -> None:
        value = self.b.box(call_block([item], Use.KEEP))
        place = f"{self.cursor}.collection, {self.cursor}.index - 1, {value}"
        self.b.emit(f"if (!array_store({place})) rb_ary_store({place});")


class _Count(Consumer):
    def start(self) -> None:
        self.count = self.b.temporary("long", "0")

    def step(self, item: Value, call_block: CallBlock) -> None:
        self.b.emit(f"{self.count} += {call_block([item], Use.KEEP).truth};")

    def finish(self) -> Value:
        return self.b.compute(f"tag({self.count})", Hint.INTEGER)


class _Quantifier(Consumer):
    def step(self, item: Value, call_block: CallBlock) -> None:
        with self.b.guarded(f"if ({'!' * (self.name == b'all?')}{call_block([item], Use.KEEP).truth})"):
            self.b.jump(self.done, TRUE if self.name == b"any?" else FALSE)

    def finish(self) -> Value:
        return FALSE if self.name == b"any?" else TRUE


class _Find(Consumer):
    keeps_item = True

    def step(self, item: Value, call_block: CallBlock) -> None:
        with self.b.guarded(f"if ({call_block([item], Use.KEEP).truth})"):
            self.b.jump(self.done, item)

    def finish(self) -> Value:
        return NIL


class _FindIndex(_Count):
    def step(self, item: Value, call_block: CallBlock) -> None:
        with self.b.guarded(f"if ({call_block([item], Use.KEEP).truth})"):
            self.b.jump(self.done, super().finish())
        self.b.emit(f"{self.count}++;")

    def finish(self) -> Value:
        return NIL


class _Sum(Consumer):
    counts = (0, 1)

    def can_start(self) -> str:
        self.b.tables.operators.add("+")
        return f"FIXNUM_P({self.arguments[0].tag})" if self.arguments else "true"

    def start(self) -> None:
        self.sum = self.b.temporary("Sum", f"(Sum){{{self.arguments[0].tag if self.arguments else 'tag(0)'}}}")

    def step(self, item: Value, call_block: CallBlock) -> None:
        term = self.b.owned(call_block([item], Use.KEEP))
        self.hint = term.hint
        self.b.emit(f"sum_add(&{self.sum}, {term.as_form(Form.NUMBER)});")

    def finish(self) -> Value:
        return self.b.compute(f"sum_result(&{self.sum})", self.hint, Form.NUMBER)


class _Inject(Consumer):
    counts = (0, 1)
    keeps_item = True
    passes_item_first = False

    def start(self) -> None:
        self.total = self.b.variable("total", self.node.start, self.node.length)
        self.has_total = self.b.temporary("bool", "true" if self.arguments else "false")
        self.b.assign(self.total, self.arguments[0] if self.arguments else NIL)

    def step(self, item: Value, call_block: CallBlock) -> None:
        following = self.b.target()
        if not self.arguments:
            with self.b.guarded(f"if (!{self.has_total})"):
                self.b.emit(f"{self.has_total} = true;")
                self.b.assign(self.total, item)
                self.b.go(following)
        self.b.assign(self.total, call_block([self.b.read(self.total), item], Use.KEEP))
        self.b.arrive(following)

    def finish(self) -> Value:
        return self.b.read(self.total)


class _WithObject(Consumer):
    counts = (1,)
    takes_symbol = False

    def step(self, item: Value, call_block: CallBlock) -> None:
        call_block([item, self.arguments[0]], Use.NONE)

    def finish(self) -> Value:
        return self.arguments[0]


class _Extreme(Consumer):
    keeps_item = True

    def start(self) -> None:
        self.b.tables.operators.add("<=>")
        self.best, self.rank = self.b.temporary("VALUE", "Qnil"), self.b.temporary("VALUE", "Qundef")

    def step(self, item: Value, call_block: CallBlock) -> None:
        rank = self.b.box(call_block([item], Use.KEEP))
        is_better = f"order_of({rank}, {self.rank}) {'<' if self.name == b'min_by' else '>'} 0"
        self.b.emit(f"if ({self.rank} == Qundef || {is_better}) {self.best} = {item.c}, {self.rank} = {rank};")

    def finish(self) -> Value:
        return Value(self.best)


CONSUMERS: dict[str, type[Consumer]] = {
    name: consumer
    for names, consumer in {
        "each": Consumer,
        "map collect": _Map,
        "map!": _MapInPlace,
        "select filter reject find_all": _Select,
        "filter_map": _FilterMap,
        "flat_map": _FlatMap,
        "count": _Count,
        "any? all? none?": _Quantifier,
        "find detect": _Find,
        "find_index index": _FindIndex,
        "sum": _Sum,
        "inject reduce": _Inject,
        "each_with_object": _WithObject,
        "min_by max_by": _Extreme,
    }.items()
    for name in names.split()
}
