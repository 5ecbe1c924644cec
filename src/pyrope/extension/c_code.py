"""Writes an extension's C: the optimizer's functions in the terms of c/support.h, and the entries that CRuby calls."""

from pathlib import Path

from pyrope.abi import image_format
from pyrope.analysis.program import records
from pyrope.analysis.program.classes import ClassModel
from pyrope.analysis.program.model import RANGE_SLOTS
from pyrope.backend import text
from pyrope.backend.exits import Exits
from pyrope.backend.function import OUTCOMES, FunctionWriter, prototype
from pyrope.backend.operands import Operands, box
from pyrope.extension import builder, exits, mixed_numbers, passes
from pyrope.extension.model import HIDDEN_PREFIX, is_available, is_internal
from pyrope.extension.ruby_code import Literal, RubyWriter
from pyrope.extension.tables import Tables
from pyrope.optimizer.ssa import constants, operations
from pyrope.optimizer.ssa.constants import CallSite, Constant, StandIn
from pyrope.optimizer.ssa.graph import Exit, Function, Op, Role, Value
from pyrope.optimizer.ssa.operations import Failure
from pyrope.optimizer.ssa.types import Representation
from pyrope.optimizer.ssa.verifier import callee_of
from pyrope.vm.instructions.reader import Code
from pyrope.vm.primitives import table

C_FOLDER = Path(__file__).parent / "c"
# Runaway recursion must fill the stack. The C compiler must not work out what the library might round otherwise.
_INEXACT = ("pow", "exp", "log", "sin", "cos", "tan", "atan", "atan2", "tanh", "hypot")
C_FLAGS = ("-D_GNU_SOURCE", "-fno-plt", "-fno-optimize-sibling-calls", *(f"-fno-builtin-{name}" for name in _INEXACT))

# By name, the operations whose C is not a binary's. A block's Callable is the Environment around it.
_TEMPLATES = {
    "poll": "POLL_IN_LOOP({frame})",
    "poll_at_entry": "POLL_AT_ENTRY({frame})",
    **{f"is_{kind}": f"is_{kind}({{0}})" for kind in ("array", "hash", "string", "unfrozen")},
    "is_proc": "RTEST(rb_obj_is_proc({0}))",
    "is_not_subclass_instance": "({0} || !is_kind_of({1}, {2}))",
    "is_positional": "(!is_hash({0}))",
    "needs_caller": "false",
    "or_nil": "{0}",
    "outer_of": "{0}",
    "callee_of": "array_last(RARRAY({0}))",
    "load_variable": "from_ruby(RARRAY_AREF({0}, {1}))",
    "store_variable": "rb_ary_store({0}, {1}, to_ruby(as_proc({2})))",
    **dict.fromkeys(["close_environment", "close_proc", "reify_proc"], "(void){0}"),
    "new_array": "rb_ary_new_from_values({count}, {rest})",
    "new_roomy_array": "rb_ary_cat(rb_ary_new_capa(18), {rest}, {count})",  # fills a slot of 160 bytes
    "new_hash": "hash_from({count}, {rest})",
    "new_string": "copy_literal({0}, false)",
    "new_chilled_string": "copy_literal({0}, true)",
    "stringify": "is_string({0}) ? {0} : stringify({frame}, {0})",
    "yield": "yield_to({frame}, {1}, {count}, {rest})",
}
# What a call does where it reaches the method that every object has, and the condition for that.
_INHERITED = {
    ("nil?", 0): ("is_nil({0})", "true"),
    ("!", 0): ("!is_truthy({0})", "true"),
    ("!=", 1): ("{0} != {1}", "true"),
    **dict.fromkeys([("==", 1), ("equal?", 1)], ("{0} == {1}", "true")),
    **dict.fromkeys([("is_a?", 1), ("kind_of?", 1)], ("is_kind_of({0}, {1})", "is_module({1})")),
}
_UNBOXINGS = {Representation.WORD: "fixnum", Representation.FLOAT: "float"}
_IMMEDIATE_TESTS = {
    **{name: f"is_{name.lower()}(self)" for name in ("Integer", "Float", "Symbol")},
    **{f"{name}Class": f"self == Q{name.lower()}" for name in ("Nil", "True", "False")},
}


def _listed(values: list[str]) -> str:
    return f"{len(values)}, (const VALUE[]){{{', '.join(values)}}}" if values else "0, NULL"


def _class(tables: Tables, klass: ClassModel) -> str:
    return f"classes[{tables.class_id(klass)} {text.comment(klass.name)}]"


def _class_test(tables: Tables, klass: ClassModel, value: str) -> str:
    """Of an object on the heap."""
    if klass.attached:
        return f"{value} == {_class(tables, klass.attached)}.exact"
    if tables.program.is_enumerator(klass):
        return "false"  # only one that the function has made is known to have the hidden variables
    return f"is_class(RBASIC({value})->klass, &{_class(tables, klass)})"


