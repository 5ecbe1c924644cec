"""Loads the Python modules to translate by following their imports, and resolves their top-level names."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from pyrope.errors import PyropeError

if TYPE_CHECKING:
    from pyrope.frontend.selfhost.types import Type

# Their names are for annotations only, except `cast`.
_TYPING_MODULES = {"__future__", "typing", "collections.abc"}


class UntranslatableError(PyropeError):
    """Python outside the subset. The message starts with the file and line."""


@dataclass(eq=False)
class Module:
    name: str
    path: Path
    # Only its signatures are read: Ruby written by hand stands in for it.
    is_external: bool
    symbols: dict[str, Symbol | Import] = field(default_factory=dict)

    def refuse(self, node: ast.AST, what: str) -> UntranslatableError:
        return UntranslatableError(f"{self.path}:{getattr(node, 'lineno', 1)}: cannot translate {what}")

    def lookup(self, name: str) -> Symbol | None:
        symbol = self.symbols.get(name)
        return symbol.module.lookup(symbol.name) if isinstance(symbol, Import) else symbol

    def resolve(self, node: ast.expr) -> Symbol | None:
        """What `name` or `module.name` stands for."""
        if isinstance(node, ast.Name):
            return self.lookup(node.id)
        if isinstance(node, ast.Attribute) and isinstance(owner := self.resolve(node.value), Module):
            return owner.lookup(node.attr)
        return None

    def qualify(self, name: str) -> str:
        return f"{self.name.rpartition('.')[2]}_{name}"


@dataclass(eq=False)
class Import:
    module: Module
    name: str


@dataclass(eq=False)
class Function:
    module: Module
    node: ast.FunctionDef
    owner: Class | None = None

    @property
    def ruby_name(self) -> str:
        if self.owner is None:
            return self.module.qualify(self.node.name)
        return "initialize" if self.node.name == "__init__" else self.node.name

    @property
    def parameters(self) -> list[tuple[ast.arg, ast.expr | None]]:
        return parameters_of(self.node.args)[0 if self.owner is None else 1 :]


@dataclass(eq=False)
class Class:
    module: Module
    node: ast.ClassDef
    base: Class | None = None
    is_exception: bool = False
    methods: dict[str, Function] = field(default_factory=dict)
    # Each attribute's annotation, or else its first assignment and the method that holds it.
    attributes: dict[str, ast.expr | tuple[ast.expr, Function]] = field(default_factory=dict)
    subclasses: list[Class] = field(default_factory=list)

    @property
    def ruby_name(self) -> str:
        name = self.module.qualify(self.node.name)
        return name[0].upper() + name[1:]

    def ancestors(self) -> list[Class]:
        return [self, *(self.base.ancestors() if self.base else [])]

    def descendants(self) -> list[Class]:
        return [found for subclass in self.subclasses for found in (subclass, *subclass.descendants())]

    def find_method(self, name: str) -> Function | None:
        return next((owner.methods[name] for owner in self.ancestors() if name in owner.methods), None)


@dataclass(eq=False)
class Constant:
    module: Module
    name: str
    value: ast.expr
    annotation: ast.expr | None

    @property
    def ruby_name(self) -> str:
        return self.module.qualify(self.name).upper()


@dataclass(eq=False)
class TypeAlias:
    module: Module
    value: ast.expr


Symbol = Module | Function | Class | Constant | TypeAlias


def parameters_of(arguments: ast.arguments) -> list[tuple[ast.arg, ast.expr | None]]:
    """Each parameter with its default. Keyword-only ones become positional in Ruby."""
    positional = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    return list(zip(positional + arguments.kwonlyargs, defaults + arguments.kw_defaults, strict=True))


def is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)


class Program:
    """Everything that the entry module imports. Classes and constants are listed in the order that Python runs them."""

    def __init__(self, root: Path, entry: str, external: set[str]) -> None:
        self.root = root
        self.external = external
        self.modules: dict[str, Module] = {}
        self.functions: list[Function] = []
        self.classes: list[Class] = []
        self.constants: list[Constant] = []
        self.attribute_types: dict[tuple[Class, str], Type] = {}
        self._type_imports: list[tuple[Module, ast.stmt]] = []
        self._load(entry)
        while self._type_imports:
            self._declare(*self._type_imports.pop(0))

    def _path(self, name: str) -> Path:
        return self.root / (name.replace(".", "/") + ".py")

    def _load(self, name: str) -> Module:
        if name not in self.modules:
            path = self._path(name)
            module = self.modules[name] = Module(name, path, name in self.external)
            for node in ast.parse(path.read_bytes(), path).body:
                if not module.is_external:
                    self._declare(module, node)
                elif isinstance(node, ast.FunctionDef):
                    module.symbols[node.name] = Function(module, node)
        return self.modules[name]

    def _declare(self, module: Module, node: ast.stmt) -> None:
        match node:
            case ast.ImportFrom(module=str(source), level=0):
                self._import(module, node, source)
            case ast.If(test=ast.Name("TYPE_CHECKING"), orelse=[]):
                self._type_imports += [(module, statement) for statement in node.body]
            case ast.FunctionDef():
                function = module.symbols[node.name] = Function(module, node)
                self.functions.append(function)
            case ast.ClassDef():
                module.symbols[node.name] = self._class(module, node)
            case ast.AnnAssign(ast.Name(name), ast.Name("TypeAlias"), ast.expr() as value):
                module.symbols[name] = TypeAlias(module, value)
            case ast.AnnAssign(
                ast.Name(name), ast.Name("Final") | ast.Subscript(ast.Name("Final")), ast.expr() as value
            ):
                annotation = node.annotation.slice if isinstance(node.annotation, ast.Subscript) else None
                constant = module.symbols[name] = Constant(module, name, value, annotation)
                self.constants.append(constant)
            case ast.Assign([ast.Name(name)], value) if not name.isupper():
                module.symbols[name] = TypeAlias(module, value)
            case _ if not is_docstring(node):
                raise module.refuse(node, "this statement at the top level")

    def _import(self, module: Module, node: ast.ImportFrom, source: str) -> None:
        if source in _TYPING_MODULES:
            return
        for alias in node.names:
            if self._path(f"{source}.{alias.name}").is_file():
                module.symbols[alias.asname or alias.name] = self._load(f"{source}.{alias.name}")
            elif self._path(source).is_file():
                module.symbols[alias.asname or alias.name] = Import(self._load(source), alias.name)
            else:
                raise module.refuse(node, f"an import from {source}")

    def _class(self, module: Module, node: ast.ClassDef) -> Class:
        if node.decorator_list or node.keywords or len(node.bases) > 1:
            raise module.refuse(node, "a class with decorators, keywords or several bases")
        result = Class(module, node)
        for base in node.bases:
            if isinstance(symbol := module.resolve(base), Class):
                result.base, result.is_exception = symbol, symbol.is_exception
                symbol.subclasses.append(result)
            elif ast.unparse(base) == "Exception":
                result.is_exception = True
            else:
                raise module.refuse(base, f"the base class {ast.unparse(base)}")
        for member in node.body:
            match member:
                case ast.FunctionDef(name) if name == "__init__" or not name.startswith("__"):
                    result.methods[name] = Function(module, member, result)
                    _collect_attributes(result, result.methods[name])
                case ast.AnnAssign(ast.Name(name), annotation, None):
                    result.attributes[name] = annotation
                case _ if not (is_docstring(member) or isinstance(member, ast.Pass)):
                    raise module.refuse(member, "this member of a class")
        self.classes.append(result)
        return result


def _collect_attributes(owner: Class, method: Function) -> None:
    for node in ast.walk(method.node):
        match node:
            case ast.AnnAssign(ast.Attribute(ast.Name("self"), name), annotation):
                owner.attributes[name] = annotation
            case ast.Assign([ast.Attribute(ast.Name("self"), name)], value):
                if not any(name in ancestor.attributes for ancestor in owner.ancestors()):
                    owner.attributes[name] = (value, method)
