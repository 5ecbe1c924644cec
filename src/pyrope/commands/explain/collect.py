"""Reads the predictions and the finished SSA, and attributes what it finds to the user's lines."""

from collections.abc import Iterator

from pyrope.abi import exit_format, image_format
from pyrope.analysis.predict.context import Context
from pyrope.analysis.predict.heat import HOTTEST
from pyrope.analysis.predict.predictor import Predictor
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.model import enclosing
from pyrope.commands.explain import measured, predictions, reasons
from pyrope.commands.explain.report import Entry, Report, Source, Topic
from pyrope.optimizer.ssa import operations
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.graph import Function, Op, Role, Site
from pyrope.optimizer.ssa.operations import Failure
from pyrope.optimizer.ssa.types import Representation
from pyrope.vm.instructions.reader import Code, Unit

_CACHED_CALLS = (operations.SEND.name, operations.SUPER.name, operations.YIELD.name)
_UNBOXED = (Representation.WORD, Representation.FLOAT)
# These happen once, or on the way to an error.
_HARMLESS_EXITS = ("raise", "end of region", "first use of a literal")
# With no profile, how many more times a line is taken to run for each loop around it.
_LOOP_WEIGHT = 8
_ALLOCATED = {"Proc": "a Proc for a block", "Environment": "captured variables", "Jump": "a jump out of a block"}


def collect(predictor: Predictor, functions: list[Function], sources: dict[Unit, Source]) -> Report:
    collector = _Collector(predictor, sources)
    for function in functions:
        collector.read_function(function)
    for unit in sources:
        for code in unit.codes():
            collector.read_code(code)
    entries = [entry for entry in collector.entries.values() if entry.status]
    return Report(list(sources.values()), sorted(entries, key=lambda each: (-each.cost, each.source.name, each.line)))


def _chain(site: Site | None) -> Iterator[Site]:
    while site:
        yield site
        site = site.outer


