"""One function's C, with Ruby's names for its variables and `#line` back to the source."""

import math

from pyrope.bytecode import format as image_format
from pyrope.emit import text
from pyrope.emit.exits import Exits
from pyrope.emit.numbering import Numbering
from pyrope.program.classes import ClassModel, Symbol
from pyrope.ssa import constants, operations
from pyrope.ssa.assumptions import Assumption
from pyrope.ssa.constants import Cache, CallSite, ClassId, Constant, Likeness, Special
from pyrope.ssa.graph import Block, Ending, Function, Op, Role, Site, Value
from pyrope.ssa.operations import Failure
from pyrope.ssa.types import Representation
from pyrope.ssa.verifier import callee_of

OUTCOMES = {Representation.BOXED: "Value", Representation.WORD: "Word", Representation.FLOAT: "Float"}

_SPLATS = image_format.CALL_SPLAT | image_format.CALL_KEYWORD_SPLAT


def prototype(numbering: Numbering, function: Function, names: list[str] | None = None) -> str:
    name = numbering.function_name(function)
    if function.role is Role.REGION:
        return f"VALUE {name}(Frame *vm_frame)"
    parameters = [each.type.representation.value for each in function.parameters]
    declared = [f"{c_type} {each}" for c_type, each in zip(parameters, names, strict=True)] if names else parameters
    return f"{OUTCOMES[function.result.representation]}Outcome {name}({', '.join(['Frame *caller', *declared])})"