class _Operands(Operands):
    numbering: Tables

    def of(self, value: Value) -> str:
        match value.value if isinstance(value, Constant) else None:
            case ClassModel() as klass if is_internal(klass):
                return "Qnil"
            case ClassModel() as klass:
                return f"{_class(self.numbering, klass)}.exact"
            case StandIn(klass):
                return "Qnil" if klass.is_core else f"stand_in_for({_class(self.numbering, klass)}.exact)"
            case Literal(literal):
                return f"literals[{self.numbering.literal(literal)}]"
        return super().of(value)

    def _symbol(self, name: str) -> str:
        return f"literals[{self.numbering.symbol(name)} {text.comment(f':{name}')}]"


class _Exits(Exits):
    numbering: Tables

    def _script(self, exit_: Exit, positions: dict[Value, int]) -> bytes:
        return exits.script(self.numbering, exit_, positions)


def _data(op: Op, position: int = 0) -> object:
    operand = op.operands[position]
    assert isinstance(operand, Constant)
    return operand.value


class _Writer(FunctionWriter):
    numbering: Tables
    operands_type, exits_type = _Operands, _Exits

    def _leave(self) -> str:
        return f"{OUTCOMES[self.function.result.representation].lower()}_outcome(run_exit(caller, script, live))"

    def _statement(self, op: Op) -> str:
        if mixed_numbers.has_second_result(op):
            self.declarations.append(f"double {self.names[op]}_bare = 0;")
        if op.exit is None or op.operation.failure not in (Failure.CALL, Failure.DIRECT):
            return super()._statement(op)
        name, call, leave = self.names[op], self._expression(op), f"goto {self.exits.label(op.exit)};"
        if op.operation.failure is Failure.CALL:
            return f"if (UNLIKELY(({name} = {call}) == UNDEFINED)) {leave}"
        outcome = f"{OUTCOMES[op.type.representation]}Outcome outcome = {call};"
        return f"{{ {outcome} {name} = outcome.value; if (UNLIKELY(!outcome.is_normal)) {leave} }}"

    def _expression(self, op: Op) -> str:
        tables, operation = self.numbering, op.operation
        clause = op.exit and exits.clause_of(op.exit)
        frame = f"PROTECTED(caller, {clause})" if clause else "caller"
        values = ["" if each.type.representation is Representation.NONE else self.value(each) for each in op.operands]
        if operation.failure is Failure.DIRECT:
            return f"{tables.function_name(callee_of(op))}({', '.join([frame, *values[1:]])})"
        if template := _TEMPLATES.get(operation.name):
            count, _, rest = _listed(values[len(operation.operands) :]).partition(", ")
            return template.format(*values, frame=frame, count=count, rest=rest)
        verb, _, variable = operation.name.partition(" ")
        match verb:
            case "load" | "store":
                return self._access("read" if verb == "load" else "write", variable, values)
            case "get_ivar":
                return f"is_heap({values[0]}) ? read_field({values[0]}, {self._field(op)}) : Qnil"
            case "set_ivar":
                return f"write_field({values[0]}, {self._field(op)}, {values[2]})"
            case "has_class" | "is_the_module_of":
                test = _class_test(tables, constants.class_in(op.operands[1]), values[0])
                return f"(LIKELY(is_heap({values[0]})) && {test})" if operation is operations.HAS_CLASS else f"({test})"
            case "new_object":
                return self._new_object(op, values)
            case "new_proc":
                block = _data(op)
                assert isinstance(block, Code)
                site = tables.site(exits.proc_thunk(tables, block))
                return f"make_in_ruby({site}, RARRAY_AREF({values[1]}, 0), {_listed(values[1:])})"
            case "send" | "super" | "call_back":
                return self._call_back(op, frame, values)
        assert not operation.primitive or is_available(operation.primitive), operation
        return super()._expression(op)

    def _access(self, verb: str, variable: str, values: list[str]) -> str:
        """The values are the object, the slot, and what is to be written."""
        tables, (holder, slot, *stored) = self.numbering, values
        if variable in RANGE_SLOTS:
            return f"range_part({holder}, {slot})"
        if variable.startswith("@%") and not variable.startswith(HIDDEN_PREFIX):
            return f"{verb}_member({', '.join([holder, tables.field(None), slot, *stored])})"
        return f"{verb}_field({', '.join([holder, tables.field(variable), *stored])})"

    def _field(self, op: Op) -> str:
        return self.numbering.field(getattr(_data(op, 1), "name"))  # noqa: B009

    def _new_object(self, op: Op, values: list[str]) -> str:
        tables, klass, parts = self.numbering, constants.class_in(op.operands[0]), values[len(op.operation.operands) :]
        if tables.program.is_enumerator(klass):
            site = self._thunk_site(op, 3, f"{tables.bridge}.enumerator(__0, __1, __2)")
            return f"make_in_ruby({site}, Qnil, {_listed(parts)})"
        if klass.is_core:
            return f"rb_range_new({parts[0]}, {parts[1]}, RTEST({parts[2]}))"
        members = records.members(klass)
        fields = [tables.field(None if name in members else name) for name in tables.program.slots(klass)]
        return f"object_from({_class(tables, klass)}.exact, {fields[0]}, {len(members)}, {values[2]}, {_listed(parts)})"

    def _thunk_site(self, op: Op, count: int, body: str, call: CallSite | None = None) -> str:
        assert op.site
        place, parameters = op.site.in_users_code(), ", ".join(f"__{index}" for index in range(count))
        thunk = self.numbering.thunk(place.code, place.line, f"({parameters}) {body}")
        if call is None:
            return self.numbering.site(thunk)
        return self.numbering.site(thunk, call.name, count - 1, not call.flags & image_format.CALL_FUNCTIONAL)

    def _call_back(self, op: Op, frame: str, values: list[str]) -> str:
        assert op.site
        writer = RubyWriter(self.numbering, op.site.code)
        if op.operation is builder.CALL_BACK:
            instruction = op.site.code.instructions[op.site.position]
            body = writer.expression(instruction, lambda register: f"__{instruction.reads.index(register)}")
            call = f"run_thunk({frame}, {self._thunk_site(op, len(values), body)}, Qnil, {_listed(values)})"
            joins = instruction.op == "interpolate" and op.site.code.unit.is_utf8
            return (
                f"strings_try_join({_listed(values)}, &{self.names[op]}) ? {self.names[op]} : {call}" if joins else call
            )
        site, is_super = _data(op), op.operation is operations.SUPER
        assert isinstance(site, CallSite)
        has_block, is_public = (
            op.operands[2] is not constants.NIL,
            not is_super and op.operands[3] is constants.UNDEFINED,
        )
        given = values[3:] if is_super else [values[1], *values[4:]]
        names = [f"__{index}" for index in range(len(given))]
        block, blocks = (f"__{len(given)}", [f"as_proc({values[2]})"]) if has_block else (None, [])
        if is_super:
            thunk = self._thunk_site(op, len(given + blocks), writer.call_super(site, names, block))
            return f"run_thunk({frame}, {thunk}, RARRAY_AREF({values[1]}, 0), {_listed(given + blocks)})"
        own = given[0] if site.flags & image_format.CALL_FUNCTIONAL else "Qnil" if is_public else values[3]
        thunk = self._thunk_site(op, len(given + blocks), writer.send(site, names, block, is_public), site)
        passed = [f"owned({each})" for each in given] if passes.only_reads(op) else given
        call = f"({frame}, {thunk}, {own}, {_listed(passed + blocks)})"
        if has_block or site.keywords or site.flags & (image_format.CALL_SPLAT | image_format.CALL_KEYWORD_SPLAT):
            return f"run_thunk{call}"
        if inherited := _INHERITED.get((site.name, len(given) - 1)):
            result, condition = (each.format(*given) for each in inherited)
            is_inherited = f"reaches_built_in({thunk}, CLASS_OF({given[0]})) && {condition}"
            return f"LIKELY({is_inherited}) ? box_bool({result}) : send_from{call}"
        if len(given) == 1:
            is_attribute = f"has_exact_class({given[0]}, ({thunk})->attribute)"
            return f"{is_attribute} ? read_field({given[0]}, {thunk}.field) : send_from{call}"
        return f"send_from{call}"


