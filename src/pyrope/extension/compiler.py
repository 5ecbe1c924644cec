"""The stages of `pyrope ext` in order: model the file, predict, build SSA, choose the entries, and write C and Ruby."""

import os
from dataclasses import dataclass

from pyrope.abi import image_format
from pyrope.analysis.predict.context import Context
from pyrope.analysis.predict.predictor import Predictor
from pyrope.analysis.profile.guidance import Pairing
from pyrope.analysis.program.model import enclosing
from pyrope.extension import builder, costs, guesses, loader, model, passes, recording, ruby_code
from pyrope.extension.builder import HostBuilder, HostPolicy, UnsupportedError
from pyrope.extension.c_code import CFileWriter
from pyrope.extension.definitions import Definition, Definitions, find_definitions
from pyrope.extension.edits import Edit
from pyrope.extension.parameters import MOST_PARAMETERS
from pyrope.extension.ruby_text import resource
from pyrope.extension.tables import Tables
from pyrope.extension.target import Target
from pyrope.frontend import units
from pyrope.frontend.bytecode.unit import Options
from pyrope.frontend.syntax.parser import ParseResult
from pyrope.optimizer import eligibility, stages
from pyrope.optimizer.specialize.function import build
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.graph import Function
from pyrope.optimizer.ssa.measures import direct_callees
from pyrope.vm.instructions.reader import Code


@dataclass(frozen=True)
class Job:
    original: bytes
    parsed: ParseResult  # of what CRuby is to run
    edits: list[Edit]  # for its inline C
    target: Target
    bridge: bytes
    pairings: list[Pairing]
    profile_path: str | None  # to record at
    is_forced: bool


@dataclass(frozen=True)
class Compiled:
    c: str
    ruby: bytes
    verdicts: list[str]  # each starts with its method's line


def compile_file(job: Job) -> Compiled:
    stages.allow_deep_recursion()
    source = job.parsed.source
    program = model.load(units.lower(source.text, os.fsdecode(source.path), Options()))
    for pairing in job.pairings:
        recording.apply_profile(program, pairing)
    found = find_definitions(job.parsed, job.target)
    tables = Tables(program, _by_code(job, program, found), job.bridge.decode())
    plan = _Plan(job, program, tables.definitions)
    recorder: dict[str, object] = {}
    if job.profile_path:
        entered = [code for code, each in tables.definitions.items() if not each.obstacle and not each.has_super]
        recorder = recording.recorder_tables(tables, entered, job.profile_path, job.original)
    else:
        entered = plan.choose()

    entries = [(plan.functions[code], plan.charge(code)) for code in entered if code in plan.functions]
    functions = [function for listed, _ in entries for function in listed]
    blocks = plan.blocks_of(functions)
    tables.block_entries = {each.code: index for index, each in enumerate(blocks, len(entered))}
    c_file = CFileWriter(tables, entries + [([each], 0) for each in blocks])

    methods = [tables.definitions[code] for code in entered]
    rows = {
        "FILE_NAME": os.fsdecode(os.path.basename(source.path)),
        "SOURCE": job.original,
        "GUARDED_SOURCE": loader.guarded_source(source.text, found, methods, job.bridge, job.edits),
        "HEADER": _magic_comments(job.parsed),
        "FOUNDATIONS": loader.foundations(job.target),
        "IS_FORCED": job.is_forced,
        "ENTRIES": [_entry_row(tables, code, plan.functions.get(code, [])) for code in entered],
        "CODES": tables.code_rows(),
    }
    names = ["bridge", "hooks", "linking", "overrides", "resuming", *["recorder"] * bool(recorder)]
    ruby = tables.ruby(rows | recorder) + b"".join(resource(f"ruby/{name}.rb") for name in names)

    used = {context.code for each in passes.reachable(functions + blocks) for context in (each.context, *each.inlined)}
    codes = {each: code for code, each in tables.definitions.items()}
    verdicts = []
    for each in sorted(found.methods, key=lambda each: each.node.start):
        verdict = _verdict(each, codes.get(each) in entered, codes.get(each) in used, plan)
        verdicts.append(f"{source.line_at(each.node.start)}: {each.title} {verdict}")
    return Compiled(c_file.text(len(entered)), ruby, verdicts)


def _magic_comments(parsed: ParseResult) -> str:
    """Always two lines, so that what follows them knows its line."""
    frozen = parsed.magic_comment(b"frozen_string_literal")
    second = f"frozen_string_literal: {frozen.decode()}" if frozen else ""
    return f"# encoding: {parsed.encoding.decode()}\n# {second}\n"


def _entry_row(tables: Tables, code: Code, functions: list[Function]) -> tuple[int, list[int]]:
    receivers = (each.context.method.receiver for each in functions if each.context.method)
    return tables.definitions[code].index, list(map(tables.class_id, receivers))