class FunctionWriter:
    def __init__(self, numbering: Numbering, function: Function) -> None:
        self.numbering = numbering
        self.function = function
        self.values = [op for op in function.ops() if op.type.representation is not Representation.NONE]
        named = enumerate([*function.parameters, *self.values])
        self.names: dict[Value, str] = {op: f"{text.identifier(op.name)}_{number}" for number, op in named}
        self.labels = {block: f"block_{number}" for number, block in enumerate(function.blocks)}
        self.exits = Exits(numbering, self.names)
        self.declarations: list[str] = []
        self.sites: dict[tuple[Site, int], int] = {}
        self.statics: dict[object, str] = {}
        self.jump_targets: set[str] = set()
        self.lines: list[tuple[Site | None, str]] = []

    def write(self) -> str:
        function = self.function
        for block, following in zip(function.blocks, [*function.blocks[1:], None], strict=True):
            self.lines.append((None, f"{self.labels[block]}:"))
            self.lines += [(op.site, f"  {self._statement(op)}") for op in block.ops]
            self.lines += [(block.last.site, f"  {each}") for each in self._ending(block, following)]
        leaving = self.exits.lines(self._leave())
        heading = prototype(self.numbering, function, [self.names[each] for each in function.parameters])
        place = f"#line {max(function.code.line, 1)} {text.string_literal(text.encoded(function.code.unit.path))}"
        return "\n".join([text.comment(function.label), place, f"{heading} {{", *self._prologue(), *self._body(), *leaving, "}\n"])

    def _body(self) -> list[str]:
        out, path, line = [], "", 0
        for site, statement in self.lines:
            if statement.endswith(":") and statement[:-1] not in self.jump_targets:
                continue
            if site and ((shown := site.in_users_code()).code.unit.path != path or shown.line != line):
                changed = f" {text.string_literal(text.encoded(shown.code.unit.path))}" if shown.code.unit.path != path else ""
                path, line = shown.code.unit.path, shown.line
                out.append(f"#line {max(line, 1)}{changed}")
            out.append(statement)
        return out

    def _prologue(self) -> list[str]:
        lines = self.declarations.copy()
        if self.sites:
            rows = ", ".join(self._site_row(site, shows, index) for (site, shows), index in self.sites.items())
            lines.append(f"static const NativeSite sites[] = {{{rows}}};")
        for representation in [*OUTCOMES, Representation.BOOL]:
            if names := [self.names[op] for op in self.values if op.type.representation is representation]:
                lines += [f"{representation.value} {', '.join(names[at : at + 10])};" for at in range(0, len(names), 10)]
        if self.exits.stubs:
            lines.append(f"const char *script; VALUE live[{self.exits.width}];")
        if self.function.role is Role.REGION:
            lines.append(f"if (!native_may_enter(&{self.numbering.record(self.function)})) return UNDEFINED;")
        if self.sites:
            lines.append(f"Frame frame; frame.caller = {'vm_frame->caller' if self.function.role is Role.REGION else 'caller'};")
        return [f"  {line}" for line in lines]

    def _leave(self) -> str:
        function = self.function
        rest = f"&{self.numbering.record(function)}, script, live"
        if function.role is Role.REGION:
            return f"native_exit_loop(vm_frame, {rest})"
        return f"native_exit_{OUTCOMES[function.result.representation].lower()}(caller, {rest})"

    def _site(self, site: Site, shows: int) -> int:
        if (site, shows) not in self.sites:
            if site.outer:
                self._site(site.outer, 0)
            self.sites[site, shows] = len(self.sites)
        return self.sites[site, shows]

    def _site_row(self, site: Site, shows: int, index: int) -> str:
        distance = index - self.sites[site.outer, 0] if site.outer else 0
        return f"{{{{{site.code.unit.number}, {site.code.index}}}, {site.position}, {distance}, {shows}}}"

    def _static(self, key: object, c_type: str, initializer: str) -> str:
        if key not in self.statics:
            self.statics[key] = f"static_{len(self.statics)}"
            self.declarations.append(f"static {c_type} {self.statics[key]}{initializer};")
        return self.statics[key]

    def _call_site(self, site: CallSite) -> str:
        fields = [f".name = {self.value(constants.symbol(site.name))}"] if site.name else []
        fields.append(f".flags = {site.flags}{' | CALL_COMPLEX' if site.keywords or site.flags & _SPLATS else ''}")
        if site.keywords:
            names = self._static(site.keywords, "const Symbol", f"[] = {{{', '.join(self.value(constants.symbol(each)) for each in site.keywords)}}}")
            fields.append(f".keyword_count = {len(site.keywords)}, .keywords = {names}")
        return "&" + self._static(site, "CallSite", f" = {{{', '.join(fields)}}}")

    def value(self, value: Value) -> str:
        if not isinstance(value, Constant):
            return self.names[value]
        known, is_boxed = value.value, value.type.representation is Representation.BOXED
        match known:
            case bool():
                return f"{str(known).upper()}_VALUE" if is_boxed else str(known).lower()
            case int():
                return f"box_fixnum({known}L)" if is_boxed else "INT64_MIN" if known == -(2**63) else f"({known}L)" if known < 0 else f"{known}L"
            case float():
                literal = repr(known) if math.isfinite(known) else f"float_from_bits({constants.float_bits(known):#x})"
                return f"box_float({literal})" if is_boxed else literal
            case Special():
                return known.value
            case Symbol():
                return f"{self.numbering.symbol(known.name):#x} {text.comment(f':{known.name}')}"
            case ClassModel():
                return f"(VALUE)class_table[{self.value(constants.data(ClassId(known)))}]"
            case ClassId():
                return f"{self.numbering.class_id(known.klass)} {text.comment(known.klass.name)}"
            case Likeness():
                return f"(VALUE)&{self._static(known, 'const _Alignas(8) Header', f' = {{.class_id = {self.numbering.class_id(known.klass)}}}')}"
            case Assumption():
                return f"{self.numbering.link(known)} {text.comment(known.name or str(known)[:40])}"
            case CallSite():
                return self._call_site(known)
            case Cache():
                return f"&{self._static(known, known.c_type, '')}"
        raise AssertionError(known)

    def _expression(self, op: Op) -> str:
        operation = op.operation
        if operation.failure is Failure.DIRECT:
            return f"{self.numbering.function_name(callee_of(op))}({', '.join(['&frame', *map(self.value, op.operands[1:])])})"
        operands = [self.value(each) for each in op.operands]
        rest = operands[len(operation.operands) :]
        listed = f"(const VALUE[]){{{', '.join(rest)}}}" if rest else "NULL"
        return operation.c.format(*operands, rest=listed, count=len(rest), frame="&frame", out=f"&{self.names.get(op)}")

    def _statement(self, op: Op) -> str:
        failure, name = op.operation.failure, self.names.get(op)
        if op.operation is operations.SUCCEEDED:
            return f"{name} = {self.names[op.operands[0]]}_ok;"
        expression = self._expression(op)
        if failure is Failure.PARTIAL and op.operation.primitive and op.operation.primitive.result.endswith("*"):
            expression = f"({{ {op.operation.primitive.result}out; bool ok = {expression.replace(f'&{name}', '&out')}; {name} = (VALUE)out; ok; }})"
        if op.exit is None:
            if failure is Failure.PARTIAL:
                self.declarations.append(f"bool {name}_ok;")
                return f"{name}_ok = LIKELY({expression});"
            return f"{name} = {expression};" if name else f"{{ {expression}; }}" if expression.startswith("if") else f"{expression};"
        leave = f"goto {self.exits.label(op.exit)};"
        if failure in (Failure.GUARD, Failure.PARTIAL):
            return f"if (UNLIKELY({_negated(expression)})) {leave}"
        assert op.site
        return f"{{ frame.position = SITE({self._site(op.site, op.shows_environment)}); {self._call(op, expression, leave)} }}"

    def _call(self, op: Op, expression: str, leave: str) -> str:
        """An exit after a call finds the result in `native_boxed_result`."""
        name = self.names.get(op)
        is_stale = f"!{self.numbering.record(self.function)}.is_valid"
        if op.operation.failure is not Failure.DIRECT:
            boxed = {Representation.BOXED: name, Representation.NONE: "NIL"}.get(op.type.representation) or box(op.type.representation, f"{name}")
            tests = [f"{name} == UNWIND"] * (op.type.representation is Representation.BOXED) + [is_stale] * (op.operation.failure is Failure.CALL)
            return f"{f'{name} = ' if name else ''}{expression}; if (UNLIKELY({' || '.join(tests)})) {{ native_boxed_result = {boxed}; {leave} }}"
        representation = op.type.representation
        statements = f"{OUTCOMES[representation]}Outcome outcome = {expression}; {name} = outcome.value; if (UNLIKELY(!outcome.is_normal)) {leave}"
        if op.operation is operations.CALL_QUIET:
            return statements
        return f"{statements} if (UNLIKELY({is_stale})) {{ native_boxed_result = {box(representation, f'{name}')}; {leave} }}"

    def _jump(self, source: Block, target: Block, following: Block | None) -> list[str]:
        index = target.predecessors.index(source)
        moves = [(phi, phi.operands[index]) for phi in target.phis if phi.operands[index] is not phi]
        if any(value in target.phis for _, value in moves):
            saved = " ".join(f"{phi.type.representation.value} next_{self.names[phi]} = {self.value(value)};" for phi, value in moves)
            lines = [f"{{ {saved} {' '.join(f'{self.names[phi]} = next_{self.names[phi]};' for phi, _ in moves)} }}"]
        else:
            lines = [f"{self.names[phi]} = {self.value(value)};" for phi, value in moves]
        if target is not following:
            self.jump_targets.add(self.labels[target])
            lines.append(f"goto {self.labels[target]};")
        return lines

    def _ending(self, block: Block, following: Block | None) -> list[str]:
        last = block.last
        match block.ending:
            case Ending.JUMP:
                return self._jump(block, block.successors[0], following)
            case Ending.BRANCH:
                true, false = block.successors
                self.jump_targets.add(self.labels[false])
                return [f"if (!{self.value(last.operands[0])}) goto {self.labels[false]};", *self._jump(block, true, following)]
            case Ending.RETURN if self.function.role is Role.REGION:
                return [f"return {self.value(last.operands[0])};"]
            case Ending.RETURN:
                return [f"return ({OUTCOMES[self.function.result.representation]}Outcome){{{self.value(last.operands[0])}, true}};"]
        assert last.exit
        return [f"goto {self.exits.label(last.exit)};"]


def _negated(condition: str) -> str:
    return condition[1:] if condition.startswith("!") else f"!{condition}"


def box(representation: Representation, expression: str) -> str:
    return expression if representation is Representation.BOXED else f"box_{representation.name.lower()}({expression})"
