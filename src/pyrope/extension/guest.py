"""The program that runs in the guest: the file's declarations, less all that is not self-contained."""

from pyrope.extension.outline import Method
from pyrope.extension.plan import Entry, Plan
from pyrope.extension.signatures import Shape, likely_signatures
from pyrope.extension.tables import paired_modules, resource, ruby_list, ruby_string, ruby_symbol, shared_source
from pyrope.extension.target import Target
from pyrope.frontend.bytecode.lower import lower_parsed, lower_source
from pyrope.frontend.bytecode.unit import Options
from pyrope.frontend.syntax import nodes
from pyrope.frontend.syntax.options import ParseOptions
from pyrope.frontend.syntax.parser import ParseResult, parse
from pyrope.frontend.syntax.source import Source

# Parts for the tree: what a method that is left to CRuby becomes, and what a constant is until CRuby's is copied.
_SPARE_PARTS = b"def left(*, **) = ::Kernel.raise(::PyropeBridge::Withdrawal)\nnil\n"
_END_OF_PRELUDE = b"\n:end_of_prelude\n"

_SAMPLES = {
    Shape.ANY: b"unknown",
    Shape.FIXNUM: b"(unknown ? 1 : 2)",
    Shape.FLOAT: b"(unknown ? 1.5 : 2.5)",
    Shape.STRING: b'"#{unknown}"',
    Shape.FIXNUMS: b"[1, 2]",
    Shape.FLOATS: b"[1.5, 2.5]",
}


def guest_image(parsed: ParseResult, plan: Plan) -> bytes:
    """Changes the tree. Its nodes keep their places in the source, so that both sides agree about lines."""
    assert parsed.program is not None
    source = parsed.source
    addition = _SPARE_PARTS + resource("guest.rb") + _END_OF_PRELUDE + _wrappers_source(plan, source)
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


def _sample_receiver(method: Method, plan: Plan) -> bytes:
    if not method.owner:
        return b"MAIN"
    if method.is_singleton or method.owner not in plan.outline.classes:
        return _reference(method.owner)
    return b"%b.new(*unknown)" % _reference(method.owner)


def _call_on_self(entry: Entry, values: list[bytes]) -> bytes:
    name = entry.method.node.name
    arguments = [parameter.passing % value for parameter, value in zip(entry.parameters, values, strict=True)]
    if name.endswith(b"="):  # written out, it might be an assignment, which drops the result
        return b"__send__(%b)" % b", ".join([ruby_symbol(name), *arguments])
    return b"self.%b(%b)" % (name, b", ".join(arguments))


def _wrappers_source(plan: Plan, source: Source) -> bytes:
    """For each entry and signature, a method that C calls. The optimizer sees calls of them that never happen."""
    definitions, sample_calls, table = [], [], []
    for index, entry in enumerate(plan.entries):
        node = entry.method.node
        values = [b"value%d" % number for number in range(len(entry.parameters))]
        variants = []
        for variant, shapes in enumerate(likely_signatures(entry, plan)):
            name = b"pyrope_enter%d_%d" % (index, variant)
            definitions.append(b"def %b(%b) = %b" % (name, b", ".join(values), _call_on_self(entry, values)))
            samples = b", ".join(_SAMPLES[shape] for shape in shapes)
            sample_calls.append(b"%b.%b(%b)" % (_sample_receiver(entry.method, plan), name, samples))
            variants.append(b"[:%b, %b]" % (name, ruby_list(b"%d" % shape for shape in shapes)))
        table.append(b"[%b, %d, %b]" % (ruby_symbol(node.name), source.line_at(node.start), ruby_list(variants)))
    return b"\n".join(
        [
            b"class Object",
            *definitions,
            b"end",
            b"module PyropeBridge",
            b"UNKNOWN = nil",
            b"if (unknown = const_get(:UNKNOWN))",
            *sample_calls,
            b"end",
            b"ENTRIES = %b" % ruby_list(table),
            b"end",
        ]
    )


def description_image(plan: Plan, source: Source, target: Target) -> bytes:
    """Runs after the other image, once. Its value is the PLAN_ list of runtime/extension/guest.c."""
    lines = [
        b"module PyropeBridge",
        shared_source(plan, source),
        b"modules = %b" % ruby_list(map(_reference, paired_modules(plan, target))),
        b"scopes = scopes_of(modules.first(OWN_COUNT), MAIN)",
        b"constants = modules[1...OWN_COUNT].map(&:constants)",
        b"description = [definitions(scopes, scopes, %b), lineages(scopes), constants]" % ruby_string(source.path),
        b"[Opaque, modules, OWN_COUNT, ENTRIES, description]",
        b"end",
    ]
    return lower_source(b"\n".join(lines), b"<description>", Options())
