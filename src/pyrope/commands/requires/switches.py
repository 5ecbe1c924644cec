"""Follows the switches on the main script's `#!` line, by writing them as Ruby that a binary runs before the script.

`#!/usr/bin/ruby -W0 -E binary` gives `Encoding.default_external = "binary"; $VERBOSE = nil`.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from pyrope.commands.requires.manifest import ruby_literal
from pyrope.errors import SourceError

_LINE = re.compile(r"#![^\n]*?ruby[^\n]*?( -[^\n]*)")
_SHORT = re.compile(r"W:.*|W[012]?|[rIE].*|.")
_LONG_WITH_VALUE = ("--enable", "--disable", "--encoding", "--external-encoding")
_DEBUGGING = ("-d", "--debug")
_VERBOSITIES = {"-W0": "nil", "-W1": "false"} | dict.fromkeys(
    ("-W2", "-W", "-w", "-v", "--verbose", *_DEBUGGING), "true"
)
_EXTERNAL_ENCODING = re.compile(r"(?:-E|--encoding=|--external-encoding=)([^:]+)")
# CRuby has acted on these, if the command line had any, before it reads the script.
_TOO_LATE = re.compile(r"-r.+|-W:.+|--(en|dis)able[-=].+|--[yz]?jit(-.*)?|--parser=.+")


def prelude(text: bytes, main: Path, warnings: list[str]) -> bytes:
    """One line, which is empty if there is nothing to do."""
    line = _LINE.match(text.decode(errors="surrogateescape"))
    statements: list[str] = []
    for switch in _switches(line[1].split() if line else []):
        if switch in _VERBOSITIES:
            statements += [f"$VERBOSE = {_VERBOSITIES[switch]}", *["$DEBUG = true"] * (switch in _DEBUGGING)]
        elif encoding := _EXTERNAL_ENCODING.fullmatch(switch):  # first, as it warns in verbose mode
            statements.insert(0, f"Encoding.default_external = {ruby_literal(encoding[1])}")
        elif switch.startswith("-I") and switch[2:]:
            statements += [f"$LOAD_PATH << File.expand_path({ruby_literal(each)})" for each in switch[2:].split(":")]
        elif _TOO_LATE.fullmatch(switch):
            warnings.append(f"{main}:1: `{switch}` does nothing on a #! line, as in CRuby 4.0")
        else:
            raise SourceError(f"{main}:1: a binary cannot follow `{switch}` on the #! line. Write out what it does.")
    return "; ".join(statements).encode()


def _switches(words: list[str]) -> Iterator[str]:
    """One by one, each joined to its value: `-wr json` gives `-w` and `-rjson`."""
    rest = iter(words)
    for word in rest:
        if word in ("-", "--") or not word.startswith("-"):
            return
        if word.startswith("--"):
            yield f"{word}={next(rest, '')}" if word in _LONG_WITH_VALUE else word
            continue
        for flag in _SHORT.findall(word, 1):
            yield f"-{flag}{next(rest, '') if flag in 'rIE' else ''}"
