"""Writes bytecode back as Ruby: one instruction for a call back, or a whole code for CRuby to go on with after an exit.

A whole code is a loop around a `case` on its position. Each branch keeps its source line, for backtraces:

    def twice(__e, __at) _, __r1, __r2 = __e; while true do case __at
      when 0 then __r3 = 2; __r4 = __r2.*(__r3); return __r4
      when 1 then __r4 = __r2.*(__r3); return __r4
      when -2 then __r4 = yield; return __r4; end end end

`__e` is the frame's Environment: an Array of its registers, and then of its position, its block's Proc and the
Environment around it. A negative position is for a frame that is in the middle of a call, and yields for the result.
"""

import math
import re
import struct
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from pyrope.abi import image_format
from pyrope.analysis.program.classes import Symbol
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.model import RANGE_SLOTS
from pyrope.extension.model import DEMANDS, is_available
from pyrope.extension.ruby_text import ruby_string
from pyrope.optimizer.ssa.assumptions import Assumption
from pyrope.optimizer.ssa.constants import CallSite, Special
from pyrope.vm.instructions.reader import Code, Instruction, Text
from pyrope.vm.primitives import table

if TYPE_CHECKING:
    from pyrope.extension.tables import Tables

# What the front end's helpers do. `{name}` is the last Symbol that was loaded, and `{bridge}` the extension's module.
_HELPERS = {
    "splat": "[*{0}]",
    "append_splat": "{0}.concat([*{1}])",
    "append_keywords": "({0} << {1} unless {1}.empty?)",
    "double_splat": "{{**{0}}}",
    "merge_splat": "{0}.update({{**{1}}})",
    "destructure": "(*__all = {0}; __all)",
    "middle_elements": "{0}[{1}...(-{2} unless {2}.zero?)] || []",
    "trailing_element": "{0}[[{0}.size - {2}, {1}].max + {3}]",
    "any_case_equal?": "(case {1} when *{0} then true end)",
    "standard_error?": "::StandardError === {0}",
    "rescues?": "{bridge}.rescues?({0}, {1})",
    "symbol": ':"#{{{0}}}"',
    "rational": "::Kernel.Rational({0}, {1})",
    "imaginary": "::Kernel.Complex(0, {0})",
    "regexp": "::Regexp.new({0}, {1} & 0x27).freeze",
    "read_class_variable": "{name}",
    "write_class_variable": "({name} = {2})",
    "class_variable_in_scope?": "defined?({name})",
    "constant_in_scope?": "defined?({name})",
    "strict_block?": "false",
    "enter_ensure": "nil",
    "error_info": "nil",
    "set_error_info": "nil",
}
# The core's code counts with these, whatever the application has made of the operators meanwhile.
_CORE_OPERATORS = {
    "+": "number_add",
    "-": "number_subtract",
    "<": "number_less",
    "<=": "number_less_or_equal",
    ">": "number_greater",
    ">=": "number_greater_or_equal",
    "==": "number_equal",
    "<<": "array_try_push",
    "size": "array_length",
}
# For the parts of a borrowed method that serve calls of other forms than are inlined.
_UNUSED = "::Kernel.raise(::NotImplementedError)"
_NEED_FRAME = ("get_frame_local", "set_frame_local", "set_constant", "define_method", "open_module", "run_body")
_SPECIALS = ("nil", "false", "true")


@dataclass(frozen=True)
class Literal:
    """An object that is made once, as the extension loads."""

    text: str


def obstacle(method: Code) -> str | None:
    """Why it cannot be written as Ruby."""
    for code, each in facts_of(method).placed_family():
        is_helper = each.op == "runtime_call" or (
            each.op == "primitive" and not is_available(table.load().get(each.name))
        )
        if (
            each.op in _NEED_FRAME
            or (is_helper and each.name not in _HELPERS)
            or (code is not method and code.keywords)
        ):
            return f"line {each.line} has syntax that is not compiled"
    return None


