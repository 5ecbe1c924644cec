"""Writes a program as one Ruby file.

    def area(box: Box) -> int:                 def self.shapes_area(box)
        return box.width * len(box.rows)         return (box.width * box.rows.size)
                                               end

Functions become singleton methods of `Internal::FrontEnd`, and classes and constants go inside it. Each name starts
with that of its Python module.
"""

from collections import Counter

from pyrope.frontend.selfhost.expressions import Expressions, SharedDefinitions
from pyrope.frontend.selfhost.namespace import Namespace
from pyrope.frontend.selfhost.program import Class, Function, Program, UntranslatableError
from pyrope.frontend.selfhost.statements import Statements

_HEADER = [
    "# autoload: Internal::FrontEnd",
    "# Translated from Python by pyrope.frontend.selfhost: do not edit.",
]
_OPENERS = ("module ", "class ", "def ", "if ", "while ", "case ")
_CONTINUERS = ("else", "elsif ", "when ", "rescue ", "ensure")


def translate(program: Program) -> str:
    _check_names(program)
    shared = SharedDefinitions()
    classes = [line for each in program.classes for line in _class(program, each, shared)]
    functions = [line for each in program.functions for line in _function(program, each, shared)]
    constants = []
    for constant in program.constants:
        writer = Expressions(Namespace(program, constant.module), shared)
        if writer.namespace.constant_value(constant.value) is None:
            constants.append(f"{constant.ruby_name} = {writer.translate(constant.value)}")
    body = [
        *_base_classes(program, shared),
        *classes,
        *_writers(program, shared),
        *functions,
        *shared.tables,
        *constants,
    ]
    return "\n".join([*_HEADER, *_indent(["module Internal", "module FrontEnd", *body, "end", "end"])]) + "\n"


def _check_names(program: Program) -> None:
    for definitions in (program.functions, program.classes, program.constants):
        for name, uses in Counter(each.ruby_name for each in definitions).items():
            if uses > 1:
                raise UntranslatableError(f"two definitions would both be named {name}")


def _base_classes(program: Program, shared: SharedDefinitions) -> list[str]:
    """Readers are defined once for all classes, which keeps loading quick."""
    errors = {name for each in program.classes if each.is_exception for name in each.attributes}
    return [
        f"Python.define_accessors(Record, {_accessors(shared.readers, '')}, [])",
        f"Python.define_accessors(Error, {_accessors(errors, '')}, {_accessors(errors, '=')})",
    ]


def _writers(program: Program, shared: SharedDefinitions) -> list[str]:
    """A writer gives a slot to every object that inherits it, so each goes only to the classes with its attribute."""
    return [
        f"Python.define_accessors({each.ruby_name}, [], {_accessors(names, '=')})"
        for each in program.classes
        if (names := shared.writers & each.attributes.keys()) and not each.is_exception
    ]


def _accessors(names: set[str], suffix: str) -> str:
    return f"%i[{' '.join(f'{name}{suffix} @{name}' for name in sorted(names))}]"


def _methods(program: Program, owner: Class, shared: SharedDefinitions) -> list[str]:
    return [line for method in owner.methods.values() for line in _function(program, method, shared)]


def _class(program: Program, owner: Class, shared: SharedDefinitions) -> list[str]:
    base = owner.base.ruby_name if owner.base else "Error" if owner.is_exception else "Record"
    return [f"class {owner.ruby_name} < {base}", *_methods(program, owner, shared), "end"]


def _function(program: Program, function: Function, shared: SharedDefinitions) -> list[str]:
    writer = Expressions(Namespace(program, function.module, function.owner), shared)
    return Statements(writer, function.node).method(("" if function.owner else "self.") + function.ruby_name)


def _indent(lines: list[str]) -> list[str]:
    depth = 0
    result = []
    for line in lines:
        continues = line.startswith(_CONTINUERS) and line.split()[0] in [word.strip() for word in _CONTINUERS]
        depth -= line == "end" or continues
        result.append("  " * depth + line)
        depth += continues or line == "begin" or line.startswith(_OPENERS) or line.endswith(") do")
    return result
