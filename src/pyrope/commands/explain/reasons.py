"""Why a call stayed dynamic, and why code stays on the VM."""

from pyrope.abi import image_format
from pyrope.abi.objects import MethodKind
from pyrope.analysis.predict.atoms import UNKNOWN, Prediction, union
from pyrope.analysis.predict.calls import by_class
from pyrope.analysis.predict.context import Context
from pyrope.analysis.program.classes import Method
from pyrope.analysis.program.facts import DEEPEST_NATIVE, LONGEST_NATIVE, facts_of
from pyrope.analysis.program.introspection import reflective_name
from pyrope.analysis.program.model import Program
from pyrope.analysis.program.usage import usage_of
from pyrope.commands.explain.predictions import describe
from pyrope.commands.explain.report import Note, Topic
from pyrope.optimizer import eligibility
from pyrope.vm.instructions.reader import Code, Instruction

_SPLATS = image_format.CALL_SPLAT | image_format.CALL_KEYWORD_SPLAT


def stays_on_vm(program: Program, code: Code) -> str | None:
    """None if the code can be native."""
    if eligibility.can_be_native(program, code):
        return None
    if usage_of(program).may_be_refined(code):
        return "one of its calls may reach a refinement"
    if code.unit.has_legacy_text:
        return "its file has text that is neither ASCII nor UTF-8"
    if not facts_of(code).is_reducible:
        return "a jump enters the middle of a loop"
    if eligibility.reaches_past_eval(code):
        return "it reaches past its `eval`"
    if not facts_of(code).is_manageable(0, len(code.instructions)):
        return f"it has over {LONGEST_NATIVE:,} instructions or arguments, or nests over {DEEPEST_NATIVE} deep"
    calls = ((reflective_name(block, each), each.line) for block, each in facts_of(code).placed_family())
    return next(f"`{name}` at line {line} needs its frame" for name, line in calls if name)


def _receivers(call: Instruction, contexts: list[Context]) -> Prediction:
    return union(context.operands[call.position][0] for context in contexts if call.position in context.operands)


def dynamic_call(program: Program, call: Instruction, contexts: list[Context]) -> Note:
    """For a `send`, `super` or `yield` that native code makes through a cache."""
    if call.op == "yield":
        return Note(Topic.DYNAMIC, "yield: the block is not known here, since the method is not inlined")
    if call.op != "send":
        return Note(Topic.DYNAMIC, "super: the next method is not known here")
    name, receivers = call.name, _receivers(call, contexts)
    if UNKNOWN in receivers or not receivers:
        return Note(Topic.DYNAMIC, f"{name}: the receiver's class is not predicted")
    classes = by_class(receivers)
    found = [method for klass in classes if (method := klass.lookup(name))]
    if not found:
        where = describe(receivers)
        return Note(Topic.DYNAMIC, f"{name}: not found in {where}: it may reach method_missing, or be defined later")
    if all(method.code and method.code.unit.is_core for method in found):
        return Note(Topic.CORE, " | ".join(sorted({method.label for method in found})))
    return Note(Topic.DYNAMIC, f"{name}: {_obstacle(program, call, found, contexts)}")


def _obstacle(program: Program, call: Instruction, methods: list[Method], contexts: list[Context]) -> str:
    for method in methods:
        if method.definition.kind is MethodKind.BUILTIN:
            wanted = {"new": "`initialize` cannot be called directly", "call": "the Proc is not known here"}
            wanted[""] = f"{method.label} is in a C extension"
            return wanted.get(method.definition.data, "the name that is sent is not predicted")
        if method.definition.kind is MethodKind.BLOCK:
            return f"{method.label} comes from define_method, and is not inlined"
        if method.code and (reason := stays_on_vm(program, method.code)):
            return f"{method.label} stays on the VM, since {reason}"
        if method.code and eligibility.is_cold_library_code(program, method.code):
            return f"{method.label} is in the standard library, and is not inlined"
    if call.flags & _SPLATS:
        return "the arguments are splatted"
    if len(by_class(_receivers(call, contexts))) > 1:
        return f"the receiver may be {describe(_receivers(call, contexts))}"
    callees = (callee for context in contexts for callee in context.callees.get(call.position, {}).values())
    if all(callee.heat <= 0 for callee in callees):
        return f"{methods[0].label} is not expected to be hot"
    return f"{methods[0].label} cannot be given these arguments directly"