class _Collector:
    def __init__(self, predictor: Predictor, sources: dict[Unit, Source]) -> None:
        self.predictor = predictor
        self.program = predictor.program
        self.total_runs = measured.total_runs(self.program.observations)
        self.sources = sources
        self.contexts = {
            code: [each for each in contexts if each.is_called] for code, contexts in predictor.contexts_of.items()
        }
        self.entries: dict[Code, Entry] = {}
        self.native_positions: dict[Code, set[int]] = {}

    def entry(self, code: Code) -> Entry:
        home = next(each for each in enclosing(code) if each.kind != image_format.KIND_BLOCK)
        if home not in self.entries:
            methods = [context.method for context in self.contexts.get(home, []) if context.method]
            is_method = home.kind == image_format.KIND_METHOD and methods
            self.entries[home] = Entry(methods[0].label if is_method else home.name, self.sources[home.unit], home.line)
        return self.entries[home]

    def heat(self, code: Code, position: int) -> int:
        hottest = max((context.heat for context in self.contexts.get(code, [])), default=0)
        return min(max(hottest, 0) + facts_of(code).loop_depths[position], HOTTEST)

    def note(self, code: Code, position: int, topic: Topic, text: str) -> None:
        runs = self.program.observations.of(code).runs(position)
        weight = runs if self.total_runs else _LOOP_WEIGHT ** self.heat(code, position)
        self.entry(code).add(code.instructions[position].line, topic, text, weight)

    def read_function(self, function: Function) -> None:
        called_at: set[tuple[Code, int]] = set()
        for op in [*function.parameters, *function.ops()]:
            site = next((each for each in _chain(op.site) if each.code.unit in self.sources), None)
            code = site.code if site else function.code
            if code.unit in self.sources and op.type.representation in _UNBOXED and op.name and op.name in code.locals:
                self.entry(code).unboxed.add(op.name)
            if site and self._read_op(op, site) and site is op.site:
                called_at.add((site.code, site.position))
        for context in [function.context, *function.inlined]:
            if context.code.unit in self.sources:
                self._read_coverage(function, context, called_at)

    def _read_op(self, op: Op, site: Site) -> bool:
        """`site` is the nearest that is the user's. True for a call."""
        assert op.site
        code, position = site.code, site.position
        if op.operation.name in _CACHED_CALLS:
            self._read_cached_call(op.site, site)
            return True
        if op.operation.failure is Failure.DIRECT:
            callee = op.operands[0]
            assert isinstance(callee, Constant)
            assert isinstance(callee.value, Function)
            self.note(code, position, Topic.DIRECT, callee.value.label)
            return True
        if op.operation.allocates and op.type.is_heap and self.heat(code, position) > 0:
            self.note(code, position, Topic.ALLOCATION, _ALLOCATED.get(op.type.kind, str(op.type)))
        if op.exit and op.exit.resumption == exit_format.RESUME_PLANNED and op.exit.reason not in _HARMLESS_EXITS:
            self.note(code, position, Topic.EXIT, op.exit.reason)
        return False

    def _read_cached_call(self, inner: Site, site: Site) -> None:
        call = inner.code.instructions[inner.position]
        if call.op == "runtime_call":
            self.note(site.code, site.position, Topic.CORE, f"the helper {call.name}")
        elif inner is not site:
            name = call.name.removeprefix("%") if call.op == "send" else call.op
            outermost = next(each for each in _chain(inner) if each.outer is site)
            self.note(site.code, site.position, Topic.CORE, f"{name} inside {outermost.code.name or 'a block'}")
        else:
            note = reasons.dynamic_call(self.program, call, self.contexts.get(site.code, []))
            self.note(site.code, site.position, note.topic, note.text)

    def _read_coverage(self, function: Function, context: Context, called_at: set[tuple[Code, int]]) -> None:
        code = context.code
        is_part = context is function.context and function.role is Role.REGION
        positions = [each for each in context.operands if not is_part or function.start <= each <= function.end]
        self.native_positions.setdefault(code, set()).update(positions)
        for position in positions:
            for callee in context.callees.get(position, {}).values():
                is_inlined = callee in function.inlined and (code, position) not in called_at
                if is_inlined and code.instructions[position].op != "runtime_call":
                    label = callee.method.label if callee.method and not callee.outer else "the block"
                    self.note(code, position, Topic.INLINED, label)

    def read_code(self, code: Code) -> None:
        contexts = self.contexts.get(code, [])
        if not contexts and code.kind != image_format.KIND_METHOD and code not in self.program.observations.codes:
            return
        entry = self.entry(code)
        for line, note, weight in measured.notes(self.predictor, code, self.total_runs):
            entry.add(line, note.topic, note.text, weight)
        native = self.native_positions.get(code, set())
        obstacle = reasons.stays_on_vm(self.program, code)
        reached = sorted({position for context in contexts for position in context.operands})
        interpreted = [position for position in reached if position not in native and self.heat(code, position) > 0]
        if interpreted:
            position = max(interpreted, key=lambda each: self.heat(code, each))
            self.note(
                code, position, Topic.INTERPRETED, obstacle or "it is outside what the optimizer chose to compile"
            )
        for line, text in predictions.assignments(code, contexts):
            entry.add(line, Topic.CLASSES, text, 0)
        if code.kind == image_format.KIND_METHOD and contexts:
            entry.signature = predictions.signature(code, contexts)
        if native and not entry.is_native:
            is_whole = code.kind == image_format.KIND_METHOD and native.issuperset(reached)
            entry.status, entry.is_native = "native" if is_whole else "native in its loops and blocks", True
        elif code.kind == image_format.KIND_METHOD and not native:
            expectation = "not expected to be hot" if contexts else "no call of it is seen"
            entry.status = "on the VM" if interpreted else f"on the VM: {obstacle or expectation}"
        elif (interpreted or entry.cost) and not entry.status:
            entry.status = "on the VM"
