"""Predicts the result of a call, by choosing the callee's context and passing the arguments to it.

A user's method has a context for each receiver class, each pattern of Integer and Float arguments, and each block.
A core method has one for each call site when containers or blocks pass through it, and otherwise one for each set of
arguments.
"""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from pyrope.abi.objects import MethodKind
from pyrope.analysis.predict import conventions, fast_paths
from pyrope.analysis.predict.atoms import ANYTHING, NOTHING, UNDEFINED, UNKNOWN, Atom, Prediction, union
from pyrope.analysis.predict.context import Call, Context
from pyrope.analysis.predict.heap import Heap
from pyrope.analysis.program import binding, records
from pyrope.analysis.program.classes import ClassModel, Method
from pyrope.analysis.program.model import Program
from pyrope.vm.instructions.fast_paths import ANY, WORD
from pyrope.vm.instructions.reader import Code, Instruction
from pyrope.vm.primitives import table

if TYPE_CHECKING:
    from pyrope.analysis.predict.predictor import Predictor

# How far calls within the core are followed.
_CORE_DEPTH = 6
_ITERATOR_DEPTH = 16
_PREDICATE_DEPTH = 2
_SMALL = 16
_INLINABLE_BODY = 60  # of a `define_method`

# An operand with more classes than this is not followed into each one's operator, which would add no precision.
_MIXTURE = 2

# With an unknown receiver, a name that this few of the user's classes define is taken to mean one of them.
_GUESS_LIMIT = 12
_LIBRARY_GUESS_LIMIT = 1

_ANSWERS = ("==", "eql?", "same_key?", "alike?")
_REBINDING_CALLS = ("instance_eval", "instance_exec", "class_eval", "class_exec", "module_eval", "module_exec")
_DEFINING_CALLS = ("define_method", "define_singleton_method")
_CLASS_MAKERS = (("Struct", "new"), ("Data", "define"), ("Class", "new"), ("Module", "new"))
_UNFOLLOWED_CALLS = ("p", "pp", "puts", "print", "printf", "warn", "require", "require_relative")
# Large, and no value of the user's comes back out of them.
_UNFOLLOWED_MODULES = (
    "Backtrace",
    "Errors",
    "Exceptions",
    "Format",
    "Lock",
    "Methods",
    "OpenMode",
    "Packer",
    "Pattern",
    "Recursion",
    "Transcode",
    "WaitList",
    "Warnings",
)
_UNFOLLOWED_METHODS = frozenset(
    {"Marshal.load", "Marshal.dump", "Marshal#load", "Marshal#dump"}
    | {f"Internal::Stream#{name}" for name in ("check", "close", "flush", "release", "write")}
)
_REDUCING_OPERATORS = ("%", "&")


def by_class(receivers: Prediction) -> dict[ClassModel, Prediction]:
    groups: dict[ClassModel, set[Atom]] = {}
    for atom in sorted(receivers):
        if atom.klass:
            groups.setdefault(atom.klass, set()).add(atom)
    return {klass: frozenset(group) for klass, group in groups.items()}


def guessed_classes(program: Program, code: Code, name: str) -> list[ClassModel]:
    is_library = program.observations.is_sole_guide(code)
    if code.unit.is_core or (is_library and not program.observations.is_estimate):
        return []
    if is_library and any(program.builtin[each].lookup(name) for each in ("Array", "Hash", "String")):
        return []
    classes = program.user_classes_answering(name)
    return classes if len(classes) <= (_LIBRARY_GUESS_LIMIT if is_library else _GUESS_LIMIT) else []


@cache
def _makes_container(code: Code) -> bool:
    """If its callers shared it, they would all seem to share what they put in its result."""
    return any(
        each.op in ("new_array", "new_hash")
        or (each.op == "primitive" and table.load()[each.name].result in ("Array *", "Hash *"))
        for each in code.instructions
    )


def _counts(iterator: Context) -> bool:
    return iterator.is_core and iterator.method is not None and iterator.method.receiver.name in ("Integer", "Range")


