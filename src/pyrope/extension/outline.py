"""Reads a file's declarations, and drops every other statement from its tree: CRuby alone runs those."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pyrope.extension.target import Target
from pyrope.frontend.syntax import nodes

ModulePath = tuple[bytes, ...]  # Object's is empty

_ATTRIBUTES = (b"attr", b"attr_reader", b"attr_writer", b"attr_accessor")
_VISIBILITIES = (b"public", b"protected", b"private", b"module_function", b"private_class_method")
_MIXINS = (b"include", b"extend", b"prepend")
_CORE_MIXINS = (b"Comparable", b"Enumerable")
_RECORD_MAKERS = ((b"Struct", b"new"), (b"Data", b"define"))
# Running these while the guest loads would repeat what they do in CRuby.
_HOOKS = (b"inherited", b"included", b"extended", b"prepended", b"append_features", b"prepend_features")
_HOOK_ENDINGS = (b"method_added", b"method_removed", b"method_undefined", b"const_added", b"extend_object")


@dataclass(frozen=True)
class Scope:
    path: ModulePath
    nesting: tuple[ModulePath, ...]  # innermost first
    locals: list[bytes]
    is_singleton: bool = False


@dataclass(eq=False)
class Method:
    node: nodes.DefNode
    owner: ModulePath
    is_singleton: bool

    @property
    def title(self) -> str:
        owner = b"::".join(self.owner) + (b"." if self.is_singleton else b"#") if self.owner else b""
        return (owner + self.node.name).decode(errors="replace")


@dataclass(eq=False)
class Constant:
    node: nodes.ConstantWriteNode
    scope: Scope


@dataclass
class Outline:
    modules: list[ModulePath] = field(default_factory=lambda: [()])
    classes: set[ModulePath] = field(default_factory=set)
    methods: list[Method] = field(default_factory=list)
    constants: list[Constant] = field(default_factory=list)
    attributes: set[bytes] = field(default_factory=set)
    module_attributes: set[bytes] = field(default_factory=set)  # those that may be a module's own state
    attribute_calls: list[nodes.CallNode] = field(default_factory=list)
    aliases: dict[bytes, set[bytes]] = field(default_factory=dict)

    def method_names(self) -> set[bytes]:
        return {method.node.name for method in self.methods} | self.attributes | set(self.aliases)


def descendants(node: nodes.Node) -> Iterator[nodes.Node]:
    pending = [node]
    while pending:
        yield (current := pending.pop())
        pending += reversed(current.child_nodes())


def arguments_of(call: nodes.CallNode) -> list[nodes.Node]:
    return call.arguments.arguments if call.arguments else []


def read_outline(program: nodes.ProgramNode, target: Target) -> Outline:
    reader = _Reader(target)
    reader.read_body(program.statements, Scope((), ((),), program.locals))
    return reader.outline


class _Reader:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.outline = Outline()

    def read_body(self, body: nodes.Node | None, scope: Scope) -> None:
        if isinstance(body, nodes.StatementsNode):
            body.body = [statement for statement in body.body if self._keeps(statement, scope)]

    def _keeps(self, node: nodes.Node, scope: Scope) -> bool:
        match node:
            case nodes.DefNode():
                return self._read_method(node, scope)
            case nodes.ModuleNode() | nodes.ClassNode():
                return self._read_module(node, scope)
            case nodes.SingletonClassNode(expression=nodes.SelfNode(), body=nodes.StatementsNode()):
                if not scope.is_singleton:
                    self.read_body(node.body, Scope(scope.path, scope.nesting, node.locals, is_singleton=True))
                    return True
            case nodes.ConstantWriteNode() if not scope.is_singleton:
                if not self._read_record(node, scope):
                    self.outline.constants.append(Constant(node, scope))
                return True
            case nodes.AliasMethodNode():
                return self._read_alias([node.new_name, node.old_name])
            case nodes.CallNode(receiver=None, block=None):
                return self._read_call(node, scope)
        return False

    def _read_method(self, node: nodes.DefNode, scope: Scope) -> bool:
        if node.name in _HOOKS or node.name.endswith(_HOOK_ENDINGS):
            return False
        if node.receiver is not None and (scope.is_singleton or not isinstance(node.receiver, nodes.SelfNode)):
            return False
        self.outline.methods.append(Method(node, scope.path, scope.is_singleton or node.receiver is not None))
        return True

    def _find_module(self, node: nodes.Node | None, scope: Scope) -> ModulePath | None:
        candidates: list[ModulePath] = []
        if isinstance(node, nodes.ConstantReadNode):
            candidates = [(*outer, node.name) for outer in scope.nesting]
        elif isinstance(node, nodes.ConstantPathNode) and node.name is not None:
            parent = () if node.parent is None else self._find_module(node.parent, scope)
            candidates = [] if parent is None else [(*parent, node.name)]
        return next((path for path in candidates if path in self.outline.modules), None)

    def _read_module(self, node: nodes.ModuleNode | nodes.ClassNode, scope: Scope) -> bool:
        holder: ModulePath | None = scope.path
        if isinstance(node.constant_path, nodes.ConstantPathNode):
            parent = node.constant_path.parent
            holder = () if parent is None else self._find_module(parent, scope)
        if holder is None or scope.is_singleton or isinstance(node.body, nodes.BeginNode):
            return False
        if holder == () and node.name in self.target.constants - self.target.value_classes:
            return False
        path = (*holder, node.name)
        if isinstance(node, nodes.ClassNode):
            if node.superclass is not None and not self._is_own_superclass(node.superclass, scope):
                return False
            self.outline.classes.add(path)
        self._add_module(path)
        self.read_body(node.body, Scope(path, (path, *scope.nesting), node.locals))
        return True

    def _add_module(self, path: ModulePath) -> None:
        if path not in self.outline.modules:
            self.outline.modules.append(path)

    def _is_own_superclass(self, node: nodes.Node, scope: Scope) -> bool:
        if isinstance(node, nodes.CallNode):
            return node.block is None and self._read_members(node)
        path = self._find_module(node, scope)
        return path is not None and path[0] not in self.target.value_classes

    def _read_members(self, call: nodes.CallNode) -> bool:
        """Whether it is `Struct.new` or `Data.define` with literal names."""
        maker = call.receiver
        if not isinstance(maker, nodes.ConstantReadNode) or (maker.name, call.name) not in _RECORD_MAKERS:
            return False
        parts = list(descendants(call.arguments))[1:] if call.arguments else []
        literal = nodes.SymbolNode | nodes.KeywordHashNode | nodes.AssocNode | nodes.TrueNode | nodes.FalseNode
        if maker.name not in self.target.value_classes or not all(isinstance(part, literal) for part in parts):
            return False
        self.outline.attributes |= _accessors(arguments_of(call))
        return True

    def _read_record(self, node: nodes.ConstantWriteNode, scope: Scope) -> bool:
        call = node.value
        if not isinstance(call, nodes.CallNode) or isinstance(call.block, nodes.BlockArgumentNode):
            return False
        block = call.block if isinstance(call.block, nodes.BlockNode) else None
        if (block and isinstance(block.body, nodes.BeginNode)) or not self._read_members(call):
            return False
        path = (*scope.path, node.name)
        self._add_module(path)
        self.outline.classes.add(path)
        if block and isinstance(block.body, nodes.StatementsNode):
            # A block opens no scope for constants, so what it declares beside methods is left to CRuby.
            declarations = nodes.ConstantWriteNode | nodes.ModuleNode | nodes.ClassNode
            block.body.body = [each for each in block.body.body if not isinstance(each, declarations)]
            self.read_body(block.body, Scope(path, scope.nesting, block.locals))
        return True

    def _read_alias(self, names: list[nodes.Node]) -> bool:
        match names:
            case [nodes.SymbolNode(unescaped=new), nodes.SymbolNode(unescaped=old)] if (
                old in self.outline.method_names()
            ):
                self.outline.aliases.setdefault(new, set()).add(old)
                return True
        return False

    def _read_call(self, call: nodes.CallNode, scope: Scope) -> bool:
        arguments = arguments_of(call)
        if call.name == b"alias_method":
            return self._read_alias(arguments)
        if call.name in _ATTRIBUTES and all(isinstance(each, nodes.SymbolNode) for each in arguments):
            self.outline.attribute_calls.append(call)
            self.outline.attributes |= _accessors(arguments)
            if scope.is_singleton or scope.path not in self.outline.classes:
                self.outline.module_attributes |= _accessors(arguments)
            return True
        if call.name in _MIXINS:
            return all(self._is_known_mixin(each, scope) for each in arguments)
        if call.name in _VISIBILITIES and call.arguments is not None:
            call.arguments.arguments = [each for each in arguments if self._names_own_method(each, scope)]
            return len(call.arguments.arguments) > 0
        return call.name in _VISIBILITIES

    def _is_known_mixin(self, node: nodes.Node, scope: Scope) -> bool:
        is_core = isinstance(node, nodes.ConstantReadNode) and node.name in _CORE_MIXINS
        return is_core or isinstance(node, nodes.SelfNode) or self._find_module(node, scope) is not None

    def _names_own_method(self, node: nodes.Node, scope: Scope) -> bool:
        if isinstance(node, nodes.SymbolNode):
            return node.unescaped in self.outline.method_names() | {b"new"}
        return isinstance(node, nodes.DefNode | nodes.CallNode) and self._keeps(node, scope)


def _accessors(arguments: list[nodes.Node]) -> set[bytes]:
    names = [each.unescaped for each in arguments if isinstance(each, nodes.SymbolNode)]
    return {name + ending for name in names for ending in (b"", b"=")}
