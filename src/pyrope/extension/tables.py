"""Numbers all that the C and the Ruby of an extension share, and writes the tables that ruby/ reads."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

from pyrope.abi import image_format
from pyrope.abi.objects import MethodKind
from pyrope.analysis.program import records
from pyrope.analysis.program.classes import ClassModel, Method, Symbol
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.model import enclosing
from pyrope.backend.numbering import Numbering
from pyrope.extension.definitions import Definition
from pyrope.extension.fast_paths import ALSO_CALLED
from pyrope.extension.model import GENERAL_OWNERS, HostProgram
from pyrope.extension.ruby_code import CodeWriter, clauses, constant_text
from pyrope.extension.ruby_text import ruby_value
from pyrope.optimizer.ssa.assumptions import Assumption, Kind
from pyrope.vm.instructions.reader import Code, Instruction

_STORAGES = ("Integer", "Float", "Symbol", "NilClass", "TrueClass", "FalseClass", "String", "Array", "Hash")

_INNER_KINDS = (image_format.KIND_METHOD, image_format.KIND_BLOCK)

Row = tuple[object, ...]
Key = TypeVar("Key")


def _number(table: dict[Key, int], key: Key) -> int:
    return table.setdefault(key, len(table))


class Tables(Numbering):
    program: HostProgram

    def __init__(self, program: HostProgram, definitions: dict[Code, Definition], bridge: str) -> None:
        self.program, self.definitions, self.bridge = program, definitions, bridge
        self.prefix, self.functions, self.classes = "", {}, {}
        self.literals = {"self": 0, '"a"': 1}  # the second shows how this Ruby marks a chilled String
        self.constants: dict[Row, int] = {}
        self.facts: dict[Row, int] = {}
        self.needs: list[list[int]] = []  # for each function that CRuby enters, its facts
        self.thunks: dict[Row, int] = {}
        self.sites: list[Row] = []
        self.fields: list[int] = []  # their names among the literals
        self.exits: dict[Row, int] = {}
        self.codes: dict[Code, int] = {}
        self.starts: dict[Code, set[int]] = defaultdict(set)
        self.primitives: dict[str, int] = {}  # those that Ruby calls
        self.block_entries: dict[Code, int] = {}
        self.counters: dict[Instruction, int] = {}  # for recording a profile

    def definition(self, code: Code) -> Definition:
        return next(self.definitions[each] for each in enclosing(code) if each in self.definitions)

    def literal(self, text: str) -> int:
        return _number(self.literals, text)

    def symbol(self, name: str) -> int:
        return self.literal(constant_text(Symbol(name)))

    def class_id(self, klass: ClassModel) -> int:
        return _number(self.classes, klass)

    def code(self, code: Code) -> int:
        return _number(self.codes, code)

    def primitive(self, name: str) -> str:
        return f"primitive{_number(self.primitives, name)}"

    def exit(self, place: str, is_after_call: bool, text: str) -> int:
        return _number(self.exits, (place, is_after_call, text))

    def field(self, name: str | None) -> str:
        self.fields.append(0 if name is None else self.symbol(name))
        return f"&fields[{len(self.fields) - 1}]"

    def thunk(self, code: Code, line: int, text: str) -> int:
        """It has the name, the constants and the lines of the method that the code is in."""
        home = next(each for each in enclosing(code) if each.kind == image_format.KIND_METHOD)
        body = None if code.unit.is_core else self.definition(code).body_index
        label = home.name.replace("%", "__") if code.unit.is_core else home.name
        return _number(self.thunks, (self.symbol(label), body, line, text))

    def site(self, thunk: int, name: str = "", argument_count: int = 0, has_receiver: bool = False) -> str:
        self.sites.append((thunk, self.symbol(name), argument_count, has_receiver))
        return f"&sites[{len(self.sites) - 1}]"

    def link(self, assumption: Assumption) -> str:
        if assumption.is_link:
            return f"literals[{self.literal(constant_text(assumption))}]"
        name, scope, code = assumption.name, assumption.klass, assumption.code
        holder = (
            self.program.constant_holder(code, name)
            if code
            else scope and self.program.scoped_constant_holder(scope, name)
        )
        value = holder.constants[name] if holder and assumption.expected is not None else None
        expected = self.class_id(value) if isinstance(value, ClassModel) else None
        literal = None if value is None or expected is not None else self.literal(constant_text(value))
        bodies = (each.body_index for method, each in self.definitions.items() if self._body(method) is code)
        path = tuple(map(self.symbol, name.split("::")))
        row = (next(bodies, None), scope and self.class_id(scope), path, expected, literal)
        return f"constants[{_number(self.constants, row)}]"

    def _body(self, method: Code) -> Code:
        return next(each for each in enclosing(method) if each.kind not in _INNER_KINDS)

    def need(self, assumptions: Iterable[Assumption]) -> str:
        """The flag that tells whether they all hold."""
        self.needs.append(sorted({_number(self.facts, fact) for each in assumptions for fact in self._facts(each)}))
        return f"is_valid[{len(self.needs) - 1}]"

    def _facts(self, assumption: Assumption) -> list[Row]:
        """Each is a class, the name of a test in ruby/linking.rb, and the test's arguments."""
        klass = assumption.klass
        if klass is None or klass is self.program.runtime.metaclass or assumption.kind is Kind.ASSUME_CONSTANT:
            return []  # hooks.rb stands for the runtime's reports of tracing and reflection
        members = records.member_names(klass)
        match assumption:
            case Assumption(kind=Kind.ASSUME_FAST_PATHS):
                return [self._built_in(klass, assumption.name)]
            case Assumption(kind=Kind.ASSUME_METHOD, method=Method() as method):
                others = ALSO_CALLED.get(method.label, [])
                return [
                    *self._method_facts(method),
                    *(self._built_in(self.program.builtin[each], name) for each, name in others),
                ]
            case Assumption(kind=Kind.ASSUME_ANCESTOR, expected=ClassModel() as ancestor):
                return [(self.class_id(klass), Symbol("inherits?"), self.class_id(ancestor), assumption.is_true)]
            case Assumption(kind=Kind.ASSUME_LAYOUT) if members and not klass.is_core:
                return [(self.class_id(klass), Symbol("members?"), tuple(map(self.symbol, members)))]
        assert assumption.kind is Kind.ASSUME_LAYOUT, assumption
        return [(self.class_id(klass), Symbol("allocates?"))] if assumption.name else []

    def _built_in(self, klass: ClassModel, name: str) -> Row:
        visibility = "private" if name.startswith("initialize") else "public"
        return self.class_id(klass), Symbol("reaches?"), self.symbol(name), Symbol(visibility), 0, Symbol("core?"), None

    def _method_facts(self, method: Method) -> list[Row]:
        klass, definition, first, hops = method.receiver, method.definition, method, 0
        if self.program.is_enumerator(klass.attached or klass) and method.called_as in ("new", "initialize"):
            return []
        if method.called_as == "%positional?":
            return [(self.class_id(klass), Symbol("keywords?"), definition.name != method.called_as)]
        if self.program.is_helper(method):
            return []
        while first.after:
            first, hops = first.after, hops + 1
        test: Row
        if definition.kind in (MethodKind.READER, MethodKind.WRITER):
            kind = "member?" if definition.data.startswith("@%") else "attribute?"
            test = (Symbol(kind), self.symbol(definition.name), int(definition.kind is MethodKind.WRITER))
        elif method.code and not method.code.unit.is_core:
            test = (Symbol("code?"), self.definitions[method.code].index)
        elif definition.name in ("new", "[]"):
            test = (Symbol("allocator?"),)
        else:
            is_inherited = definition.owner.name in GENERAL_OWNERS and not (klass.is_core and not klass.attached)
            test = (Symbol("core?"), self.class_id(definition.owner) if is_inherited else None)
        visibility = "private" if first.called_as == "initialize" else first.definition.visibility.name.lower()
        return [
            (self.class_id(klass), Symbol("reaches?"), self.symbol(first.called_as), Symbol(visibility), hops, *test)
        ]

    def _class_row(self, klass: ClassModel) -> Row:
        kind = "singleton" if klass.attached else "core" if klass.is_core else "class"
        name = "Enumerator" if self.program.is_enumerator(klass.attached or klass) else (klass.attached or klass).name
        if klass is self.program.main or klass in self.program.stand_ins.values():
            kind, name = "main" if klass.is_core else "stand_in", "Object"
        storage = Symbol(klass.storage) if klass.storage in _STORAGES else None
        return Symbol(kind), [self.symbol(each) for each in name.split("::")], storage

    def code_rows(self) -> list[Row]:
        """Writing one code may add its blocks. Call this once all exits are written."""
        rows: list[Row] = []
        while len(rows) < len(self.codes):
            code = list(self.codes)[len(rows)]
            thunk = self.thunk(code, *CodeWriter(self, code).write(self.starts[code]))
            is_returned_to = code.kind == image_format.KIND_METHOD and facts_of(code).has_returning_block
            rows.append((thunk, code.register_count, is_returned_to, clauses(code)))
        return rows

    def ruby(self, others: dict[str, object]) -> bytes:
        """Call this last."""
        methods = sorted(self.definitions.items(), key=lambda each: each[1].index)
        tables = {
            "CLASSES": list(map(self._class_row, self.classes)),
            "METHODS": {each.index: (self.symbol(code.name), code.line, each.has_super) for code, each in methods},
            "CONSTANTS": list(self.constants),
            "FACTS": list(self.facts),
            "NEEDS": self.needs,
            "THUNKS": list(self.thunks),
            "SITES": self.sites,
            "EXITS": list(self.exits),
            "LITERALS_SOURCE": f"[{', '.join(self.literals)}]",
        }
        return b"".join(b"%b = %b\n" % (name.encode(), ruby_value(rows)) for name, rows in (others | tables).items())