def _attempt(tables: Tables, function: Function, given: list[str]) -> list[str]:
    tests = [tables.need(each for reached in passes.reachable([function]) for each in reached.assumptions)]
    operands = ["&frame", *["outer"] * (function.role is Role.GENERIC)]
    if function.role is Role.METHOD and function.context.method:
        klass = function.context.method.receiver
        tests.append(_IMMEDIATE_TESTS.get(klass.storage) or f"is_heap(self) && {_class_test(tables, klass, 'self')}")
    for value, wanted in zip(given, function.parameter_types, strict=True):
        if kind := wanted and _UNBOXINGS.get(wanted.representation):
            tests.append(f"is_{kind}({value})")
        operands += [f"unbox_{kind}({value})" if kind else value] if wanted else []
    representation = function.result.representation
    return [
        f"  if ({' && '.join(tests)}) {{",
        f"    {OUTCOMES[representation]}Outcome outcome = {tables.function_name(function)}({', '.join(operands)});",
        f"    return leave(caller, outcome.is_normal, {box(representation, 'outcome.value')});",
        "  }",
    ]


def _entry(tables: Tables, index: int, functions: list[Function], cost: int) -> tuple[int, str]:
    """With its count of arguments. The time of a block is put down to the method that was last entered."""
    code = functions[0].code
    names = [f"given{number}" for number in range(code.parameter_count)]
    if code in tables.block_entries:
        parameters, given = ["outer", "self", "block", *names], ["block", *(f"from_ruby({each})" for each in names)]
        account, declining = "running_entry", "bridge"
    else:
        method = tables.definition(code)
        has_block = method.uses_block or bool(method.block_parameter)
        block = "block" if method.block_parameter else "RTEST(block) ? HOST_BLOCK : Qnil" if has_block else "Qnil"
        parameters, given = ["self", *["block"] * has_block, *names], [block, *names]
        account, declining = f"&entries[{index}]", "decline(caller, self)"
    lines = [
        f"static VALUE run{index}({', '.join(f'VALUE {each}' for each in ['module', *parameters])}) {{",
        f"  Entry *caller = enter({account}, {cost});",
        "  Frame frame = {generation, 0};",
        *(line for function in functions for line in _attempt(tables, function, ["self", *given])),
        f"  return {declining};",
    ]
    return len(parameters), "\n".join([*lines, "}"])


