from pyrope.frontend.syntax import nodes
from pyrope.frontend.syntax.error_listing import describe
from pyrope.frontend.syntax.options import ParseOptions, VisibleLocals
from pyrope.frontend.syntax.parser import parse


def test_outer_scopes_make_variables() -> None:
    options = ParseOptions(b"app.rb")
    options.scopes = [VisibleLocals([b"far"], 0), VisibleLocals([b"near"], 0)]
    program = parse(b"far; near; other", options).program
    assert program is not None
    far, near, other = program.statements.body
    assert isinstance(far, nodes.LocalVariableReadNode)
    assert isinstance(near, nodes.LocalVariableReadNode)
    assert (far.depth, near.depth, other.kind) == (2, 1, nodes.CALL_NODE)


def test_lines_comments_and_data() -> None:
    text = b"# encoding: euc-jp\r\n# primitives: true\r\n1\r\n__END__\r\nrest"
    options = ParseOptions(b"app.rb")
    options.line = -1
    result = parse(text, options)
    assert result.program is not None
    assert result.source.line_at(result.program.start) == 1
    assert (result.encoding, result.magic_comment(b"primitives")) == (b"EUC-JP", b"true")
    assert text[result.data_offset :] == b"rest"


def test_caret_counts_characters() -> None:
    result = parse("\n'é' 12".encode(), ParseOptions(b"app.rb"))
    assert describe(result.source, result.errors).decode().splitlines() == [
        "app.rb:2: syntax error found",
        "  1 | ",
        "> 2 | 'é' 12",
        "    |     ^~ unexpected integer, expecting end-of-input",
    ]


def test_parser_survives_too_deep_a_nesting() -> None:
    assert b"too deep" in parse(b"[" * 100_000, ParseOptions(b"app.rb")).errors[0].message
    assert parse(b"[" * 1000 + b"]" * 1000, ParseOptions(b"app.rb")).errors == []
