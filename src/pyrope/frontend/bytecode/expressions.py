"""Lowers any node, by dispatching to the module for its kind.

Lowering is destination-driven: the caller says where the value should go, which is a register, DISCARD (it is unused)
or RETURN. So `x = a + b` is one instruction that writes `x`, with no temporary and no move.

If the destination is a local variable, it is written last, after anything that could read it or raise. A node's
temporaries are freed once it is lowered.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrope.abi.image_format import SELF_REGISTER, SPECIAL_FALSE, SPECIAL_NIL, SPECIAL_TRUE
from pyrope.frontend.bytecode import (
    assignments,
    blocks,
    branches,
    calls,
    containers,
    defined,
    definitions,
    destructuring,
    events,
    exceptions,
    jokes,
    jumps,
    literals,
    loops,
    patterns,
    regexps,
    shareable,
    variables,
)
from pyrope.frontend.bytecode.builder import DISCARD, RETURN
from pyrope.frontend.bytecode.statement_lines import STATEMENT
from pyrope.frontend.syntax import nodes

if TYPE_CHECKING:
    from pyrope.frontend.bytecode.builder import CodeBuilder


def lower(code: CodeBuilder, node: nodes.Node | None, dst: int) -> None:
    """Evaluates `node`, which is `nil` if it is absent, into `dst`."""
    top = code.top
    if node is None:
        code.load(dst, SPECIAL_NIL)
    elif node.flags & STATEMENT != 0:
        events.begin_statement(code, node, dst == DISCARD)
        lower(code, node, dst)
        events.end_statement(node)
    else:
        line = code.line
        code.locate(node.start)
        if not _lower_compound(code, node, dst):
            if dst == RETURN:
                code.emit_return(operand(code, node))
            elif dst != DISCARD or not is_effect_free(node):
                _lower_value(code, node, dst)
        code.line = line
    code.top = top


def operand(code: CodeBuilder, node: nodes.Node | None, in_place: bool = True) -> int:
    """A register with the value of `node`. With `in_place` it may be a variable, so use it before other code runs."""
    node = unwrap(node)
    if isinstance(node, nodes.SelfNode):
        return SELF_REGISTER
    if in_place and node is not None:
        variable = variables.local_of(code, node)
        if variable is not None and variable.depth == 0:
            if not is_effect_free(node):
                lower(code, node, DISCARD)
            return variable.register
    register = code.temporary()
    lower(code, node, register)
    return register


def operands(code: CodeBuilder, items: list[nodes.Node], in_place: bool = True) -> list[int]:
    """Registers with the values of `items`. Without `in_place`, other code may run before they are used."""
    last_active = len(items)
    if in_place:
        last_active -= 1
        while last_active > 0 and is_effect_free(items[last_active]):
            last_active -= 1
    return [operand(code, item, index >= last_active) for index, item in enumerate(items)]


def unwrap(node: nodes.Node | None) -> nodes.Node | None:
    while isinstance(node, nodes.ParenthesesNode | nodes.StatementsNode):
        inner = only_statement(node)
        if inner is None:
            break
        node = inner
    return node


def only_statement(node: nodes.Node) -> nodes.Node | None:
    """What parentheses, or a list of just one statement, hold."""
    if isinstance(node, nodes.ParenthesesNode):
        return node.body
    if isinstance(node, nodes.StatementsNode) and len(node.body) == 1:
        return node.body[0]
    return None


def is_effect_free(node: nodes.Node) -> bool:
    """Whether evaluating `node` is sure to run no Ruby code and to assign nothing."""
    match node:
        case (
            nodes.LocalVariableReadNode()
            | nodes.IntegerNode()
            | nodes.InstanceVariableReadNode()
            | nodes.SymbolNode()
            | nodes.StringNode()
            | nodes.NilNode()
            | nodes.SelfNode()
            | nodes.TrueNode()
            | nodes.FalseNode()
            | nodes.FloatNode()
            | nodes.ItLocalVariableReadNode()
        ):
            return True
        case nodes.KeywordHashNode():
            for element in node.elements:
                if not isinstance(element, nodes.AssocNode) or not isinstance(element.key, nodes.SymbolNode):
                    return False
                if not is_effect_free(element.value):
                    return False
            return True
        case _:
            return False


def are_effect_free(items: list[nodes.Node]) -> bool:
    index = 0
    while index < len(items) and is_effect_free(items[index]):
        index += 1
    return index == len(items)


def _lower_compound(code: CodeBuilder, node: nodes.Node, dst: int) -> bool:
    """Lowers a node that passes its destination on to others, RETURN included. False if it is not one."""
    match node:
        case nodes.StatementsNode():
            _lower_statements(code, node, dst)
        case nodes.IfNode():
            branches.lower_if(code, node, dst)
        case nodes.ParenthesesNode():
            lower(code, node.body, dst)
        case nodes.UnlessNode():
            branches.lower_unless(code, node, dst)
        case nodes.ElseNode() | nodes.EmbeddedStatementsNode():
            lower(code, node.statements, dst)
        case nodes.AndNode() | nodes.OrNode():
            branches.lower_logical(code, node, dst)
        case nodes.CaseNode():
            branches.lower_case(code, node, dst)
        case nodes.CaseMatchNode():
            patterns.lower_case(code, node, dst)
        case nodes.BeginNode():
            exceptions.lower_begin(code, node, dst)
        case _:
            return False
    return True


def _lower_statements(code: CodeBuilder, node: nodes.StatementsNode, dst: int) -> None:
    control = code.control
    if code.unit.options.joke:
        jokes.declare_labels(code, node)
    body = node.body
    for index in range(len(body) - 1):
        lower(code, body[index], DISCARD)
    lower(code, body[-1] if len(body) > 0 else None, dst)
    code.control = control


def _lower_value(code: CodeBuilder, node: nodes.Node, dst: int) -> None:
    """The commonest nodes come first, as Python tries the cases in order."""
    match node:
        case nodes.CallNode():
            calls.lower_call(code, node, dst)
        case nodes.LocalVariableReadNode() | nodes.ItLocalVariableReadNode():
            variables.lower_local_read(code, node, dst)
        case nodes.IntegerNode():
            literals.load_integer(code, node.value, dst)
        case nodes.LocalVariableWriteNode():
            assignments.assign_local(code, code.variable(node, node.name, node.depth), node.value, dst)
        case nodes.ConstantReadNode():
            code.emit_get_constant(code.result(dst), node.name)
        case nodes.StringNode():
            literals.lower_string(code, node, dst)
        case nodes.SymbolNode():
            literals.lower_symbol(code, node, dst)
        case nodes.InstanceVariableReadNode():
            code.emit_get_ivar(dst, code.unit.mangle(node.name))
        case nodes.DefNode():
            definitions.lower_def(code, node, dst)
        case nodes.NilNode() | nodes.PreExecutionNode():
            code.load(dst, SPECIAL_NIL)
        case nodes.TrueNode():
            code.load(dst, SPECIAL_TRUE)
        case nodes.FalseNode():
            code.load(dst, SPECIAL_FALSE)
        case nodes.SelfNode():
            code.copy(dst, SELF_REGISTER)
        case nodes.ReturnNode():
            jumps.lower_return(code, node)
        case nodes.ArrayNode():
            containers.lower_array(code, node.elements, dst)
        case nodes.InterpolatedStringNode():
            literals.lower_interpolated_string(code, node, dst)
        case nodes.YieldNode():
            calls.lower_yield(code, node, dst)
        case nodes.WhileNode() | nodes.UntilNode():
            loops.lower_while(code, node, dst)
        case nodes.ConstantPathNode():
            variables.lower_constant_path(code, node, dst)
        case nodes.HashNode() | nodes.KeywordHashNode():
            containers.lower_hash(code, node.elements, dst)
        case nodes.FloatNode():
            code.emit_load_float(dst, node.value)
        case _:
            if not assignments.lower(code, node, dst) and not _lower_statement(code, node, dst):
                _lower_rare_value(code, node, dst)


def _lower_statement(code: CodeBuilder, node: nodes.Node, dst: int) -> bool:
    match node:
        case nodes.MultiWriteNode():
            destructuring.lower_multiple_assignment(code, node, dst)
        case nodes.BreakNode():
            jumps.lower_break(code, node)
        case nodes.NextNode():
            jumps.lower_next(code, node)
        case nodes.RedoNode():
            jumps.lower_redo(code, node)
        case nodes.RetryNode():
            jumps.lower_retry(code, node)
        case nodes.ForNode():
            loops.lower_for(code, node, dst)
        case nodes.ClassNode() | nodes.ModuleNode():
            definitions.lower_module(code, node, dst)
        case nodes.SingletonClassNode():
            definitions.lower_singleton_class(code, node, dst)
        case nodes.AliasMethodNode():
            definitions.lower_alias(code, node, dst)
        case nodes.AliasGlobalVariableNode():
            variables.lower_global_alias(code, node, dst)
        case nodes.UndefNode():
            definitions.lower_undef(code, node, dst)
        case nodes.PostExecutionNode():
            blocks.lower_end_block(code, node, dst)
        case nodes.MatchRequiredNode():
            patterns.lower_required(code, node, dst)
        case nodes.ShareableConstantNode():
            shareable.lower(code, node, dst)
        case _:
            return False
    return True


def _lower_rare_value(code: CodeBuilder, node: nodes.Node, dst: int) -> None:
    match node:
        case nodes.RangeNode():
            containers.lower_range(code, node, dst)
        case nodes.SuperNode():
            calls.lower_super(code, node, dst)
        case nodes.ForwardingSuperNode():
            calls.lower_implicit_super(code, node, dst)
        case nodes.LambdaNode():
            blocks.lower_lambda(code, node, dst)
        case nodes.GlobalVariableReadNode() | nodes.BackReferenceReadNode():
            variables.read_global(code, node.name, code.result(dst))
        case nodes.NumberedReferenceReadNode():
            variables.read_numbered_reference(code, node.number, code.result(dst))
        case nodes.ClassVariableReadNode():
            variables.read_class_variable(code, node.name, code.result(dst))
        case nodes.RegularExpressionNode() | nodes.InterpolatedRegularExpressionNode():
            regexps.lower_regexp(code, node, dst)
        case nodes.MatchLastLineNode() | nodes.InterpolatedMatchLastLineNode():
            regexps.lower_last_line_match(code, node, dst)
        case nodes.MatchWriteNode():
            regexps.lower_named_captures(code, node, dst)
        case nodes.RescueModifierNode():
            exceptions.lower_rescue_modifier(code, node, dst)
        case nodes.DefinedNode():
            defined.lower_defined(code, node.value, dst)
        case nodes.MatchPredicateNode() | nodes.FlipFlopNode():
            branches.lower_test(code, node, dst)
        case nodes.ImplicitNode():
            lower(code, node.value, dst)
        case nodes.EmbeddedVariableNode():
            lower(code, node.variable, dst)
        case nodes.SplatNode():
            containers.lower_array(code, [node], dst)
        case _:
            literals.lower_rare(code, node, code.result(dst))
