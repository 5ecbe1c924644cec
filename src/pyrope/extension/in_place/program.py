"""The driver: translates all of a file's methods, and chooses those that CRuby should enter.

Type inference is a by-product of translation. Each pass records the hints and costs that it meets, and the next pass
starts from them, so they spread across assignments and calls. Only the last pass's C is kept. Hints are never trusted,
so the passes need not reach a fixed point. The call graph must, since recursive calls check the stack.
"""

from contextlib import nullcontext
from dataclasses import dataclass

from pyrope.extension.in_place import costs, observing, own_calls
from pyrope.extension.in_place.builder import Builder, Frame, Place
from pyrope.extension.in_place.definitions import Definition, Definitions, find_definitions
from pyrope.extension.in_place.expressions import translate
from pyrope.extension.in_place.listing import Line, function_text
from pyrope.extension.in_place.tables import Job, Knowledge, Tables
from pyrope.extension.in_place.values import Form, Hint, UnsupportedError, Value
from pyrope.extension.trees import descendants
from pyrope.frontend.syntax import nodes

# At first a hint that is still empty counts for nothing, so that what is known can spread before the rest is given up.
_HOPEFUL_PASSES = 3
_PASSES = 6


@dataclass
class Program:
    tables: Tables
    functions: dict[Definition, str]
    entries: list[Definition]  # those that CRuby's calls enter

    def share_saved(self, method: Definition) -> float:
        """Of the time that the method takes, how much more YJIT is estimated to need, calls back aside."""
        learned = self.tables.learned
        gain = max(learned.gains[method], costs.ENTRY)
        return min(gain / (1 + learned.burdens[method] + learned.times[method]), costs.MOST_SHARE)

    def verdict(self, method: Definition) -> str:
        if method in self.entries:
            return "is compiled"
        if method in self.functions:
            return f"is compiled only for the file's own calls: {self._why_no_entry(method)}"
        if method.uses_block and any(method in each.candidates for each in self.tables.sites):
            return "is compiled only for the file's own calls: it takes a block"
        return f"is left to CRuby: {method.obstacle or self._why_no_entry(method)}"

    def _why_no_entry(self, method: Definition) -> str:
        cost, what = self.tables.learned.worst_costs.get(method, (0.0, ""))
        if method.has_super:
            return "it calls `super`"
        return (
            f"its time would go to calling CRuby, for {what}" if cost > costs.THUNK else "it has too little to speed up"
        )


def compile_in_place(job: Job) -> Program:
    definitions, known, number = find_definitions(job.parsed, job.target), Knowledge(), 0
    while True:
        number += 1
        tables = Tables(job, definitions, known)
        tables.unknown = Hint.NONE if number <= _HOPEFUL_PASSES else Hint.UNKNOWN
        functions = _compile_all(tables, definitions)
        if functions is None:
            continue
        # A call that closes a cycle must be known to, since it checks the stack.
        is_settled = all(callees <= known.callees[each] for each, callees in tables.learned.callees.items())
        if number >= _PASSES and is_settled:
            break
        for each, callees in known.callees.items():
            tables.learned.callees[each] |= callees if number >= _PASSES else set()
        known = tables.learned
    gains = tables.learned.gains
    entries = [
        each for each in functions if (job.is_forced or gains[each] > _least_gain(tables, each)) and not each.has_super
    ]
    needed = {each for entry in entries for each in [entry, *tables.learned.reach(entry)]}
    return Program(tables, {each: text for each, text in functions.items() if each in needed}, entries)


def _compile_all(tables: Tables, definitions: Definitions) -> dict[Definition, str] | None:
    """None if a method has turned out not to be compilable, since others may have counted on it."""
    methods = [each for each in definitions.methods if not each.obstacle]
    for method in methods:
        if tables.is_forced or tables.known.gains.get(method, 0.0) > -costs.THUNK:
            tables.callable[method.node.name].append(method)
    functions = {}
    for method in methods:
        try:
            functions[method] = _compile(tables, method)
        except UnsupportedError as error:
            method.obstacle = str(error)
    return functions if len(functions) == len(methods) else None