class Calls:
    def __init__(self, predictor: "Predictor", context: Context) -> None:
        self.predictor = predictor
        self.program = predictor.program
        self.atoms = predictor.atoms
        self.context = context
        self.heap = Heap(predictor, context)

    def send_or_take_fast_path(
        self, instruction: Instruction, receiver: Prediction, call: Call, index: int | None
    ) -> Prediction:
        group = fast_paths.group_for(self.program, instruction, self.context.is_core)
        if not group:
            return self.send(instruction, receiver, instruction.name, call)
        is_users = not self.context.is_core
        if is_users and fast_paths.expects_only_integers(self.atoms, instruction.name, receiver, call.arguments):
            wide = [types & {self.atoms.bignum} for types in (receiver, *call.arguments)]
            is_narrowed = instruction.name == "&" and self.atoms.expected(call.arguments[0]) == {self.atoms.word}
            return frozenset([self.atoms.word]) | (NOTHING if is_narrowed else union(wide))
        if instruction.name == "[]":
            self.heap.part(receiver, "default_proc")
        choice = fast_paths.choose(self.atoms, group, receiver, call.arguments)
        is_mixture = self.atoms.word in receiver and len(by_class(receiver - self.atoms.nils)) > _MIXTURE
        others = frozenset(
            atom for atom in choice.other_receivers if not (is_mixture and atom.klass and atom.klass.is_core)
        )
        result = ANYTHING if others != choice.other_receivers else NOTHING
        result |= self.send(
            instruction, others | (receiver & ANYTHING if choice.is_open else NOTHING), instruction.name, call
        )
        for path in choice.paths:
            taking = frozenset(
                atom for atom in receiver if atom is UNKNOWN or path.operands[0] in (ANY, self.atoms.operand_kind(atom))
            )
            result |= self.heap.primitive(
                instruction, table.by_c_name()[path.primitive], [taking, *call.arguments], index
            )
        if choice.paths and table.by_c_name()[choice.paths[0].primitive].result == "bool":
            return result - ANYTHING
        if instruction.name in _REDUCING_OPERATORS and self.atoms.expected(call.arguments[0]) == {self.atoms.word}:
            return result - {self.atoms.bignum}
        is_indexing = instruction.name in ("[]", "[]=") or all(path.operands[0] != WORD for path in choice.paths)
        return result | ANYTHING if choice.is_open and not is_indexing else result

    def send(self, instruction: Instruction, receiver: Prediction, name: str, call: Call) -> Prediction:
        result = NOTHING
        if UNKNOWN in receiver:
            result, self.context.calls_unseen = ANYTHING, True
            receiver |= {self.atoms.instance(klass) for klass in guessed_classes(self.program, self.context.code, name)}
        for klass, group in by_class(receiver).items():
            if method := klass.lookup(name):
                result |= self._call_method(instruction, method, group, call)
            elif (missing := klass.lookup("method_missing")) and not missing.definition.owner.is_core:
                arguments = [frozenset([self.atoms.symbol(name)]), *call.arguments]
                result |= self._call_method(instruction, missing, group, replace(call, arguments=arguments))
            elif not self.program.knows_all_methods(klass):
                result |= ANYTHING
        is_users = not self.context.is_core or instruction.op == "yield"  # as by `&:to_i`
        return conventions.by_name(self.program, self.atoms, name, result) if is_users else result

    def send_super(self, instruction: Instruction, receiver: Prediction, call: Call) -> Prediction:
        current = self.context.method
        method = current and current.receiver.lookup(current.definition.name, current)
        return self._call_method(instruction, method, receiver, call) if method else ANYTHING

    def _call_method(self, instruction: Instruction, method: Method, receiver: Prediction, call: Call) -> Prediction:
        definition = method.definition
        if (
            self.context.is_core
            and method.called_as in _ANSWERS
            and self.context.depth > 1
            and definition.owner.is_core
        ):
            self.context.calls_unseen = True
            return self.atoms.booleans
        is_plain_call = call.splat is None and call.keyword_splat is None
        if is_plain_call and (
            made := records.construction(method, len(call.arguments) - len(call.keywords), call.keywords)
        ):
            record = frozenset([self.atoms.instance(made.klass)])
            self._initialize_record(records.members(made.klass), record, call)
            return record
        if is_plain_call and call.block <= self.atoms.nils:
            view = records.view(method, len(call.arguments) - len(call.keywords), call.keywords)
            if view and (view is not records.View.CHANGED or records.copying(method.receiver)):
                return self._record_view(instruction, view, method.receiver, receiver, call)
        if not self.program.describes(method, not call.block <= self.atoms.nils):
            return ANYTHING
        match definition.kind:
            case MethodKind.READER:
                return self.heap.ivar(receiver, definition.data)
            case MethodKind.WRITER:
                self.heap.set_field(receiver, definition.data, union(call.arguments))
                return union(call.arguments)
            case MethodKind.BUILTIN:
                return self._builtin(instruction, method, receiver, call)
            case MethodKind.BLOCK:
                return self._call_defined_method(instruction, method, receiver, call)
        if (
            definition.code
            and definition.code.unit.is_core
            and (result := self._intrinsic(instruction, method, receiver, call)) is not None
        ):
            self.context.calls_unseen = True
            return result
        callee = self._context_for(instruction, method, receiver, call)
        if isinstance(callee, Context):
            result = self._enter(instruction, method, callee, receiver, call)
            return conventions.by_method(self.program, method, call.arguments, result)
        self.context.calls_unseen = True
        return callee

    def _call_defined_method(
        self, instruction: Instruction, method: Method, receiver: Prediction, call: Call
    ) -> Prediction:
        """Methods that share a block get a context each, if something is known of the variables around it."""
        bodies = self.predictor.blocks_of.get(method.code)
        if not bodies:
            return ANYTHING
        block, captured = bodies[0].block, method.definition.captured
        is_inlinable = block and len(block.code.instructions) <= _INLINABLE_BODY and not block.facts.outer_written(1)
        if captured is None or not block or not is_inlinable or not self.predictor.follows(method, self.context):
            return self.invoke(instruction, frozenset(bodies), call, receiver)
        context = self.predictor.context(method, block.code, block.method, block.outer, 0)
        context.is_lambda = True
        context.given = {place: frozenset([self.atoms.literal(value)]) for place, value in captured}
        return self._enter(instruction, method, context, receiver, call)

    def _intrinsic(
        self, instruction: Instruction, method: Method, receiver: Prediction, call: Call
    ) -> Prediction | None:
        """Core methods whose Ruby says little about where values go."""
        name = method.definition.name
        if name in _REBINDING_CALLS:
            arguments = call.arguments if name.endswith("exec") else [receiver]
            return self.invoke(
                instruction, call.block, replace(call, arguments=arguments, block=frozenset([self.atoms.nil])), receiver
            )
        if name in _DEFINING_CALLS:
            owner = method.receiver.attached if name == "define_method" else method.receiver
            for block in (atom.block for atom in call.block if atom.block and owner):
                assert owner
                block.rebound_self |= set(map(self.atoms.instance, [owner, *owner.subclasses]))
            return frozenset([self.atoms.named("Symbol")])
        if name == "lambda":
            for block in (atom.block for atom in call.block if atom.block):
                block.is_lambda = True
            return call.block
        if name in ("dup", "clone", "freeze", "itself"):
            return receiver
        if name in ("check_call", "check_missing_call", "ask_respond_to"):
            return frozenset([UNKNOWN, UNDEFINED])
        if method.label in ("Kernel#format", "Kernel#sprintf", "String#%", "Array#pack"):
            return frozenset([self.atoms.named("String")])
        if name in ("raise", "%raise", "fail", "throw", "exit", "abort"):
            return NOTHING
        if method.label == "Array#flatten" and not call.arguments and self.program.units:
            return self.heap.flattened(instruction.position, receiver)
        if method.label == "Kernel#respond_to?":
            return self.atoms.booleans
        if method.definition.owner.name == "Method" or method.label in ("Kernel#method", "Kernel#public_method"):
            return ANYTHING
        if name == "inspect":
            return frozenset([self.atoms.named("String")])
        owner = method.definition.owner.attached or method.definition.owner
        if (
            name in _UNFOLLOWED_CALLS
            or method.label in _UNFOLLOWED_METHODS
            or owner.name.removeprefix("Internal::") in _UNFOLLOWED_MODULES
            or (method.definition.owner.name == "Module" and name not in ("===", "name"))
        ):
            return ANYTHING
        if method.called_as == "initialize" and records.is_record_method(method):
            return self._initialize_record(records.members(method.receiver), receiver, call)
        return ANYTHING if self._defines_class(instruction, method, call) else None

    def _record_view(
        self, instruction: Instruction, view: records.View, klass: ClassModel, receiver: Prediction, call: Call
    ) -> Prediction:
        if view is records.View.CHANGED:
            for name, types in zip(call.keywords, call.arguments, strict=True):
                self.heap.set_field(receiver, f"@%{name}", types)
            return receiver
        key = (instruction.position, klass)
        members = {name: self.heap.ivar(receiver, f"@%{name}") for name in records.member_names(klass)}
        if view is records.View.VALUES:
            return frozenset([self.heap.array(key, list(members.values()))])
        entries = ((frozenset([self.atoms.symbol(name)]), types) for name, types in members.items())
        return frozenset([self.heap.hash(key, entries)])

    def _initialize_record(self, members: list[str], receiver: Prediction, call: Call) -> Prediction:
        count = len(call.arguments) - len(call.keywords)
        given = dict(zip(members, call.arguments[:count], strict=False))
        given |= {f"@%{name}": types for name, types in zip(call.keywords, call.arguments[count:], strict=True)}
        for member in members:
            loose = self.heap.entry(call.keyword_splat or NOTHING, member.removeprefix("@%")) | (call.splat or NOTHING)
            is_left_out = member not in given and call.splat is None and call.keyword_splat is None
            self.heap.set_field(
                receiver, member, frozenset([self.atoms.missing]) if is_left_out else given.get(member, loose)
            )
        return frozenset([self.atoms.nil])

    def _defines_class(self, instruction: Instruction, method: Method, call: Call) -> bool:
        maker = method.receiver.attached
        if not maker or not maker.is_core or (maker.name, method.called_as) not in _CLASS_MAKERS:
            return False
        for atom in call.block:
            made = self.program.bodies.get(atom.block.code) if atom.block else None
            if made and made.metaclass:
                owner = frozenset([self.atoms.instance(made.metaclass)])
                self.invoke(instruction, frozenset([atom]), Call([owner], frozenset([self.atoms.nil])), owner)
        return True

    def _builtin(self, instruction: Instruction, method: Method, receiver: Prediction, call: Call) -> Prediction:
        match method.definition.data:
            case "new" if (klass := method.receiver.attached) and not self._defines_class(instruction, method, call):
                made = frozenset([self.heap.instance(instruction.position, klass)])
                self.send(instruction, made, "initialize", call)
                return made
            case "call":
                return self.invoke(instruction, receiver, call)
            case "send" | "public_send" if call.arguments and len(call.arguments) > len(call.keywords):
                return self.send_by_name(
                    instruction, receiver, call.arguments[0], replace(call, arguments=call.arguments[1:])
                )
        return ANYTHING

    def send_by_name(self, instruction: Instruction, receiver: Prediction, names: Prediction, call: Call) -> Prediction:
        known = (atom.symbol for atom in sorted(self.atoms.expected(names)))
        return union(self.send(instruction, receiver, name, call) if name else ANYTHING for name in known)

    def _context_for(
        self, instruction: Instruction, method: Method, receiver: Prediction, call: Call
    ) -> Context | Prediction:
        """Or the result, for a call that is not followed."""
        assert method.code
        predictor, caller = self.predictor, self.context
        if not method.code.unit.is_core:
            if not predictor.enters(method.code, any(atom.block for atom in call.block)):
                return ANYTHING
            if self._has_unseen_callers(method.code):
                call = replace(call, arguments=[])
            if not all(call.arguments) and not predictor.is_guessing:
                predictor.postponed[caller] = None
                return NOTHING
            numeric = (frozenset([self.atoms.word]), frozenset([self.atoms.float]))
            pattern = tuple(types if types in numeric else None for types in map(self.atoms.expected, call.arguments))
            blocks = frozenset(atom.block.code for atom in call.block if atom.block)
            key: object = (method, pattern if any(pattern) else None, blocks)
            return predictor.context(key, method.code, method, None, 0) if predictor.follows(key, caller) else ANYTHING
        operands = (receiver, call.block, call.splat or NOTHING, call.keyword_splat or NOTHING, *call.arguments)
        depth = caller.depth + 1
        has_block = any(atom.block for atom in call.block)
        is_cloned = (
            has_block
            or (bool(self.program.units) and _makes_container(method.code))
            or method.definition.owner.name == "#<Class:Internal::Enumerators>"
            or any(atom.is_site or atom.block for types in operands for atom in types)
        )
        key = (caller, instruction.position, method) if is_cloned else (method, operands, *call.keywords)
        is_predicate = method.called_as == "==" or (method.called_as.endswith("?") and bool(call.arguments))
        is_small = len(method.code.instructions) <= _SMALL
        limit = (
            _ITERATOR_DEPTH
            if has_block
            else _ITERATOR_DEPTH
            if is_small
            else _PREDICATE_DEPTH
            if is_predicate
            else _CORE_DEPTH
        )
        is_recursive = not has_block and method.code in caller.trail
        if (key in predictor.contexts or (depth <= limit and not is_recursive)) and predictor.follows(key, caller):
            callee = predictor.context(key, method.code, method, None, depth)
            callee.trail = callee.trail or (*caller.trail, method.code)
            callee.is_seen_hot |= caller.is_seen_hot
            return callee
        return self.atoms.booleans if is_predicate else ANYTHING

    def _has_unseen_callers(self, code: Code) -> bool:
        """And no profile to show what those pass."""
        return self.program.observations.is_estimate and self.program.observations.is_sole_guide(code)

    def _enter(
        self, instruction: Instruction, key: object, callee: Context, receiver: Prediction, call: Call
    ) -> Prediction:
        parameters = self.parameters(callee, call, is_strict=callee.outer is None or callee.is_lambda)
        if parameters is None:
            return NOTHING
        if self._has_unseen_callers(callee.code) and not (callee.outer and _counts(self.context)):
            rest = callee.code.required + callee.code.optional if callee.code.rest else None
            parameters = [types if index == rest else types | ANYTHING for index, types in enumerate(parameters)]
        self.context.callees.setdefault(instruction.position, {})[key] = callee
        self.predictor.enter(callee, [receiver, call.block, *parameters])
        return self.heap.read(callee.result)

    def invoke(
        self, instruction: Instruction, blocks: Prediction, call: Call, new_self: Prediction | None = None
    ) -> Prediction:
        result = NOTHING
        for atom in sorted(blocks):
            if atom.block and atom.block.outer:
                self_types = new_self or atom.block.rebound_self or self.heap.read(atom.block.outer.parameters[0])
                result |= self._enter(instruction, atom, atom.block, self_types, call)
            elif atom.symbol is not None and (call.arguments or call.splat):
                receiver = call.arguments[0] if call.arguments else call.splat or NOTHING
                result |= self.send(instruction, receiver, atom.symbol, replace(call, arguments=call.arguments[1:]))
            elif atom not in self.atoms.nils:
                result |= ANYTHING
        return result

    def parameters(self, callee: Context, call: Call, is_strict: bool) -> list[Prediction] | None:
        code = callee.code
        count = len(call.arguments) - len(call.keywords)
        if call.splat is not None or call.keyword_splat is not None:
            return self._loosely_bound(callee, call)
        if binding.spreads_array(code, count, call.keywords, is_strict):
            return self._spread(callee, call)
        sources = binding.bind(code, count, call.keywords, is_strict)
        return None if sources is None else [self._argument(callee, source, call.arguments) for source in sources]

    def _argument(self, callee: Context, source: binding.Source, arguments: list[Prediction]) -> Prediction:
        match source:
            case int():
                return arguments[source]
            case binding.Rest(items):
                predicted = [self._argument(callee, each, arguments) for each in items]
                return frozenset([self.heap.array(("rest", len(items)), predicted, callee)])
            case binding.KeywordHash(positions):
                return self._keyword_hash(callee, {name: arguments[each] for name, each in positions.items()})
        return frozenset([self.atoms.missing if source is binding.Absent.NIL else UNDEFINED])

    def _keyword_hash(self, callee: Context, named: dict[str, Prediction]) -> Prediction:
        entries = ((frozenset([self.atoms.symbol(name)]), types) for name, types in named.items())
        return frozenset([self.heap.hash("keywords", entries, callee)])

    def _spread(self, callee: Context, call: Call) -> list[Prediction] | None:
        """A block that takes an Array argument apart."""
        arrays = frozenset(
            atom for atom in call.arguments[0] if atom is UNKNOWN or (atom.klass and atom.klass.storage == "Array")
        )
        calls = self.heap.spread(replace(call, arguments=[arrays]))
        if others := call.arguments[0] - arrays:
            calls.append(replace(call, arguments=[others]))
        bound = []
        for each in calls:
            if each.splat is not None:
                bound.append(self._loosely_bound(callee, each))
            elif (sources := binding.bind(callee.code, len(each.arguments), [], is_strict=False)) is not None:
                bound.append([self._argument(callee, source, each.arguments) for source in sources])
        return [union(column) for column in zip(*bound, strict=True)] if bound else None

    def _loosely_bound(self, callee: Context, call: Call) -> list[Prediction]:
        code = callee.code
        count = len(call.arguments) - len(call.keywords)
        positional = call.arguments[:count] + [call.splat or NOTHING] * code.positional_count
        named = dict(zip(call.keywords, call.arguments[count:], strict=True))
        hashes = call.keyword_splat or NOTHING
        if hashes and not binding.takes_keywords(code):
            positional = [*call.arguments[:count], *(each | hashes for each in positional[count:])]
        parameters = [
            positional[index] | {UNDEFINED} if index >= code.required else positional[index]
            for index in range(code.required + code.optional)
        ]
        if code.rest:
            rest = self.heap.site("rest", self.atoms.builtin["Array"], callee)
            self.predictor.add(rest.field("elements"), union(positional[len(parameters) :]))
            parameters.append(frozenset([rest]))
        parameters += [union(positional)] * code.post
        for name, is_required in zip(code.keywords, code.keywords_required, strict=True):
            parameters.append(
                named.pop(name, NOTHING) or self.heap.entry(hashes, name) | (NOTHING if is_required else {UNDEFINED})
            )
        if code.keyword_rest:
            parameters.append(self._keyword_hash(callee, named) | hashes)
        return parameters
