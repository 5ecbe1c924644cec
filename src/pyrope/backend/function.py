"""Writes one SSA function as C, with Ruby's names for its variables and `#line` directives back to the source."""

from pyrope.backend import text
from pyrope.backend.exits import Exits
from pyrope.backend.numbering import Numbering
from pyrope.backend.operands import Operands, box
from pyrope.backend.vector_loops import write_vector_loop
from pyrope.optimizer.ssa import operations
from pyrope.optimizer.ssa.graph import Block, Ending, Function, Op, Role, Site
from pyrope.optimizer.ssa.operations import Failure
from pyrope.optimizer.ssa.types import Representation
from pyrope.optimizer.ssa.vectors import vector_loops
from pyrope.optimizer.ssa.verifier import callee_of

OUTCOMES = {Representation.BOXED: "Value", Representation.WORD: "Word", Representation.FLOAT: "Float"}


def prototype(numbering: Numbering, function: Function, names: list[str] | None = None) -> str:
    name = numbering.function_name(function)
    if function.role is Role.REGION:
        return f"VALUE {name}(Frame *vm_frame)"
    parameters = [each.type.representation.value for each in function.parameters]
    declared = [f"{c_type} {each}" for c_type, each in zip(parameters, names, strict=True)] if names else parameters
    return f"{OUTCOMES[function.result.representation]}Outcome {name}({', '.join(['Frame *caller', *declared])})"


