"""The state of code generation for one method: its lines of C, variables, labels, and running cost estimate.

Control flow is emitted as labels and `goto`. Each Ruby local is a C variable, and each expression is evaluated into a
fresh temporary. Inlining a method or a block only changes the current Place: the scope that names are looked up in, and
the labels to which `return`, `break` and `next` jump.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from pyrope.extension.in_place import costs
from pyrope.extension.in_place.definitions import Definition
from pyrope.extension.in_place.listing import EndOfHope, Hope, Keep, Line
from pyrope.extension.in_place.tables import Tables
from pyrope.extension.in_place.values import NIL, Form, Hint, Key, Value, Variable, form_for
from pyrope.frontend.syntax import nodes

IT = b"pyrope_it"  # the variable that `it` reads


class Use(Enum):
    NONE = auto()
    LOOK = auto()  # it may be borrowed
    KEEP = auto()


@dataclass(eq=False)
class Function:
    """A method's, or that of a part of one that parts.py splits off."""

    name: str
    declarations: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    own: set[Variable] = field(default_factory=set)
    # Of the function around it: the variables that it uses, with whether it assigns them, and where it jumps to.
    shared: dict[Variable, bool] = field(default_factory=dict)
    exits: list["Target"] = field(default_factory=list)


@dataclass(eq=False)
class Target:
    """Where a jump goes, and what takes its value."""

    label: str
    variable: Variable | None
    function: Function


@dataclass(eq=False)
class Scope:
    node: nodes.DefNode | nodes.BlockNode
    variables: dict[bytes, Variable]
    outer: "Scope | None"

    def at(self, depth: int) -> "Scope":
        scope = self
        for _ in range(depth):
            assert scope.outer is not None
            scope = scope.outer
        return scope


@dataclass(eq=False)
class Frame:
    method: Definition
    receiver: Variable
    on_return: Target
    # A literal block of compiled code, or the variable that tells whether CRuby passed one.
    block: "Closure | Variable | None"
    depth: int = 0


@dataclass(frozen=True)
class Place:
    frame: Frame
    scope: Scope
    on_break: Target | None = None
    on_next: Target | None = None


@dataclass(frozen=True)
class Closure:
    node: nodes.BlockNode
    place: Place
    on_break: Target


Handler = Callable[["Builder", Any, Use], Value]


