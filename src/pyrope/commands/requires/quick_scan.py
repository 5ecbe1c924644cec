"""Finds the literal `require`s of a library's file by its text, which is far quicker than walking its syntax tree."""

import os
import re

from pyrope.commands.requires.patterns import ANY
from pyrope.commands.requires.requests import NEEDED_BY_CONSTANT, NEEDED_BY_METHOD, Request

_COMMENT_LINE = re.compile(rb"^[ \t]*#.*|^=begin(?s:.*?)^=end|^__END__$(?s:.*)", re.MULTILINE)
_LOADER = rb"(?<![\w:@$])(?<!def )(?<![^l]\.)(require_relative|require|autoload)\b(?![?!:=])"
_MENTION = re.compile(_LOADER + rb"[ (]|\$LOAD_PATH|\$:|^\s*gem[ (]['\"]", re.MULTILINE)
_CLUES = (b"require", b"autoload", b"$LOAD_PATH", b"$:", b"gem")
_LITERAL = re.compile(
    _LOADER + rb"""[ (]+(?::\w+, *)?(['"])((?:[\w./-]|#\{[^{}]*\})+)\2 *(?=[)\r\n;#}]|if |unless |$)"""
)
_INTERPOLATION = re.compile(r"#\{[^{}]*\}")
_HEREDOC = re.compile(rb"<<[~-]?['\"]?[A-Z]")
_GEM_CALL = rb"^\s*gem[ (]['\"]"
# Each with a word that must be in the text, which is much quicker to look for.
_IMPLIED = [
    *((name, rb"(?:[.:]|^\s*)%b(?!\w)" % re.escape(name), feature) for name, feature in NEEDED_BY_METHOD.items()),
    (b"Set", rb"[<(] *(::)?Set\b", "set/subclass_compatible"),
    *((name, rb"\b%b\b" % name, feature) for name, feature in NEEDED_BY_CONSTANT.items()),
    (b"gem", _GEM_CALL, "rubygems"),
]


def _lines_with_clues(code: bytes) -> list[tuple[int, int]]:
    """Where each starts and ends. The patterns are too slow to try everywhere."""
    spans = set()
    for clue in _CLUES:
        end = 0
        while (found := code.find(clue, end)) >= 0:
            end = code.find(b"\n", found) + 1 or len(code)
            spans.add((code.rfind(b"\n", 0, found) + 1, end))
    return sorted(spans)


def scan(text: bytes) -> tuple[list[Request], bool]:
    """The requests, and whether they are all that the syntax tree would show."""
    code = _COMMENT_LINE.sub(lambda comment: b"\n" * comment[0].count(b"\n"), text)
    requests, line, counted = [], 1, 0
    lines = _lines_with_clues(code)
    for found in (each for span in lines for each in _LITERAL.finditer(code, *span)):
        line += code.count(b"\n", counted, found.start())
        counted = found.start()
        is_alone = code[found.start() - 1 : found.start()] in (b"", b"\n") and not code[found.end() :].startswith(
            (b"if", b"un")
        )
        method = found[1].decode()
        pattern = _INTERPOLATION.sub(ANY, os.fsdecode(found[3]))
        requests.append(Request(method, [pattern], line, is_certain=is_alone and method != "autoload"))
    mention_count = sum(len(_MENTION.findall(code, *span)) for span in lines)
    is_exact = len(requests) == mention_count and not _HEREDOC.search(code, 0, counted)
    is_exact &= all(ANY not in each.patterns[0] for each in requests)
    implied = [feature for word, sign, feature in _IMPLIED if word in code and re.search(sign, code, re.MULTILINE)]
    return requests + [Request("require", [feature], 1, is_rescued=True) for feature in implied], is_exact