class FunctionWriter:
    operands_type = Operands
    exits_type = Exits

    def __init__(self, numbering: Numbering, function: Function) -> None:
        self.numbering = numbering
        self.function = function
        self.values = [op for op in function.ops() if op.type.representation is not Representation.NONE]
        self.operands = self.operands_type(numbering, [*function.parameters, *self.values])
        self.names, self.value, self.declarations = self.operands.names, self.operands.of, self.operands.declarations
        self.labels = {block: f"block_{number}" for number, block in enumerate(function.blocks)}
        self.exits = self.exits_type(numbering, self.names)
        self.sites: dict[tuple[Site, int], int] = {}
        self.jump_targets: set[str] = set()
        self.guarded = {op.operands[0] for op in function.ops() if op.operation is operations.GUARD}
        self.lines: list[tuple[Site | None, str]] = []
        self._vector_loops: list[str] = []
        for number, loop in enumerate(vector_loops(function)):
            name = self.operands.statics[loop] = f"{numbering.function_name(function)}_vectors{number}"
            self._vector_loops.append(write_vector_loop(numbering, loop, name))

    def write(self) -> str:
        function = self.function
        for block, following in zip(function.blocks, [*function.blocks[1:], None], strict=True):
            self.lines.append((None, f"{self.labels[block]}:"))
            self.lines += [(op.site, f"  {self._statement(op)}") for op in block.ops]
            self.lines += [(block.last.site, f"  {each}") for each in self._ending(block, following)]
        leaving = self.exits.lines(self._leave())
        heading = prototype(self.numbering, function, [self.names[each] for each in function.parameters])
        place = f"#line {max(function.code.line, 1)} {text.string_literal(text.encoded(function.code.unit.path))}"
        return "\n".join(
            [
                *self._vector_loops,
                text.comment(function.label),
                place,
                f"{'FLATTENED ' * (not function.context.is_core)}{heading} {{",
                *self._prologue(),
                *self._body(),
                *leaving,
                "}\n",
            ]
        )

    def _body(self) -> list[str]:
        out, path, line = [], "", 0
        for site, statement in self.lines:
            if statement.endswith(":") and statement[:-1] not in self.jump_targets:
                continue
            if site and ((shown := site.in_users_code()).code.unit.path != path or shown.line != line):
                changed = (
                    f" {text.string_literal(text.encoded(shown.code.unit.path))}"
                    if shown.code.unit.path != path
                    else ""
                )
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
                lines += [
                    f"{representation.value} {', '.join(names[at : at + 10])};" for at in range(0, len(names), 10)
                ]
        if self.exits.stubs:
            lines.append(f"const char *script; VALUE live[{self.exits.width}];")
        if self.function.role is Role.REGION:
            lines.append(f"if (!native_may_enter(&{self.numbering.record(self.function)})) return UNDEFINED;")
        if self.sites:
            caller = "vm_frame->caller" if self.function.role is Role.REGION else "caller"
            lines.append(f"Frame frame; frame.caller = {caller};")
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

    def _expression(self, op: Op) -> str:
        operation = op.operation
        if operation.failure is Failure.DIRECT:
            arguments = ", ".join(["&frame", *map(self.value, op.operands[1:])])
            return f"{self.numbering.function_name(callee_of(op))}({arguments})"
        operands = [self.value(each) for each in op.operands]
        rest = operands[len(operation.operands) :]
        listed = f"(const VALUE[]){{{', '.join(rest)}}}" if rest else "NULL"
        name, primitive = self.names.get(op), operation.primitive
        pointer = primitive.result if primitive and primitive.is_partial and primitive.result.endswith("*") else None
        out = "&out" if pointer else f"&{name}"
        template = (op in self.guarded and operation.guarded_c) or operation.c
        arguments = "".join(f", {each}" for each in rest)
        c = template.format(*operands, rest=listed, arguments=arguments, count=len(rest), frame="&frame", out=out)
        return f"({{ {pointer}out = NULL; bool ok = {c}; {name} = (VALUE)out; ok; }})" if pointer else c

    def _statement(self, op: Op) -> str:
        failure, name = op.operation.failure, self.names.get(op)
        if op.operation is operations.SUCCEEDED:
            return f"{name} = {self.names[op.operands[0]]}_ok;"
        expression = self._expression(op)
        if op.exit is None:
            if failure is Failure.PARTIAL:
                self.declarations.append(f"bool {name}_ok;")
                return f"{name}_ok = LIKELY({expression});"
            return f"{name} = {expression};" if name else f"{expression};"
        leave = f"goto {self.exits.label(op.exit)};"
        if failure in (Failure.GUARD, Failure.PARTIAL):
            return f"if (FAILS({_negated(expression)})) {leave}"
        assert op.site
        statements = [f"frame.position = SITE({self._site(op.site, op.shows_environment)});"]
        return f"{{ {' '.join(statements + self._call(op, expression, leave))} }}"

    def _call(self, op: Op, expression: str, leave: str) -> list[str]:
        """An exit after a call finds the result in `native_boxed_result`."""
        name, representation = self.names.get(op), op.type.representation
        if op.catches:
            return self._catching_call(op, expression, leave)
        alarms = []
        if op.operation.failure is Failure.DIRECT:
            statements = [f"{OUTCOMES[representation]}Outcome outcome = {expression};", f"{name} = outcome.value;"]
            statements.append(f"if (UNLIKELY(!outcome.is_normal)) {leave}")
        else:
            statements = [f"{name} = {expression};" if name else f"{expression};"]
            alarms += [f"{name} == UNWIND"] * (representation is Representation.BOXED)
        test = "UNLIKELY"
        if op.operation.failure is not Failure.RAISES and op.operation is not operations.CALL_RUNNING_NO_RUBY:
            alarms.append(f"!{self.numbering.record(self.function)}.is_valid")
            test = "FAILS"
        if alarms:
            result = box(representation, name) if name else "NIL"
            statements.append(f"if ({test}({' || '.join(alarms)})) {{ native_boxed_result = {result}; {leave} }}")
        return statements

    def _catching_call(self, op: Op, expression: str, leave: str) -> list[str]:
        name, representation = self.names[op], op.type.representation
        is_invalid = f"FAILS(!{self.numbering.record(self.function)}.is_valid)"
        self.declarations.append(f"bool {name}_ok;")
        if op.operation.failure is not Failure.DIRECT:
            return [
                f"{name} = {expression}; {name}_ok = LIKELY({name} != UNWIND);",
                f"if ({is_invalid}) {{ native_boxed_result = {name}; {leave} }}",
            ]
        return [
            f"{OUTCOMES[representation]}Outcome outcome = {expression};",
            f"{name} = outcome.value; {name}_ok = LIKELY(outcome.is_normal);",
            f"if (!{name}_ok && native_boxed_result != UNWIND) {leave}",
            f"if ({is_invalid}) {{ if ({name}_ok) native_boxed_result = {box(representation, name)}; {leave} }}",
        ]

    def _jump(self, source: Block, target: Block, following: Block | None) -> list[str]:
        index = target.predecessors.index(source)
        moves = [(phi, phi.operands[index]) for phi in target.phis if phi.operands[index] is not phi]
        if any(value in target.phis for _, value in moves):
            saved = " ".join(
                f"{phi.type.representation.value} next_{self.names[phi]} = {self.value(value)};" for phi, value in moves
            )
            moved = " ".join(f"{self.names[phi]} = next_{self.names[phi]};" for phi, _ in moves)
            lines = [f"{{ {saved} {moved} }}"]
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
                return [
                    f"if (!{self.value(last.operands[0])}) goto {self.labels[false]};",
                    *self._jump(block, true, following),
                ]
            case Ending.RETURN if self.function.role is Role.REGION:
                return [f"return {self.value(last.operands[0])};"]
            case Ending.RETURN:
                outcome = f"{OUTCOMES[self.function.result.representation]}Outcome"
                return [f"return ({outcome}){{{self.value(last.operands[0])}, true}};"]
            case Ending.UNWIND:
                return [f"return ({OUTCOMES[self.function.result.representation]}Outcome){{0, false}};"]
        assert last.exit
        return [f"goto {self.exits.label(last.exit)};"]


def _negated(condition: str) -> str:
    return condition[1:] if condition.startswith("!") else f"!{condition}"
