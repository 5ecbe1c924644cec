"""Writes SSA values as C expressions, and declares the static data, such as inline caches, that they refer to.

Variable names are in lower case and end in `_` and a number, so they cannot collide with any other name in the C.
"""

import math

from pyrope.abi import image_format
from pyrope.analysis.program.classes import ClassModel, Symbol
from pyrope.backend import text
from pyrope.backend.numbering import Numbering
from pyrope.optimizer.ssa import constants
from pyrope.optimizer.ssa.assumptions import Assumption
from pyrope.optimizer.ssa.constants import Cache, CallSite, ClassId, Constant, Special, StandIn
from pyrope.optimizer.ssa.graph import Op, Value
from pyrope.optimizer.ssa.types import Representation
from pyrope.optimizer.ssa.vectors import VectorLoop

_SPLATS = image_format.CALL_SPLAT | image_format.CALL_KEYWORD_SPLAT


def box(representation: Representation, expression: str) -> str:
    return expression if representation is Representation.BOXED else f"box_{representation.name.lower()}({expression})"


def _word(number: int) -> str:
    return "INT64_MIN" if number == -(2**63) else f"({number}L)" if number < 0 else f"{number}L"


class Operands:
    def __init__(self, numbering: Numbering, variables: list[Op]) -> None:
        self.numbering = numbering
        self.names: dict[Value, str] = {
            op: f"{text.identifier(op.name).lower()}_{number}" for number, op in enumerate(variables)
        }
        self.declarations: list[str] = []
        self.statics: dict[object, str] = {}

    def of(self, value: Value) -> str:
        if not isinstance(value, Constant):
            return self.names[value]
        known, is_boxed = value.value, value.type.representation is Representation.BOXED
        match known:
            case bool():
                return f"{str(known).upper()}_VALUE" if is_boxed else str(known).lower()
            case int():
                return f"box_fixnum({known}L)" if is_boxed else _word(known)
            case float():
                literal = repr(known) if math.isfinite(known) else f"float_from_bits({constants.float_bits(known):#x})"
                return f"box_float({literal})" if is_boxed else literal
            case Special():
                return known.value
            case Symbol():
                return self._symbol(known.name)
            case ClassModel():
                return f"(VALUE)class_table[{self._class_id(known)}]"
            case ClassId():
                return self._class_id(known.klass)
            case StandIn():
                header = f" = {{.class_id = {self._class_id(known.klass)}}}"
                return f"(VALUE)&{self._static(known, 'const _Alignas(8) Header', header)}"
            case Assumption():
                return f"{self.numbering.link(known)} {text.comment(known.name or str(known)[:40])}"
            case CallSite():
                return f"&{self._call_site(known)}"
            case Cache():
                return f"&{self._static(known, known.c_type, '')}"
            case VectorLoop():
                return self.statics[known]
        raise AssertionError(known)

    def _symbol(self, name: str) -> str:
        return f"{self.numbering.symbol(name):#x} {text.comment(f':{name}')}"

    def _class_id(self, klass: ClassModel) -> str:
        return f"{self.numbering.class_id(klass)} {text.comment(klass.name)}"

    def _static(self, key: object, c_type: str, initializer: str) -> str:
        if key not in self.statics:
            self.statics[key] = f"data{len(self.statics)}"
            self.declarations.append(f"static {c_type} {self.statics[key]}{initializer};")
        return self.statics[key]

    def _call_site(self, site: CallSite) -> str:
        fields = [f".name = {self._symbol(site.name)}"] if site.name else []
        fields.append(f".flags = {site.flags}{' | CALL_COMPLEX' if site.keywords or site.flags & _SPLATS else ''}")
        if site.keywords:
            listed = f"[] = {{{', '.join(map(self._symbol, site.keywords))}}}"
            names = self._static(site.keywords, "const Symbol", listed)
            fields.append(f".keyword_count = {len(site.keywords)}, .keywords = {names}")
        return self._static(site, "CallSite", f" = {{{', '.join(fields)}}}")