def signature(tables: Tables, method: Definition) -> str:
    forms = [own_calls.parameter_form(tables, method, name) for name in method.parameters]
    listed = ["VALUE self", *(f"{form.value} given{index}" for index, form in enumerate(forms))]
    listed += ["VALUE has_block"] * method.uses_block
    return f"static {own_calls.result_form(tables, method).value} {method.c_name}({', '.join(listed)})"


def _compile(tables: Tables, method: Definition) -> str:
    b = Builder(tables, method, translate)
    done = b.target(("return", method.index))
    frame = Frame(method, b.variable("self"), done, None)
    b.store(frame.receiver, "self")
    if method.uses_block:
        frame.block = b.variable("has block")
        b.store(frame.block, "has_block")
    b.place = Place(frame, b.scope(method.node, None))
    observing.enter(b)
    defaults = own_calls.defaults_of(method)
    given = {
        name: Value(f"given{index}", Hint.NONE, own_calls.parameter_form(tables, method, name))
        for index, name in enumerate(method.parameters)
    }
    for name, value in given.items():
        variable = b.place.scope.variables[name]
        with b.guarded(f"if ({value.c} != Qundef)") if name in defaults else nullcontext():
            b.store(variable, value.as_form(variable.form))
    for name, value in given.items():
        b.keep_local(b.place.scope.variables[name], value.c)
    integers = [
        value
        for name, value in given.items()
        if name not in defaults and tables.hint(own_calls.parameter_key(method, name)) == Hint.INTEGER
    ]
    if integers:
        b.hope(" && ".join(f"FIXNUM_P({each.tag})" for each in integers), [each.c for each in integers])
    for name, default in defaults.items():
        with b.guarded(f"if ({given[name].c} == Qundef)"), b.weighted(costs.BRANCH):
            b.assign(b.place.scope.variables[name], b.expression(default))
    b.finish(done, method.node.body)
    b.emit(f"return {b.owned(b.arrive(done)).c};")
    tables.learned.gains[method] = b.gain
    tables.learned.times[method] = b.time
    tables.learned.burdens[method] = b.burden * (costs.LOOP if method in tables.known.reach(method) else 1)
    body = function_text(signature(tables, method), b.function.declarations, b.function.lines)
    return "\n\n".join([f"/* Line {b.line_of(method.node)} */", *b.parts, body])


def _least_gain(tables: Tables, method: Definition) -> float:
    return costs.ENTRY * (1 if _repeats(tables, method) else costs.MARGIN)


def _repeats(tables: Tables, method: Definition) -> bool:
    reached = {method, *tables.learned.reach(method)}
    loops = nodes.WhileNode | nodes.UntilNode | nodes.ForNode | nodes.BlockNode | nodes.BlockArgumentNode
    has_loop = any(isinstance(node, loops) for each in reached for node in descendants(each.node))
    return has_loop or any(each in tables.learned.reach(each) for each in reached)


def entry_function(tables: Tables, method: Definition, index: int) -> str:
    """CRuby has already bound the arguments, in the method's guard."""
    values = [Value(f"value{number}") for number in range(len(method.parameters))]
    forms = [own_calls.parameter_form(tables, method, name) for name in method.parameters]
    passed = ["self", *(value.as_form(form) for value, form in zip(values, forms, strict=True))]
    parameters = ["bridge", "self", *(value.c for value in values)]
    if method.uses_block:
        parameters, passed = [*parameters, "has_block"], [*passed, "has_block"]
    result = Value(f"{method.c_name}({', '.join(passed)})", form=own_calls.result_form(tables, method))
    # A method that repeats may yet be given much work, so it is not judged by calls that had little.
    cost = 0 if _repeats(tables, method) else int(costs.ENTRY)
    head = f"static VALUE run{index}({', '.join(f'VALUE {each}' for each in parameters)})"
    lines: list[Line] = [f"enter(&entries[{index}], {cost});", f"VALUE result = {result.as_form(Form.VALUE)};"]
    return function_text(head, [], [*lines, "poll_in_loop(); /* so that a tick is credited to it */", "return result;"])
