"""Reads from the core's bytecode what each of its parts can reach, as the rules of `toolchain/reach/rules.py`.

A method is reached once its unit, its class and its name are. So `def self.to_sym(value) = name_to_sym(value)`, in
the module `Internal::Convert` and code 9 of unit 3, gives:

    unit 3, Convert.to_sym          ->  code 3 9
    unit 3, value Convert, to_sym   ->  code 3 9
    code 3 9                        ->  Convert.name_to_sym
"""

from collections import defaultdict
from dataclasses import dataclass, field

from pyrope.abi import image_format
from pyrope.toolchain.reach.operands import Makers, called_name, constant_name, literal_name, method_around, with_makers
from pyrope.toolchain.reach.rules import Rule
from pyrope.vm.instructions.reader import Code, Instruction, Unit

# These name a method or a constant without using it.
_DECLARATIONS = frozenset(
    """private public protected module_function private_class_method public_class_method private_constant
    deprecate_constant undef_method remove_method ruby2_keywords attr_reader attr_writer attr_accessor undef_in_scope
    shortcut_install define_builtin own""".split()  # noqa: SIM905
)
_ALIASES = ("alias_in_scope", "alias_method", "global_alias")
_CALLS = ("send", "runtime_call", "primitive")
# Called on a module, these can call its other methods or give it away.
_REFLECTIVE = ("__send__", "method", "singleton_class", "itself", "tap", "then", "instance_exec")

Steps = list[tuple[Instruction, Makers]]


@dataclass(frozen=True)
class Scope:
    """A class or a module, or its singleton class."""

    path: tuple[str, ...] = ()
    is_class: bool = False
    is_singleton: bool = False

    @property
    def name(self) -> str:
        return self.path[-1] if self.path else ""

    @property
    def is_hidden_module(self) -> bool:
        """Users cannot name it, and nothing inherits its singleton methods."""
        return len(self.path) > 1 and self.path[0] == "Internal" and not self.is_class


@dataclass
class Part:
    """What runs together: a method with its blocks, a unit's class bodies, or the hooks of a global variable."""

    fact: str
    label: str
    scope: Scope = Scope()
    name: str = ""
    results: set[str] = field(default_factory=set)
    hot_results: set[str] = field(default_factory=set)  # but for error paths and tests of types
    own_calls: set[str] = field(default_factory=set)  # the names that it sends to `self`
    block_calls: set[str] = field(default_factory=set)  # those that its blocks send, and so perhaps often

    @property
    def is_public(self) -> bool:
        return self.scope.path[:1] != ("Internal",) and not self.name.startswith("%")


