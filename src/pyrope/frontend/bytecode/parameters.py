"""Lowers a parameter list.

The VM binds arguments to the first registers before a code starts. This module records the counts that it needs, and
emits a prologue that computes default values and destructures parameters such as `(a, b)`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import (
    BLOCK_REGISTER,
    CODE_IT_PARAMETER,
    CODE_REFUSES_KEYWORDS,
    CODE_SPREADS_ARRAY,
    FIRST_LOCAL_REGISTER,
    KIND_BLOCK,
    NO_REGISTER,
    SPECIAL_NIL,
)
from pyrope.frontend.bytecode import expressions, places
from pyrope.frontend.bytecode.assembler import Label
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder
    from pyrope.frontend.bytecode.scope import Scope


def lower(code: CodeBuilder, node: nodes.Node | None, local_names: list[bytes]) -> None:
    scope = code.scope
    if isinstance(node, nodes.BlockParametersNode):
        node = node.parameters
    if isinstance(node, nodes.ParametersNode):
        _declare_positionals(scope, node)
        _declare_keywords(scope, node)
    elif isinstance(node, nodes.NumberedParametersNode):
        scope.required = node.maximum
        for number in range(node.maximum):
            scope.declare(b"_%d" % (number + 1))
    elif isinstance(node, nodes.ItParametersNode):
        scope.flags |= CODE_IT_PARAMETER
        scope.required = 1
        scope.declare(b"")
    if scope.kind == KIND_BLOCK and _spreads(scope, node):
        scope.flags |= CODE_SPREADS_ARRAY
    scope.declare_missing(local_names)
    code.finish_locals()
    if isinstance(node, nodes.ParametersNode):
        _lower_prologue(code, node)


def _spreads(scope: Scope, node: nodes.Node | None) -> bool:
    mandatory = scope.required + scope.post
    has_rest = isinstance(node, nodes.ParametersNode) and node.rest is not None
    return mandatory + scope.optional > 1 or (mandatory == 1 and has_rest)


def _name_of(node: nodes.Node) -> bytes:
    match node:
        case (
            nodes.RequiredParameterNode()
            | nodes.OptionalParameterNode()
            | nodes.RequiredKeywordParameterNode()
            | nodes.OptionalKeywordParameterNode()
        ):
            return node.name
        case nodes.RestParameterNode():
            return b"*" if node.name is None else node.name
        case nodes.KeywordRestParameterNode():
            return b"**" if node.name is None else node.name
        case nodes.BlockParameterNode():
            return b"&" if node.name is None else node.name
        case _:
            return b""


def _declare_all(scope: Scope, parameters: list[nodes.Node]) -> int:
    for parameter in parameters:
        scope.declare(_name_of(parameter))
    return len(parameters)


def _declare_positionals(scope: Scope, node: nodes.ParametersNode) -> None:
    scope.required = _declare_all(scope, node.requireds)
    scope.optional = _declare_all(scope, node.optionals)
    if isinstance(node.rest, nodes.RestParameterNode):
        scope.rest = _declare_all(scope, [node.rest])
    elif isinstance(node.keyword_rest, nodes.ForwardingParameterNode):
        scope.rest = 1
        scope.declare(b"*")
    scope.post = _declare_all(scope, node.posts)


def _declare_keywords(scope: Scope, node: nodes.ParametersNode) -> None:
    scope.keywords = _declare_all(scope, node.keywords)
    scope.keywords_required = [
        1 if isinstance(keyword, nodes.RequiredKeywordParameterNode) else 0 for keyword in node.keywords
    ]
    if isinstance(node.keyword_rest, nodes.KeywordRestParameterNode):
        scope.keyword_rest = _declare_all(scope, [node.keyword_rest])
    elif isinstance(node.keyword_rest, nodes.NoKeywordsParameterNode):
        scope.flags |= CODE_REFUSES_KEYWORDS
    elif isinstance(node.keyword_rest, nodes.ForwardingParameterNode):
        scope.keyword_rest = 1
        scope.declare(b"**")
        scope.block_register = scope.declare(b"&")
    if node.block is not None:
        scope.block_register = scope.declare(_name_of(node.block))


def _lower_prologue(code: CodeBuilder, node: nodes.ParametersNode) -> None:
    scope = code.scope
    if scope.block_register != NO_REGISTER:
        code.emit_move(scope.block_register, BLOCK_REGISTER)
    first_post = FIRST_LOCAL_REGISTER + scope.required + scope.optional + scope.rest
    _lower_defaults(code, node.optionals, FIRST_LOCAL_REGISTER + scope.required)
    _lower_defaults(code, node.keywords, first_post + scope.post)
    _destructure(code, node.requireds, FIRST_LOCAL_REGISTER)
    _destructure(code, node.posts, first_post)


def _lower_defaults(code: CodeBuilder, parameters: list[nodes.Node], first_register: int) -> None:
    for position, parameter in enumerate(parameters):
        if isinstance(parameter, nodes.OptionalParameterNode | nodes.OptionalKeywordParameterNode):
            _lower_default(code, parameter.name, parameter.value, first_register + position)


def _lower_default(code: CodeBuilder, name: bytes, value: nodes.Node, register: int) -> None:
    if code.unit.core and isinstance(value, nodes.CallNode) and value.name == b"undefined":
        return
    given = Label()
    code.emit_branch_defined(register, given)
    # The default may read the parameter itself, which is then `nil`.
    if value.name == name if isinstance(value, nodes.LocalVariableReadNode) else not expressions.is_effect_free(value):
        code.load(register, SPECIAL_NIL)
    expressions.lower(code, value, register)
    code.land(given)


def _destructure(code: CodeBuilder, parameters: list[nodes.Node], first_register: int) -> None:
    for position, parameter in enumerate(parameters):
        if isinstance(parameter, nodes.MultiTargetNode):
            places.assign(code, parameter, first_register + position)
