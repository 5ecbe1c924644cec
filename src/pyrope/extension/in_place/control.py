"""Translates branches, `while` loops, jumps and `rescue` into labels and `goto`.

Each loop polls once a turn, so that CRuby can run its other threads and its signal handlers.
"""

from dataclasses import replace

from pyrope.extension.in_place import calls, costs, fragments, parts
from pyrope.extension.in_place.builder import Builder, Target, Use
from pyrope.extension.in_place.values import NIL, Hint, UnsupportedError, Value, c_list
from pyrope.frontend.syntax import nodes


def statements(b: Builder, node: nodes.StatementsNode, use: Use) -> Value:
    for each in node.body[:-1]:
        b.expression(each, Use.NONE)
    return b.expression(node.body[-1], use) if node.body else NIL


def branch(b: Builder, node: nodes.Node | None, target: Target, when: bool) -> None:
    """Jumps if the node's truth is `when`."""
    match node:
        case nodes.ParenthesesNode(body=nodes.StatementsNode(body=[inner])):
            branch(b, inner, target, when)
        case nodes.AndNode() | nodes.OrNode():
            decides = isinstance(node, nodes.OrNode)
            skip = target if when == decides else b.target()
            branch(b, node.left, skip, decides)
            branch(b, node.right, target, when)
            if skip is not target:
                b.arrive(skip)
        case _:
            value = b.expression(node, Use.LOOK)
            b.emit(f"if ({'' if when else '!'}{value.truth}) goto {target.label};")


def _raises(node: nodes.Node | None) -> bool:
    if isinstance(node, nodes.ElseNode):
        return _raises(node.statements)
    last = node.body[-1] if isinstance(node, nodes.StatementsNode) and node.body else node
    return isinstance(last, nodes.CallNode) and last.receiver is None and last.name in (b"raise", b"fail", b"abort")


def _arm(b: Builder, done: Target, node: nodes.Node | None, weight: float) -> None:
    with b.weighted(costs.NEVER if _raises(node) else weight):
        b.finish(done, node.statements if isinstance(node, nodes.ElseNode) else node)


def conditional(b: Builder, node: nodes.IfNode | nodes.UnlessNode, use: Use) -> Value:
    is_if = isinstance(node, nodes.IfNode)
    alternative = node.subsequent if isinstance(node, nodes.IfNode) else node.else_clause
    done, otherwise = b.target_for(node, use), b.target()
    branch(b, node.predicate, otherwise, not is_if)
    weight = costs.ALTERNATIVE if alternative else costs.BRANCH
    _arm(b, done, node.statements, weight)
    b.arrive(otherwise)
    if isinstance(alternative, nodes.IfNode):  # `elsif` cannot stand alone
        with b.weighted(weight):
            b.jump(done, conditional(b, alternative, use))
    else:
        _arm(b, done, alternative, weight)
    return b.arrive(done)


def logical(b: Builder, node: nodes.AndNode | nodes.OrNode, use: Use) -> Value:
    done = b.target_for(node, use)
    left = b.expression(node.left, Use.LOOK)
    with b.guarded(f"if ({'!' * isinstance(node, nodes.AndNode)}{left.truth})"):
        b.jump(done, left)
    _arm(b, done, node.right, costs.ALTERNATIVE)
    return b.arrive(done)


def case(b: Builder, node: nodes.CaseNode, use: Use) -> Value:
    subject = b.expression(node.predicate, Use.LOOK)
    done = b.target_for(node, use)
    patterns = [each for clause in node.conditions for each in getattr(clause, "conditions", [])]
    if node.predicate and all(isinstance(each, nodes.IntegerNode) for each in patterns):
        b.hope(f"FIXNUM_P({subject.tag})")
    for clause in node.conditions:
        assert isinstance(clause, nodes.WhenNode)
        body, following = b.target(), b.target()
        for pattern in clause.conditions:
            if isinstance(pattern, nodes.SplatNode):
                raise UnsupportedError("it has a splat in `when`")
            if node.predicate is None:
                branch(b, pattern, body, True)
                continue
            with b.weighted(1 / len(node.conditions)):
                b.emit(f"if ({_matches(b, pattern, subject)}) goto {body.label};")
        b.go(following)
        b.arrive(body)
        _arm(b, done, clause.statements, 1 / len(node.conditions))
        b.arrive(following)
    _arm(b, done, node.else_clause, 1 / (len(node.conditions) + 1))
    return b.arrive(done)


def _matches(b: Builder, pattern: nodes.Node, subject: Value) -> str:
    value = b.expression(pattern, Use.LOOK)
    if isinstance(pattern, nodes.SymbolNode | nodes.NilNode | nodes.TrueNode | nodes.FalseNode):
        b.tables.operators |= {"===", "=="}
        return f"{value.c} == {subject.tag}"
    return calls.call_on(b, pattern, value, b"===", subject).truth


def while_loop(b: Builder, node: nodes.WhileNode | nodes.UntilNode, use: Use) -> Value:
    done, ended, test, body = b.target_for(node, use), b.target(), b.target(), b.target()
    if node.is_begin_modifier():
        b.go(body)
    with b.at(replace(b.place, on_break=done, on_next=test)), b.weighted(costs.LOOP):
        b.arrive(test)
        b.emit("poll_in_loop();")
        branch(b, node.predicate, ended, isinstance(node, nodes.UntilNode))
        b.arrive(body)
        b.finish(test, node.statements)
    b.arrive(ended)
    b.jump(done)
    return b.arrive(done)


def jump(b: Builder, node: nodes.ReturnNode | nodes.BreakNode | nodes.NextNode, _: Use) -> Value:
    targets = {nodes.BreakNode: b.place.on_break, nodes.NextNode: b.place.on_next}
    target = targets.get(type(node), b.place.frame.on_return)
    items = node.arguments.arguments if node.arguments else []
    if target is None or any(isinstance(each, nodes.SplatNode | nodes.KeywordHashNode) for each in items):
        raise UnsupportedError("it jumps with a splat")
    with b.weighted(min(1.0, 1 / b.weight) if not isinstance(node, nodes.NextNode) and b.weight else 1):
        if len(items) > 1:
            listed = c_list([b.box(each) for each in [b.expression(item) for item in items]])
            b.jump(target, b.compute(f"rb_ary_new_from_values({listed})", Hint.OBJECT))
        else:
            b.finish(target, items[0] if items else None)
    return Value("Qnil", Hint.NONE)


def begin(b: Builder, node: nodes.BeginNode, use: Use) -> Value:
    """CRuby runs the `rescue` clauses, on the exception raised once more, so that `$!` and causes are its own."""
    clause = node.rescue_clause
    if node.ensure_clause:
        raise UnsupportedError("it has an `ensure`")
    if clause is None:
        return b.expression(node.statements, use)
    done = b.target_for(node, use)
    succeeded = b.target() if node.else_clause else done
    error = parts.run(b, lambda: b.finish(succeeded, node.statements))
    b.pay(costs.C_CALL, "`rescue`")
    end = node.else_clause.start if node.else_clause else node.end_keyword_loc
    prefix = b"begin %b.raise_again(%b); " % (b.tables.bridge, calls.operand_name(0))
    with b.weighted(costs.NEVER):
        b.jump(done, fragments.run(b, fragments.Fragment(clause.start, end, [clause], [error], [], prefix, b" end")))
    if node.else_clause:
        b.arrive(succeeded)
        b.finish(done, node.else_clause.statements)
    return b.arrive(done)