def _wrapper(name: str, number: int) -> tuple[int, str]:
    """A primitive, for the Ruby that runs after an exit."""
    operation = operations.of_primitive(table.load()[name].c_name)
    assert operation.primitive
    types = [each.type for each in operation.primitive.parameters]
    conversions = {"long": "unbox_fixnum", "Word": "NUM2LONG", "double": "NUM2DBL", "bool": "RTEST"}
    operands = [f"{conversions.get(each, 'from_ruby')}(given{index})" for index, each in enumerate(types)]
    refusals = [f"!is_fixnum(given{index})" for index, each in enumerate(types) if each == "long"]
    refusals += [f"!is_array(given{index})" for index, each in enumerate(types) if each == "Array *"]
    call, representation = operation.c.format(*operands, out="&result"), operation.result.representation
    lines = [f"if ({each}) return bridge;" for each in refusals]
    if representation is Representation.NONE:
        lines += [f"{call};", "return Qnil;"]
    else:
        boxed = box(representation, "result")
        making = f"if (!{call}) return bridge;" if operation.failure is Failure.PARTIAL else f"result = {call};"
        lines += [
            f"{representation.value} result;",
            making,
            f"return to_ruby({f'owned({boxed})' if 'lends' in name else boxed});",
        ]
    parameters = "".join(f", VALUE given{index}" for index in range(len(types)))
    return len(types), f"static VALUE primitive{number}(VALUE module{parameters}) {{ {' '.join(lines)} }}"


class CFileWriter:
    """The tables grow as each part is written, so their sizes come last."""

    def __init__(self, tables: Tables, entries: list[tuple[list[Function], int]]) -> None:
        """Each entry has its functions, and what it is charged for a call."""
        self.tables = tables
        functions = passes.reachable([function for listed, _ in entries for function in listed])
        self.parts = ["\n".join(f"FLATTENED {prototype(tables, each)};" for each in functions)]
        self.parts += [_Writer(tables, each).write() for each in functions]
        self.methods = {f"run{index}": _entry(tables, index, *each) for index, each in enumerate(entries)}

    def text(self, entry_count: int) -> str:
        tables = self.tables
        methods = self.methods | {
            f"primitive{number}": _wrapper(name, number) for name, number in tables.primitives.items()
        }
        sizes = [len(tables.classes), len(tables.sites), len(tables.fields), entry_count]
        sizes += [len(tables.literals), len(tables.constants), len(tables.needs)]
        arrays = [
            "Class classes",
            "Site sites",
            "Field fields",
            "Entry entries",
            "VALUE literals",
            "VALUE constants",
            "bool is_valid",
        ]
        contents = {"Field fields": ", ".join(f"{{.name = {name}}}" for name in tables.fields)}
        lines = [
            '#include "support.h"\n',
            *(
                f"{array}[{size + 1}] = {{{contents.get(array, '')}}};"
                for array, size in zip(arrays, sizes, strict=True)
            ),
            f"const struct Counts counts = {{{', '.join(map(str, sizes))}}};\n",
            *self.parts,
            *(code for _, code in methods.values()),
            "\nvoid define_entries(VALUE module) {",
            *(
                f'  rb_define_singleton_method(module, "{name}", {name}, {count});'
                for name, (count, _) in methods.items()
            ),
        ]
        return "\n".join([*lines, "}\n"])