class CoreReader:
    def __init__(self, units: list[Unit]) -> None:
        self.parts: list[Part] = []
        self.rules: list[Rule] = []  # those that lead to parts. The first condition is the part that defines it.
        self.aliases: list[tuple[str, str, Scope]] = []  # each new name, with the old one
        self.primitives: dict[int, set[str]] = defaultdict(set)
        self._bodies: list[tuple[Code, Steps, Part, Scope]] = []
        self._singleton_methods: set[str] = set()
        self._constants: dict[str, set[object]] = defaultdict(set)
        for unit in units:
            self._add(unit.code(0), self._part(f"unit {unit.number}", unit.path), Scope())
        for body in self._bodies:
            self._read(*body)

    def _part(self, fact: str, label: str, scope: Scope | None = None, name: str = "") -> Part:
        self.parts.append(Part(fact, label, scope or Scope(), name))
        return self.parts[-1]

    def _add(self, code: Code, part: Part, scope: Scope) -> None:
        """Assigns the code, and those inside it, to parts."""
        steps = list(with_makers(code))
        self._bodies.append((code, steps, part, scope))
        hooked = {} if method_around(code) else _hooked_global_by_block(code, steps)
        for instruction, makers in steps:
            if instruction.op == "run_body":
                self._add(instruction.code, part, self._opened(makers[instruction.module], scope, code))
            elif instruction.op == "define_method":
                self._define(instruction, part, scope)
            elif instruction.op == "set_constant":
                self._constants[instruction.name].add(instruction)
            elif instruction.op == "make_block" and (name := hooked.get(instruction.code)):
                hook = self._part(f"code {code.unit.number} {instruction.code.index}", name)
                self.rules.append(((part.fact, name), (hook.fact,)))
                self._add(instruction.code, hook, scope)
            elif instruction.op == "make_block":
                self._add(instruction.code, part, scope)

    def _opened(self, opening: Instruction, outer: Scope, code: Code) -> Scope:
        if opening.which == image_format.OPEN_SINGLETON_CLASS:
            is_own = opening.scope == image_format.SELF_REGISTER and code.kind == image_format.KIND_CLASS_BODY
            return Scope(outer.path, outer.is_class, True) if is_own and not outer.is_singleton else Scope()
        path = (*outer.path, opening.name) if opening.scope == image_format.NO_REGISTER else (opening.name,)
        self._constants[opening.name].add(path)
        return Scope(path, opening.which == image_format.OPEN_CLASS)

    def _define(self, definition: Instruction, part: Part, scope: Scope) -> None:
        code, name = definition.code, definition.name
        if definition.owner in (image_format.NO_REGISTER, image_format.SELF_REGISTER):
            is_direct = code.parent is not None and code.parent.kind == image_format.KIND_CLASS_BODY
            is_singleton = scope.is_singleton or definition.owner == image_format.SELF_REGISTER
            owner = Scope(scope.path, scope.is_class, is_singleton) if is_direct else Scope()
        else:
            owner = Scope()
        label = f"{owner.name}{'.' if owner.is_singleton else '#'}{name}"
        method = self._part(f"code {code.unit.number} {code.index}", label, owner, name)
        needed = [owner.name] if owner.name else []
        if owner.is_singleton:
            self._singleton_methods.add(label)
            self.rules.append(((part.fact, label), (method.fact,)))
            needed = [f"value {owner.name}"] if owner.is_hidden_module else needed
        self.rules.append(((part.fact, *needed, name), (method.fact,)))
        self._add(code, method, owner)

    def _read(self, code: Code, steps: Steps, part: Part, scope: Scope) -> None:
        readers: dict[Instruction | None, list[tuple[Instruction, int]]] = defaultdict(list)
        declared: set[Instruction] = set()
        for instruction, makers in steps:
            for place, register in enumerate(instruction.reads):
                readers[makers.get(register)].append((instruction, place))
            if instruction.op in _CALLS and not method_around(code):
                declared.update(self._declare(instruction, makers, scope))
            if instruction.op == "primitive":
                self.primitives[code.unit.number].add(instruction.name)
        doomed = _leading_to_raise(code)
        for instruction, makers in steps:
            uses = [] if instruction in declared else self._uses(instruction, makers, part)
            if constant_name(instruction) and not _is_only_addressed(readers[instruction]):
                uses.append(f"value {instruction.name}")
            places = [place for place, each in enumerate(instruction.reads) if each == image_format.SELF_REGISTER]
            if places and part.scope.is_singleton and not _is_only_addressed([(instruction, each) for each in places]):
                uses.append(f"value {part.scope.name}")
            part.results.update(uses)
            if instruction.op == "send" and instruction.receiver == image_format.SELF_REGISTER:
                part.own_calls.add(instruction.name)
            if instruction.op == "send" and code.kind == image_format.KIND_BLOCK:
                part.block_calls.add(instruction.name)
            is_tested = constant_name(instruction) and any(_tests_type(*each) for each in readers[instruction])
            if instruction.position not in doomed and not is_tested and instruction.op != "load_symbol":
                part.hot_results.update(uses)

    def _declare(self, call: Instruction, makers: Makers, scope: Scope) -> list[Instruction]:
        """Returns the Symbols among its arguments that it does not use."""
        symbols = [maker for each in call.arguments if (maker := makers.get(each)) and maker.op == "load_symbol"]
        if call.name in _ALIASES and len(symbols) == 2:
            self.aliases.append((symbols[0].name, symbols[1].name, scope))
            return symbols
        return symbols[:1] if _is_hook(call, makers) else symbols if call.name in _DECLARATIONS else []

    def _uses(self, instruction: Instruction, makers: Makers, part: Part) -> list[str]:
        match instruction.op:
            case "send":
                is_own = instruction.receiver == image_format.SELF_REGISTER
                is_own &= part.scope.is_singleton and part.scope.is_hidden_module
                receiver = part.scope.name if is_own else constant_name(makers.get(instruction.receiver))
                label = f"{receiver}.{instruction.name}"
                if label not in self._singleton_methods:
                    return [called_name(instruction)]
                is_certain = is_own or len(self._constants[receiver or ""]) == 1
                return [label] if is_certain else [label, called_name(instruction)]
            case "runtime_call":
                return [f"Runtime.{instruction.name}"]
            case "load_symbol" if instruction.name[:1].isupper():
                return [instruction.name, f"value {instruction.name}"]
            case "primitive":
                return [f"primitive {instruction.name}"]
            case "super":
                return [part.name]
            case "load_symbol" | "get_constant" | "get_scoped_constant" | "get_global" | "set_global":
                return [instruction.name]
        return []


def _is_hook(call: Instruction, makers: Makers) -> bool:
    return call.op == "send" and constant_name(makers.get(call.receiver)) == "Globals" and bool(call.arguments)


def _hooked_global_by_block(code: Code, steps: Steps) -> dict[Code, str]:
    """The blocks in `Globals.virtual(:$name, -> { }, -> { })` and its like run only when that variable is used."""
    hooked = {}
    for instruction, makers in steps:
        if _is_hook(instruction, makers) and (name := literal_name(makers.get(instruction.arguments[0]))):
            for maker in map(makers.get, instruction.reads):
                if maker and maker.op == "send" and maker.name == "proc":
                    maker = code.instructions[maker.position - 1]
                if maker and maker.op == "make_block":
                    hooked[maker.code] = name
    return hooked


def _is_only_addressed(readers: list[tuple[Instruction, int]]) -> bool:
    """Whether a module only has its methods called and its constants read. Each reader is with the operand's place."""
    return bool(readers) and all(
        place == 0 and each.op in ("send", "get_scoped_constant") and each.name not in _REFLECTIVE
        for each, place in readers
    )


def _tests_type(reader: Instruction, place: int) -> bool:
    return reader.op in ("send", "primitive") and reader.name in (("kind_of?", "same?", "is_a?") if place else ("===",))


def _leading_to_raise(code: Code) -> set[int]:
    doomed: set[int] = set()
    for each in reversed(code.instructions):
        if (each.op == "send" and each.name == "%raise") or (each.successors and doomed.issuperset(each.successors)):
            doomed.add(each.position)
    return doomed
