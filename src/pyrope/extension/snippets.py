"""Inline C in an extension: each snippet is compiled against CRuby's own headers, and called as a C method."""

import os

from pyrope.extension.edits import Edit
from pyrope.extension.ruby_text import bridge_reference
from pyrope.extension.trees import arguments_of, descendants
from pyrope.frontend.bytecode.inline_c import form_of
from pyrope.frontend.syntax import nodes
from pyrope.frontend.syntax.source import Source
from pyrope.toolchain.inline_c.snippets import Snippet


def snippet_edits(program: nodes.Node, source: Source, snippets: tuple[Snippet, ...], bridge_name: str) -> list[Edit]:
    """Turns each form of inline C into a call of the bridge's method for it."""
    bridge = bridge_reference(bridge_name)
    found = {(each.kind, each.line, os.fsencode(each.text)): each for each in snippets}
    edits: list[Edit] = []
    for node in descendants(program):
        if not isinstance(node, nodes.CallNode) or (form := form_of(node)) is None:
            continue
        start, end, arguments = node.start, node.start + node.length, arguments_of(node)
        if form == b"block_given_p":
            edits.append((start, end, b"block_given?"))
        elif form.endswith(b"!"):
            parts = [each for each in descendants(node) if isinstance(each, nodes.StringNode)]
            line = source.line_at(parts[0].content_loc if parts else node.message_loc)
            snippet = found.get((form[:-1].decode(), line, b"".join(part.unescaped for part in parts)))
            # The literal stays, unevaluated, since a heredoc's lines cannot be taken out of their place.
            edits += [(start, start, b"(false ? ("), (end, end, b") : %b)" % _call(bridge, snippet))]
        elif snippet := found.get(("call", source.line_at(node.message_loc), form)):
            if arguments:
                method = b"%b.%b" % (bridge, snippet.c_name.encode())
                edits += [
                    (start, node.message_loc + len(node.name), method),
                    (arguments[0].start, arguments[0].start, b"self, "),
                ]
            else:
                edits.append((start, end, _call(bridge, snippet)))
    return edits


def _call(bridge: bytes, snippet: Snippet | None) -> bytes:
    if snippet is None or snippet.kind == "cinit":
        return b"nil"
    return b"%b.%b(%b)" % (bridge, snippet.c_name.encode(), os.fsencode(", ".join(["self", *snippet.local_names])))
