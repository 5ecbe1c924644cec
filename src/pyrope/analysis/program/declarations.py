"""Applies declarations such as `def`, `attr_reader`, `include`, `private` and `Struct.new` to the model."""

from dataclasses import dataclass, replace

from pyrope.abi.objects import MethodKind, Visibility
from pyrope.analysis.program.classes import ClassModel, Definition, Symbol
from pyrope.analysis.program.model import Program
from pyrope.vm.instructions.reader import Code

_ALWAYS_PRIVATE = ("initialize", "initialize_copy", "initialize_clone", "initialize_dup", "respond_to_missing?")


@dataclass
class DefinitionTarget:
    module: ClassModel
    visibility: Visibility = Visibility.PUBLIC


def define(scope: DefinitionTarget, name: str, code: Code, kind: MethodKind = MethodKind.RUBY) -> None:
    is_private = scope.visibility is Visibility.MODULE_FUNCTION or (
        name in _ALWAYS_PRIVATE and not scope.module.attached
    )
    visibility = Visibility.PRIVATE if is_private else scope.visibility
    scope.module.methods[name] = Definition(kind, name, scope.module, visibility, code)
    if scope.visibility is Visibility.MODULE_FUNCTION:
        _copy_to_metaclass(scope.module, name)


def _copy_to_metaclass(module: ClassModel, name: str) -> None:
    if (found := module.search(name)) and module.metaclass:
        module.metaclass.methods[name] = replace(found[0], owner=module.metaclass, visibility=Visibility.PUBLIC)


def _set_visibility(module: ClassModel, name: str, visibility: Visibility) -> None:
    definition = module.methods.get(name) or Definition(MethodKind.INHERITED, name, module)
    module.methods[name] = replace(definition, visibility=visibility)


def _alias(module: ClassModel, name: str, original: str) -> None:
    if found := module.search(original):
        module.methods[name] = found[0]


def _add_accessors(scope: DefinitionTarget, name: str, ivar: str, reads: bool, writes: bool) -> None:
    visibility = Visibility.PRIVATE if scope.visibility is Visibility.MODULE_FUNCTION else scope.visibility
    for kind, method in [(MethodKind.READER, name)] * reads + [(MethodKind.WRITER, f"{name}=")] * writes:
        scope.module.methods[method] = Definition(kind, method, scope.module, visibility, data=ivar)


def _mix_in(module: ClassModel, mixin: ClassModel, prepends: bool) -> None:
    present = module.chain if prepends else module.ancestors()
    position = 0 if prepends else module.chain.index(module) + 1
    module.chain[position:position] = [each for each in mixin.chain if each not in present]


def _names(arguments: list[object]) -> list[str]:
    flat = [each for argument in arguments for each in (argument if isinstance(argument, list) else [argument])]
    return [each.name if isinstance(each, Symbol) else each for each in flat if isinstance(each, Symbol | str)]


def declare(scope: DefinitionTarget, method: str, arguments: list[object], block: object) -> object:
    """A call on `scope.module` at load time. Returns the names that it gives back, if it is one that does."""
    module, names = scope.module, _names(arguments)
    match method:
        case "send" | "__send__" if names:
            return declare(scope, names[0], arguments[1:], block)
        case "include" | "prepend" | "extend":
            target = module.metaclass if method == "extend" else module
            for mixin in reversed(arguments):
                if isinstance(mixin, ClassModel) and target:
                    _mix_in(target, mixin, method == "prepend")
        case "attr" | "attr_reader" | "attr_writer" | "attr_accessor":
            reads, writes = method != "attr_writer", method in ("attr_writer", "attr_accessor")
            for name in names:
                _add_accessors(scope, name, f"@{name}", reads, writes)
            return [Symbol(name + suffix) for name in names for suffix in [""] * reads + ["="] * writes]
        case "public" | "protected" | "private" | "module_function":
            if not arguments:
                scope.visibility = Visibility[method.upper()]
            for name in names:
                if method == "module_function":
                    _copy_to_metaclass(module, name)
                _set_visibility(
                    module, name, Visibility.PRIVATE if method == "module_function" else Visibility[method.upper()]
                )
        case "private_class_method" | "public_class_method" if module.metaclass:
            for name in names:
                _set_visibility(module.metaclass, name, Visibility[method.removesuffix("_class_method").upper()])
        case "alias_method" if len(names) == 2:
            _alias(module, *names)
        case "define_method" if names and isinstance(block, Code):
            define(scope, names[0], block, MethodKind.BLOCK)
        case "undef_method":
            module.methods |= {name: Definition(MethodKind.UNDEFINED, name, module) for name in names}
        case "remove_method":
            module.methods = {name: each for name, each in module.methods.items() if name not in names}
    return None


def internal_call(scope: DefinitionTarget, name: str, arguments: list[object]) -> None:
    """A `primitive` or a `runtime_call` at load time."""
    names = _names(arguments)
    if name == "alias_in_scope" and len(names) == 2:
        _alias(scope.module, *names)
    elif name == "undef_in_scope":
        declare(scope, "undef_method", arguments, None)
    elif name == "define_builtin" and isinstance(owner := arguments[0], ClassModel) and len(names) == 2:
        owner.methods[names[0]] = Definition(MethodKind.BUILTIN, names[0], owner, data=names[1])
    elif name == "class_forbid_allocation" and isinstance(owner := arguments[0], ClassModel):
        owner.has_own_allocator = True
    elif name == "class_declare_slot" and isinstance(owner := arguments[0], ClassModel):
        owner.declared_slots = owner.declared_slots + names


def new_class(program: Program, maker: ClassModel, method: str, arguments: list[object]) -> ClassModel | None:
    """The anonymous class or module that this call makes, if it is one that does."""
    if not maker.is_core:
        return None
    match maker.name, method, arguments:
        case "Module", "new", []:
            return program.add_class(ClassModel("", None, is_module=True))
        case "Class", "new", []:
            return program.add_class(ClassModel("", program.object))
        case "Class", "new", [ClassModel() as superclass]:
            return program.add_class(ClassModel("", superclass))
        case "Struct", "new", [*members, True]:  # keyword_init
            return record_class(program, maker, members, takes_positions=False)
        case ("Struct", "new", _) | ("Data", "define", _):
            return record_class(program, maker, arguments, takes_positions=True)
    return None


def record_class(
    program: Program, maker: ClassModel, arguments: list[object], takes_positions: bool
) -> ClassModel | None:
    """As core/record/ makes one."""
    template = program.internal.constants.get(f"{maker.name}Class")
    if not all(isinstance(each, Symbol) for each in arguments) or not isinstance(template, ClassModel):
        return None
    klass = program.add_class(ClassModel("", maker))
    assert klass.metaclass
    klass.metaclass.methods = {name: replace(each, owner=klass.metaclass) for name, each in template.methods.items()}
    for member in _names(arguments):
        klass.declared_slots.append(f"@%{member}")
        _add_accessors(DefinitionTarget(klass), member, f"@%{member}", True, maker.name == "Struct")
    if maker.name == "Struct":
        for name in ("new", "[]"):
            klass.metaclass.methods[name] = Definition(MethodKind.BUILTIN, name, klass.metaclass, data="new")
    if not takes_positions and maker.name == "Struct":
        klass.methods["%positional?"] = maker.methods["%never"]
    return klass