def _string(text: str) -> str:
    return ruby_string(text.encode(errors="surrogateescape")).decode()


def _frozen_string(text: Text, encoding: Text) -> str:
    return f"(-{ruby_string(text.data).decode()}.b.force_encoding({ruby_string(encoding.data).decode()}))"


def constant_text(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case int():
            return f"({value:#x})"
        case float() if math.isfinite(value):
            return f"({value!r})"
        case float():
            return f'{ruby_string(struct.pack("<d", value)).decode()}.unpack1("E")'
        case Symbol():
            return f":{_string(value.name)}"
        case Literal():
            return value.text
        case Assumption(text=(text, encoding)):
            return constant_text(int(text.data, 16)) if text is encoding else _frozen_string(text, encoding)
    assert value in (Special.NIL, Special.MAIN), value
    return "nil" if value is Special.NIL else "self"


def _loaded(instruction: Instruction) -> str | None:
    match instruction.op:
        case "load_special" if instruction.which < len(_SPECIALS):
            return _SPECIALS[instruction.which]
        case "load_integer":
            return constant_text(instruction.value)
        case "load_bignum":
            return constant_text(int(instruction.digits.data, 16))
        case "load_float":
            return constant_text(struct.unpack("<d", instruction.bits.data)[0])
        case "load_symbol":
            return constant_text(Symbol(instruction.name))
        case "load_string" | "load_frozen_string":
            return _frozen_string(instruction.text, instruction.encoding)
    return None


def _range(instruction: Instruction, operands: Sequence[str]) -> str:
    return f"({operands[0]}{'...' if instruction.exclusive else '..'}{operands[1]})"


def cached_literal(code: Code, load: Instruction) -> Literal:
    """What the instructions after a `load_cached` make: a Range, a Regexp, a Rational or a Complex."""
    texts: dict[int, str] = {}
    for each in code.instructions[load.position + 1 : load.done]:
        operands = [texts[register] for register in each.reads]
        if each.op in ("runtime_call", "new_range"):
            texts[each.dst] = (
                _range(each, operands) if each.op == "new_range" else _HELPERS[each.name].format(*operands)
            )
        elif each.op == "move" or _loaded(each):
            texts[each.dst] = _loaded(each) or operands[0]
    return Literal(texts[load.dst])


def literal_extreme_size(code: Code, call: Instruction) -> int:
    """Of the Array in `[a, b].min` or `.max`, which CRuby compares the other way round from other Arrays. Else zero."""
    made = code.instructions[call.position - 1]
    is_extreme = call.op == "send" and call.name in ("min", "max") and len(call.reads) == 1
    return len(made.items) if is_extreme and made.op == "new_array" and made.dst == call.receiver else 0


def _argument_list(flags: int, keywords: Sequence[str], values: Sequence[str], block: str | None) -> list[str]:
    listed, hashes = list(values), []
    if flags & image_format.CALL_KEYWORD_SPLAT:
        hashes = [f"**{listed.pop()}"]
    named = [f"{_string(name)}: {listed.pop(index - len(keywords))}" for index, name in enumerate(keywords)]
    if flags & image_format.CALL_SPLAT:
        listed[0] = f"*{listed[0]}"
    return [*listed, *named, *hashes, *([f"&{block}"] if block else [])]


class RubyWriter:
    def __init__(self, tables: "Tables", code: Code) -> None:
        self.tables, self.code, self.bridge = tables, code, tables.bridge

    def send(self, site: CallSite, values: Sequence[str], block: str | None, is_public: bool = False) -> str:
        """The `values` start with the receiver. That of a functional call is `self`, but for the `===` of a `when`."""
        listed = _argument_list(site.flags, site.keywords, values[1:], block)
        by_name = ", ".join([constant_text(Symbol(site.name)), *listed])
        if self.code.unit.is_core and (helper := self.tables.program.helpers.get(site.name)):
            missing = [self.bridge] * (helper.parameter_count + 1 - len(values))
            given = ", ".join([values[0], block or "nil", *values[1:], *missing])
            return f"{self.bridge}.run_block({self.tables.code(helper)}, nil, nil, {given})"
        if self.code.unit.is_core and site.name.startswith("%"):
            return f"::Kernel.raise({', '.join(listed)})" if site.name == "%raise" else _UNUSED
        if self.code.unit.is_core and (primitive := _CORE_OPERATORS.get(site.name)):
            attempt = f"{self.bridge}.{self.tables.primitive(primitive)}({', '.join(values)})"
            return f"({self.bridge}.equal?(__met = {attempt}) ? {values[0]}.{site.name}({', '.join(listed)}) : __met)"
        if is_public:
            return f"{self.bridge}.send_publicly({values[0]}, {by_name})"
        if site.flags & image_format.CALL_VARIABLE:
            return site.name
        if not site.flags & image_format.CALL_FUNCTIONAL:
            return f"{values[0]}.{site.name}({', '.join(listed)})"
        is_plain = re.fullmatch(r"[^\W\d]\w*[?!]?", site.name, re.ASCII)
        return f"self.{site.name}({', '.join(listed)})" if is_plain else f"{values[0]}.__send__({by_name})"

    def call_super(self, site: CallSite, values: Sequence[str], block: str | None) -> str:
        listed = ", ".join(_argument_list(site.flags, site.keywords, values, block))
        return f"{self.bridge}.super_method(self, {self.tables.definition(self.code).index}).call({listed})"

    def new_proc(self, block: Code, environment: str) -> str:
        marks = [""] * block.required + [f" = {self.bridge}"] * block.optional + ["*"] * block.rest + [""] * block.post
        names = [f"__p{index}" for index in range(block.parameter_count)]
        listed = [
            f"{mark}{name}" if "*" in mark else f"{name}{mark}"
            for name, mark in zip(names, marks + ["**"] * block.keyword_rest, strict=True)
        ]
        listed += [""] * (listed == ["__p0"] and bool(block.flags & image_format.CODE_SPREADS_ARRAY))
        given = "nil" if block.block_register == image_format.NO_REGISTER else "__given"
        listed += ["&__given"] * (given != "nil")
        values, own = ", ".join([environment, "self", given, *names]), f"__own{block.index}"
        run = f"{self.bridge}.run_block({self.tables.code(block)}, {own}, {values})"
        if (entry := self.tables.block_entries.get(block)) is not None:
            run = f"{self.bridge}.equal?(__result = {self.bridge}.run{entry}({values})) ? {run} : __result"
        return f"({own} = ::Kernel.proc {{ |{', '.join(listed)}; __result| {run} }})"

    def expression(self, instruction: Instruction, name: Callable[[int], str]) -> str:
        """Of an instruction that goes straight on. `name` tells where a register is."""
        bridge, operands = self.bridge, [name(each) for each in instruction.reads]
        if loaded := _loaded(instruction):
            kept = f"{bridge}::LITERALS[{self.tables.literal(loaded)}]" if "string" in instruction.op else loaded
            is_copy = instruction.op == "load_string"
            return f"{bridge}.copy_literal({kept}, {_SPECIALS[1 + instruction.is_chilled]})" if is_copy else kept
        match instruction.op:
            case "load_special":
                return bridge
            case "move":
                return operands[0]
            case "new_array":
                return f"[{', '.join(operands)}]"
            case "new_hash":
                return f"{{{', '.join(map('{} => {}'.format, operands[::2], operands[1::2]))}}}"
            case "new_range":
                return _range(instruction, operands)
            case "stringify":
                return f"{bridge}.text_of({operands[0]})"
            case "interpolate":
                return '"{}"'.format("".join(f"#{{{each}}}" for each in operands))
            case "get_ivar" if instruction.name.startswith("@%"):
                return f"{bridge}.part_of(self, {part_key(RANGE_SLOTS, instruction.name)})"
            case "get_constant" if (
                self.code.unit.is_core and instruction.name in self.tables.program.internal.constants
            ):
                return f"{bridge}::Enumeration"  # which will do for a helper's receiver too
            case "get_ivar" | "get_global" | "get_constant":
                return instruction.name
            case "set_ivar" | "set_global":
                return f"{instruction.name} = {operands[0]}"
            case "get_scoped_constant":
                return f"{''.join(operands)}::{instruction.name}"
            case "get_outer" | "set_outer":
                return " = ".join([f"__e{'[-1]' * instruction.depth}[{instruction.index}]", *operands])
            case "make_block":
                return self.new_proc(instruction.code, "__e")
            case "to_block":
                return f"{bridge}.block_of(&{operands[0]})"
            case "send" | "super" | "yield":
                return self._call(instruction, name)
            case "primitive" | "runtime_call" if instruction.name in _HELPERS:
                symbols = [
                    each.name for each in self.code.instructions[: instruction.position] if each.op == "load_symbol"
                ]
                return _HELPERS[instruction.name].format(*operands, bridge=bridge, name="".join(symbols[-1:]))
            case "primitive" | "runtime_call" if not is_available(table.load().get(instruction.name)):
                return _UNUSED
            case "primitive":
                return f"{bridge}.{self.tables.primitive(instruction.name)}({', '.join(operands)})"
        return "nil"

    def _call(self, instruction: Instruction, name: Callable[[int], str]) -> str:
        site = CallSite(getattr(instruction, "name", ""), instruction.flags, tuple(instruction.keywords))
        values = [name(each) for each in instruction.arguments]
        block = None if instruction.block == image_format.NO_REGISTER else name(instruction.block)
        if count := literal_extreme_size(self.code, instruction):
            items = ", ".join(f"__item{index}" for index in range(count))
            return f"({items}, = {name(instruction.receiver)}; [{items}].{instruction.name})"
        if instruction.op == "send":
            return self.send(site, [name(instruction.receiver), *values], block)
        if instruction.op == "super":
            return self.call_super(site, values, block)
        listed = ", ".join(_argument_list(site.flags, site.keywords, values, None))
        return f"({block} || {self.bridge}.no_block).yield({listed})"


def part_key(members: list[str], name: str) -> str:
    """For `part_of` and `set_part`."""
    return str(members.index(name)) if name in members else constant_text(Symbol(name))


class Clause(NamedTuple):
    start: int
    end: int
    target: int
    register: int
    is_ensure: bool


@cache
def clauses(code: Code) -> list[Clause]:
    """The source's own. The other handlers catch a `break`, or put `$!` back, which CRuby does here."""
    found = []
    for each in code.handlers:
        opening = code.instructions[each.target : each.target + 3]
        is_ensure = any(step.op == "runtime_call" and step.name == "enter_ensure" for step in opening)
        if each.kind == image_format.HANDLER_RESCUE or (each.kind == image_format.HANDLER_ENSURE and is_ensure):
            found.append(
                Clause(each.start, each.end, each.target, each.register, each.kind != image_format.HANDLER_RESCUE)
            )
    return found


class CodeWriter(RubyWriter):
    def write(self, starts: set[int]) -> tuple[int, str]:
        """Its first line and its text, given the positions at which exits enter it."""
        instructions, facts = self.code.instructions, facts_of(self.code)
        heads = {*facts.leaders, *(each for handler in self.code.handlers for each in (handler.start, handler.end))}
        heads |= {each.position for each in instructions if each.line != instructions[each.position - 1].line}
        heads |= {each.position + 1 for each in instructions if self._ends_clause(each)}
        stops = heads | {each if each >= 0 else -each for each in starts}
        branches = defaultdict(list)
        for start in sorted(each for each in stops | starts if each < len(instructions)):
            first = instructions[max(start, ~start)]
            statements = [f"__e[-3] = {first.position}"] * bool(clauses(self.code))
            for each in instructions[first.position :]:
                statements.append(self._statement(each, is_pending=start < 0))
                if not each.successors or each.position + 1 in (heads if start in heads else stops):
                    break
            branches[first.line].append(f"when {start} then {'; '.join(statements)}; __at = {each.position + 1};")
        lines = [" ".join(branches[line]) for line in range(min(branches), max(branches) + 1)]
        unpacked = "".join(f"__r{register}, " for register in range(self.code.register_count))
        return min(branches), f"(__e, __at) {unpacked}= __e; while true do case __at " + "\n".join(lines) + " end end"

    def _name(self, register: int) -> str:
        if register == image_format.SELF_REGISTER:
            return "self"
        is_shared = facts_of(self.code).captured >> register & 1 or clauses(self.code)
        return f"__e[{register}]" if is_shared else f"__r{register}"

    def _ends_clause(self, instruction: Instruction) -> bool:
        """Whether it gives `$!` back the value that it had before a clause."""
        is_setting = instruction.op == "primitive" and instruction.name == "set_error_info"
        return is_setting and all(each.target + 1 != instruction.position for each in self.code.handlers)

    def _statement(self, instruction: Instruction, is_pending: bool) -> str:
        bridge, operands = self.bridge, [self._name(each) for each in instruction.reads]
        target = f"{self._name(instruction.dst)} = " if instruction.dst > 0 else ""
        if is_pending:
            return target + self._catching_break(instruction, "yield")
        if self._ends_clause(instruction):
            return f"__e[-3] = {instruction.position + 1}; return {bridge}::CLAUSE_END"
        jump = f"(__at = {instruction.labels[0]}; next)" if instruction.labels else ""
        match instruction.op:
            case "jump":
                return jump
            case "branch_if" | "branch_unless":
                return f"{jump} {instruction.op.removeprefix('branch_')} {operands[0]}"
            case "branch_nil":
                return f"{jump} if nil.equal?({operands[0]})"
            case "branch_defined":
                return f"{jump} unless {bridge}.equal?({operands[0]})"
            case "load_cached":
                number = self.tables.literal(cached_literal(self.code, instruction).text)
                return f"{target}{bridge}::LITERALS[{number}]; {jump}"
            case "return":
                return f"return {operands[0]}"
            case "break":
                return f"{bridge}.jump(__e[-2], {operands[0]}, :break)"
            case "return_from_block":
                return f"{bridge}.jump({bridge}.home_of(__e), {operands[0]}, :return)"
            case "rethrow":
                return f"{bridge}.unwind({operands[0]})"
            case "primitive" if instruction.name in DEMANDS:
                is_unmet = f"{bridge}.equal?(__met = {self.expression(instruction, self._name)})"
                return f"return {self._whole_call()} if {is_unmet}; {target}__met"
        counter = self.tables.counters.get(instruction)
        note = "" if counter is None else f"{bridge}.note({', '.join([str(counter), *operands])}); "
        return note + target + self._catching_break(instruction, self.expression(instruction, self._name))

    def _whole_call(self) -> str:
        """Of CRuby's own method, in place of the prelude's."""
        given = (self._name(image_format.FIRST_LOCAL_REGISTER + each) for each in range(self.code.parameter_count))
        block = self._name(image_format.BLOCK_REGISTER)
        return f"__send__(:{self.code.name}, *{self.bridge}.given([{', '.join(given)}]), &{block})"

    def _catching_break(self, instruction: Instruction, call: str) -> str:
        handlers = facts_of(self.code).handlers_at(instruction.position)
        own = next((each for each in handlers if each.kind == image_format.HANDLER_BREAK), None)
        return f"::Kernel.catch({self._name(own.block_register)}) {{ {call} }}" if own else call