class Builder:
    place: Place

    def __init__(self, tables: Tables, method: Definition, translate: Handler) -> None:
        self.tables = tables
        self.method = method
        self.translate = translate
        self.function = Function(method.c_name)
        self.parts: list[str] = []  # the finished C of the functions that it has split off
        self.inlined_size = 0
        self.weight = 1.0  # how often the code being written is thought to run
        self.gain = 0.0
        self.burden = 0.0  # the time that CRuby's allocator and core take, which compiling in place cannot save
        self.time = 0.0  # that the rest takes
        self._count = 0

    def expression(self, node: nodes.Node | None, use: Use = Use.KEEP) -> Value:
        value = NIL if node is None else self.translate(self, node, use)
        return self.owned(value) if use is Use.KEEP else value

    def emit(self, line: Line) -> None:
        self.function.lines.append(line)

    def fresh(self, stem: str) -> str:
        self._count += 1
        return f"{stem}{self._count}"

    def temporary(self, c_type: str = "VALUE", initial: str | None = None) -> str:
        name = self.fresh("t")
        self.function.declarations.append(f"{c_type} {name};")
        if initial is not None:
            self.emit(f"{name} = {initial};")
        return name

    def compute(self, c: str, hint: Hint = Hint.UNKNOWN, form: Form = Form.VALUE) -> Value:
        return Value(self.temporary(form.value, c), hint, form)

    def line_of(self, node: nodes.Node) -> int:
        return self.tables.source.line_at(node.start)

    # Variables

    def variable(self, *key: object) -> Variable:
        hint = self.tables.known.hints[key]
        form = form_for(hint)
        variable = Variable(self.fresh("v"), form, key, form is Form.VALUE and bool(hint & Hint.AS_CHARACTER))
        self.function.declarations.append(f"{form.value} {variable.name} = {NIL.as_form(form)};")
        self.function.own.add(variable)
        return variable

    def scope(self, node: nodes.DefNode | nodes.BlockNode, outer: Scope | None) -> Scope:
        has_it = isinstance(node.parameters, nodes.ItParametersNode)
        names = [*node.locals, *[IT] * has_it]
        scope = Scope(node, {name: self.variable("local", node.start, name) for name in names}, outer)
        for variable in scope.variables.values():
            self.store(variable, NIL.as_form(variable.form))
            variable.keeper = self.temporary("volatile VALUE")
        return scope

    def name_of(self, variable: Variable) -> str:
        if variable not in self.function.own:
            self.function.shared.setdefault(variable, False)
        return variable.name

    def store(self, variable: Variable, c: str) -> None:
        if variable in self.function.own:
            self.emit(f"{variable.name} = {c};")
        else:  # an exception may leave this function at any point
            self.function.shared[variable] = True
            self.emit(f"shared->{variable.name} = {variable.name} = {c};")

    def assign(self, variable: Variable, value: Value, is_kept: bool = False) -> None:
        """With `is_kept`, something else holds the object for as long as the variable exists."""
        self.tables.note(variable.key, value.hint)
        if value.is_template or not variable.may_be_lent or value.variable:
            value = self.owned(value)
        self.store(variable, self.copied(value).as_form(variable.form))
        if not is_kept:
            self.keep_local(variable, value.c)

    # Keeping objects alive, which c/support.h explains

    def keep_local(self, variable: Variable, *copies: str) -> None:
        """A part's assignments to the variables of the function around it are in that function's frame already."""
        if variable.keeper and variable in self.function.own:
            self._keep(variable.keeper, Value(variable.name, self.tables.hint(variable.key), variable.form), *copies)

    def keep_receiver(self, value: Value) -> None:
        """For a receiver, which CRuby's stack holds for the whole of the call."""
        if not (value.is_self):
            self._keep(self.temporary("volatile VALUE"), value)

    def _keep(self, slot: str, value: Value, *copies: str) -> None:
        if value.form is Form.NUMBER:
            statement = f"KEEP_UNLESS_NUMBER({slot}, {value.tag});"
        else:
            statement = (
                f"KEEP_UNLESS_FIXNUM({slot}, {value.c});" if value.hint == Hint.INTEGER else f"{slot} = {value.c};"
            )
        self.emit(Keep(statement, frozenset([value.c, *copies])))

    def copied(self, value: Value) -> Value:
        """A variable's value, for a second place to hold."""
        return self._share(value, f"settled({value.c})") if value.form is Form.NUMBER and value.variable else value

    def read(self, variable: Variable) -> Value:
        c = self.temporary(variable.form.value, self.name_of(variable))
        return Value(c, self.tables.hint(variable.key), variable.form, variable, variable.may_be_lent)

    def receiver(self) -> Value:
        frame = self.place.frame
        return Value(self.name_of(frame.receiver), Hint.OBJECT, is_self=True, is_heap=frame.method.has_heap_self)

    def note_use(self, value: Value, hint: Hint) -> None:
        if value.variable:
            self.tables.note(value.variable.key, hint)

    def owned(self, value: Value) -> Value:
        if value.is_template:
            return self.compute(f"string_from_literal({value.c})", Hint.OBJECT)
        return replace(self._share(value, f"owned({value.c})"), may_be_lent=False) if value.may_be_lent else value

    def box(self, value: Value) -> str:
        """A VALUE that anything may keep."""
        value = self.copied(self.owned(value))
        return value.c if value.form is Form.VALUE else self.temporary("VALUE", f"boxed({value.c})")

    def _share(self, value: Value, c: str) -> Value:
        """Gives a value its own object, and the variable that it came from the same one."""
        made = replace(value, c=self.temporary(value.form.value, c))
        if value.variable:
            current = replace(value, c=self.name_of(value.variable))
            is_same = f"{current.tag} == {value.tag}"
            if value.form is Form.NUMBER:
                is_same += f" && (Bits){{{current.c}.real}}.word == (Bits){{{value.c}.real}}.word"
            self.emit(f"if (UNLIKELY({made.tag} != {value.tag}) && {is_same})")
            self.store(value.variable, made.c)
        self.emit(f"{value.c} = {made.c};")
        return made

    # Control

    def target(self, key: Key | None = None) -> Target:
        return Target(self.fresh("label"), self.variable(*key) if key else None, self.function)

    def target_for(self, node: nodes.Node, use: Use, role: str = "result") -> Target:
        return self.target(None if use is Use.NONE else (role, node.start, node.length))

    def jump(self, target: Target, value: Value = NIL) -> None:
        if target.variable:
            self.assign(target.variable, value)
        self.go(target)

    def go(self, target: Target) -> None:
        if target.function is self.function:
            self.emit(f"goto {target.label};")
            return
        if target not in self.function.exits:
            self.function.exits.append(target)
        self.emit(f"return {self.function.exits.index(target) + 1};")

    def finish(self, target: Target, node: nodes.Node | None) -> None:
        self.jump(target, self.expression(node, Use.KEEP if target.variable else Use.NONE))

    def arrive(self, target: Target) -> Value:
        self.emit(f"{target.label}:;")
        return replace(self.read(target.variable), variable=None) if target.variable else NIL

    @contextmanager
    def guarded(self, opening: str) -> Iterator[None]:
        self.emit(f"{opening} {{")
        yield
        self.emit("}")

    def hope(self, test: str, numbers: Iterable[str] = ()) -> None:
        self.emit(Hope(test, frozenset(numbers)))
        self.emit(EndOfHope())

    @contextmanager
    def unless(self, test: str, hope: Hope | None = None) -> Iterator[None]:
        """For the slow path behind a fast one. See listing.py for `hope`."""
        if hope:
            self.emit(hope)
        with self.guarded(f"if (UNLIKELY(!({test})))" if test else ""):
            yield
        if hope:
            self.emit(EndOfHope())

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        before, self.place = self.place, place
        try:
            yield
        finally:
            self.place = before

    # Estimates

    @contextmanager
    def weighted(self, factor: float) -> Iterator[None]:
        before = self.weight
        self.weight = min(before * factor, costs.MOST_WEIGHT)
        try:
            yield
        finally:
            self.weight = before

    def earn(self, nanoseconds: float) -> None:
        self.gain += self.weight * nanoseconds

    def allocate(self, count: int = 1) -> None:
        self.burden += self.weight * count * costs.ALLOCATION

    def spend(self, nanoseconds: float) -> None:
        self.time += self.weight * nanoseconds

    def pay(self, nanoseconds: float, what: str) -> None:
        self.earn(-nanoseconds)
        self.burden += self.weight * nanoseconds
        worst = self.tables.learned.worst_costs
        worst[self.method] = max(worst.get(self.method, (0.0, "")), (self.weight * nanoseconds, what))
