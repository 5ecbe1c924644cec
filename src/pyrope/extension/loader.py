"""What CRuby loads: the file itself, with a guard at the start of each compiled method, and the bridge behind them."""

import os

from pyrope.analysis.program.classes import Symbol
from pyrope.extension.definitions import Body, Definition, Definitions
from pyrope.extension.edits import Edit, edited
from pyrope.extension.ruby_text import resource
from pyrope.extension.target import Target
from pyrope.extension.trees import descendants
from pyrope.frontend.syntax import nodes
from pyrope.frontend.syntax.options import ParseOptions
from pyrope.frontend.syntax.parser import parse
from pyrope.toolchain.inline_c.sources import c_string

# The tests that linking makes of any value. The methods of Array, Hash and the like are listed by the target.
_OPERATORS = (
    *(f"Object#{name}" for name in ("nil?", "!", "!=", "equal?")),
    *(f"{klass}#==" for klass in ("Object", "Symbol", "Integer", "Module", "Array")),
    "Module#===",
)


def _guard_edits(node: nodes.DefNode, guard: bytes) -> list[Edit]:
    """The guard comes before any `rescue` of the method's own, which the compiled code has too."""
    body = node.body
    if body is None:
        return []
    if isinstance(body, nodes.BeginNode) and body.begin_keyword_loc < 0:
        start = min(each.start for each in body.child_nodes())
        return [(start, start, guard + b"begin "), (node.end_keyword_loc, node.end_keyword_loc, b"end ")]
    if node.equal_loc < 0:
        return [(body.start, body.start, guard)]
    end = body.start + body.length
    return [(body.start, body.start, b"(" + guard), (end, end, b")")]


def _guard(method: Definition, index: int, bridge: bytes) -> bytes:
    """CRuby has bound the arguments and checked the visibility. The extension gives its module if it declines."""
    values, block = [b"self", *method.parameters], b""
    if method.block_parameter:
        values.insert(1, method.block_parameter)
    elif method.uses_block:
        values.insert(1, b"defined?(yield) && true")
        counts = method.yield_counts
        listed = b", ".join(b"pyrope_%d" % each for each in range(*counts)) if len(counts) == 1 else b"*pyrope_all"
        block = b" { |%b| yield(%b) }" % (listed, listed)
    call = b"%b.run%d(%b)%b" % (bridge, index, b", ".join(values), block)
    return b"if %b::RUNS%d && !%b.equal?(pyrope_result = %b) then return pyrope_result end; " % (
        bridge,
        index,
        bridge,
        call,
    )


def _first_statement(body: Body) -> int:
    inside = body.statements if isinstance(body, nodes.ProgramNode) else body.body
    assert inside is not None
    return (inside.statements or inside if isinstance(inside, nodes.BeginNode) else inside).start


def guarded_source(
    text: bytes, definitions: Definitions, entered: list[Definition], bridge: bytes, others: list[Edit]
) -> bytes:
    """Each class body also hands its Binding over, for the thunks of the methods that are written in it."""
    bodies = sorted({each.body_index for each in definitions.methods if not each.obstacle})
    starts = {index: _first_statement(definitions.bodies[index]) for index in bodies}
    edits = [(at, at, b"%b.keep_scope(%d, ::Kernel.binding); " % (bridge, index)) for index, at in starts.items()]
    edits += [
        edit for index, each in enumerate(entered) for edit in _guard_edits(each.node, _guard(each, index, bridge))
    ]
    return edited(text, edits + others)


def init_source(name: str, bridge_name: str, bridge: bytes) -> str:
    lines = [
        "#define INIT_NAME " + c_string(f"Init_{name}"),
        resource("c/init.h").decode(),
        f'const char bridge_name[] = "{bridge_name}";',
        "const char bridge_source[] =",
        *(c_string(os.fsdecode(line)) for line in bridge.splitlines(keepends=True)),
    ]
    return "\n".join([*lines, ";\n"])


def foundations(target: Target) -> list[tuple[Symbol, Symbol]]:
    """The core's methods that linking may call, by class. While one is replaced its verdicts cannot be believed."""
    called: set[bytes] = set()
    for file in ("hooks", "linking", "overrides"):
        program = parse(resource(f"ruby/{file}.rb"), ParseOptions(b"")).program
        assert program is not None
        called.update(each.name for each in descendants(program) if isinstance(each, nodes.CallNode) and each.receiver)
    methods = (each.split("#") for each in (*_OPERATORS, *target.c_methods))
    return [(Symbol(klass), Symbol(name)) for klass, name in methods if name.encode() in called]
