"""The program that runs in the guest: the file's declarations, less all that is not self-contained."""

from pyrope.bytecode.lower import lower_parsed
from pyrope.bytecode.unit import Options
from pyrope.extension.plan import Entry, Plan
from pyrope.extension.tables import paired_modules, resource, ruby_list, ruby_string, ruby_symbol, shared_source
from pyrope.extension.target import Target
from pyrope.syntax import nodes
from pyrope.syntax.options import ParseOptions
from pyrope.syntax.parser import ParseResult, parse
from pyrope.syntax.source import Source

# Parts for the tree: what a method that is left to CRuby becomes, and what a constant is until CRuby's is copied.
_SPARE_PARTS = b"def left(*, **) = ::Kernel.raise(::PyropeBridge::Withdrawal)\nnil\n"
_END_OF_PRELUDE = b"\n:end_of_prelude\n"


def guest_image(parsed: ParseResult, plan: Plan, target: Target) -> bytes:
    """Changes the tree. Its nodes keep their places in the source, so that both sides agree about lines."""
    assert parsed.program is not None
    source = parsed.source
    addition = _SPARE_PARTS + resource("guest.rb") + _END_OF_PRELUDE + _bridge_source(plan, source, target)
    padding = bytes(byte if byte == ord("\n") else ord(" ") for byte in source.text) + b"\n"
    whole = parse(padding + addition, ParseOptions(source.path))
    assert whole.program is not None, whole.source.describe(whole.errors)
    left, nil, *statements = whole.program.statements.body
    _withdraw_from_the_rest(plan, left, nil)
    split = next(index for index, each in enumerate(statements) if isinstance(each, nodes.SymbolNode))
    whole.program.statements.body = [*statements[:split], *parsed.program.statements.body, *statements[split + 1 :]]
    whole.source.text = source.text + b"\n" + addition
    whole.encoding, whole.warnings = parsed.encoding, []
    return lower_parsed(whole, Options())


def _withdraw_from_the_rest(plan: Plan, left: nodes.Node, nil: nodes.Node) -> None:
    assert isinstance(left, nodes.DefNode) and isinstance(left.body, nodes.StatementsNode)
    withdrawal = left.body.body[0]
    assert isinstance(withdrawal, nodes.CallNode)
    for method in plan.left:
        method.node.parameters, method.node.locals, method.node.body = left.parameters, left.locals, left.body
    for constant in plan.copied:
        constant.node.value = nil
    for uses in plan.uses.values():
        for call in uses.raises:
            call.name, call.arguments = withdrawal.name, withdrawal.arguments


def _reference(path: tuple[bytes, ...]) -> bytes:
    return b"".join(b"::" + name for name in path) or b"::Object"


def _wrapper(index: int, entry: Entry) -> bytes:
    values = [b"value%d" % number for number in range(len(entry.parameters))]
    arguments = [parameter.passing % value for parameter, value in zip(entry.parameters, values, strict=True)]
    call = b"receiver.__send__(%b)" % b", ".join([ruby_symbol(entry.method.node.name), *arguments])
    return b"def self.enter%d(%b) = %b\n" % (index, b", ".join([b"receiver", *values]), call)


def _bridge_source(plan: Plan, source: Source, target: Target) -> bytes:
    """Its value is the PLAN_ list of runtime/extension/guest.c."""
    entries = [
        b"[:enter%d, %b, %d]" % (index, ruby_symbol(entry.method.node.name), source.line_at(entry.method.node.start))
        for index, entry in enumerate(plan.entries)
    ]
    return b"".join(
        [
            b"module PyropeBridge\n",
            shared_source(plan, source),
            *(_wrapper(index, entry) for index, entry in enumerate(plan.entries)),
            b"modules = %b\n" % ruby_list(map(_reference, paired_modules(plan, target))),
            b"scopes = scopes_of(modules.first(OWN_COUNT), MAIN)\n",
            b"constants = modules[1...OWN_COUNT].map(&:constants)\n",
            b"description = [definitions(scopes, scopes, %b), lineages(scopes), constants]\n"
            % ruby_string(source.path),
            b"[self, Opaque, modules, OWN_COUNT, %b, description]\n" % ruby_list(entries),
            b"end\n",
        ]
    )