def _by_code(job: Job, program: model.HostProgram, found: Definitions) -> dict[Code, Definition]:
    codes = {(code.name, code.line): code for code in program.units[0].codes() if code.kind == image_format.KIND_METHOD}
    definitions = {}
    for each in found.methods:
        code = codes.get((each.node.name.decode(errors="surrogateescape"), job.parsed.source.line_at(each.node.start)))
        if code is None or not eligibility.can_be_native(program, code):
            each.obstacle = each.obstacle or "the optimizer does not take it"
        if code:
            each.obstacle = each.obstacle or ruby_code.obstacle(code)
            definitions[code] = each
    return definitions


def _verdict(method: Definition, is_entered: bool, is_used: bool, plan: "_Plan") -> str:
    if is_entered:
        return "is compiled"
    reason = method.obstacle or plan.reasons.get(method) or "it calls `super`"
    return f"is compiled only for the file's own calls: {reason}" if is_used else f"is left to CRuby: {reason}"


class _Plan:
    """Builds every method that can be compiled, and again without those that turn out not to be worth calling."""

    def __init__(self, job: Job, program: model.HostProgram, definitions: dict[Code, Definition]) -> None:
        self.job, self.program, self.definitions = job, program, definitions
        self.costs = costs.Costs(job.target, program.observations)
        self.functions: dict[Code, list[Function]] = {}  # those that CRuby may enter
        self.blocks: dict[Code, Function] = {}  # those that are not inlined everywhere
        self.reasons: dict[Definition, str] = {}  # for not entering it

    def choose(self) -> list[Code]:
        """The methods to enter."""
        codes = [code for code, each in self.definitions.items() if not each.obstacle]
        predictor, contexts = guesses.predict(self.program, codes)
        wanted = set(codes)
        while True:
            try:
                self._build(
                    predictor, {code: contexts[code] for code in codes if code in wanted and contexts[code]}, wanted
                )
            except UnsupportedError as error:
                method = next(each for each in enclosing(error.code) if each in self.definitions)
                self.definitions[method].obstacle = error.reason
                wanted.remove(method)
                continue
            for code in codes:
                if reason := self._reason(code) if code in wanted else None:
                    self.reasons[self.definitions[code]] = reason
            losing = {code for code in self.functions if self._estimate(code).gain < -costs.THUNK}
            if self.job.is_forced or not losing:
                entered = (each for listed in self.functions.values() for each in listed)
                passes.run_passes(passes.reachable([*self.blocks.values(), *entered]))
                return [code for code in self.functions if not self._reason(code)]
            wanted -= losing

    def _build(self, predictor: Predictor, contexts: dict[Code, list[Context]], wanted: set[Code]) -> None:
        policy = HostPolicy(predictor, wanted, self.job.target.series)
        self.functions = {code: list(map(policy.function_for, listed)) for code, listed in contexts.items()}
        self.blocks = {}
        pending = [each for listed in self.functions.values() for each in listed]
        while pending:
            if not (function := pending.pop()).blocks:
                build(policy, function, HostBuilder)
                escaping = _escaping_blocks(function)
                for context in function.reached:
                    is_new = context.code in escaping and context.code not in self.blocks and not context.is_core
                    if is_new and context.is_called and context.code.parameter_count < MOST_PARAMETERS - 1:
                        pending.append(self.blocks.setdefault(context.code, policy.function_for(context)))
                pending += direct_callees(function)

    def blocks_of(self, functions: list[Function]) -> list[Function]:
        """The functions of the blocks that these make Procs of, and so on."""
        found: list[Function] = []
        while True:
            codes = (code for each in passes.reachable(functions + found) for code in _escaping_blocks(each))
            wider = list(dict.fromkeys(self.blocks[code] for code in codes if code in self.blocks))
            if len(wider) == len(found):
                return found
            found = wider

    def _estimate(self, code: Code) -> costs.Estimate:
        return max(map(self.costs.of, self.functions[code]), key=lambda each: each.gain)

    def charge(self, code: Code) -> int:
        """A method that repeats may yet be given much work, so it is not judged by calls that had little."""
        return 0 if self._estimate(code).repeats else costs.ENTRY

    def _reason(self, code: Code) -> str | None:
        if code not in self.functions:
            return "its class is made at run time, or it is defined again"
        estimate = self._estimate(code)
        if self.definitions[code].has_super:
            return "it calls `super`"
        if self.job.is_forced or estimate.gain > costs.ENTRY * (1 if estimate.repeats else costs.MARGIN):
            return None
        cost, name = estimate.worst
        return (
            f"its time would go to calling CRuby, for `{name}`"
            if cost > costs.THUNK
            else "it has too little to speed up"
        )


def _escaping_blocks(function: Function) -> list[Code]:
    made = (op.operands[0] for op in function.ops() if op.operation is builder.NEW_PROC)
    return [each.value for each in made if isinstance(each, Constant) and isinstance(each.value, Code)]
