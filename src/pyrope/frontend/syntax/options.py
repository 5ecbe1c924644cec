"""Prism's options, such as the file's name and the locals that an `eval` can see, packed as Prism reads them."""

from typing import Final

# `command_line` has a bit for each of ruby's flags -a, -e, -l, -n, -p and -x, from the lowest.
FLAG_E: Final = 2

# `forwarding` is a sum of these: the anonymous parameters that a scope can pass on.
FORWARDS_POSITIONALS: Final = 1
FORWARDS_KEYWORDS: Final = 2
FORWARDS_BLOCK: Final = 4
FORWARDS_ALL: Final = 8

RUBY_3_4: Final = 2
RUBY_4_0: Final = 3

_EMPTY_SCOPE: Final = b"\0\0\0\0\0"


class VisibleLocals:
    """A scope around the text of an `eval`."""

    def __init__(self, names: list[bytes], forwarding: int) -> None:
        parts = [_word(len(names)), bytes([forwarding])]
        for name in names:
            parts.extend([_word(len(name)), name])
        self.serialized = b"".join(parts)


class ParseOptions:
    def __init__(self, path: bytes) -> None:
        self.path = path
        self.line = 1
        # The source's encoding unless a magic comment names another; empty for UTF-8.
        self.encoding = b""
        # 1 or -1 to freeze string literals or not where no magic comment says; 0 to leave them chilled.
        self.frozen_string_literal = 0
        self.command_line = 0
        # The program itself, whose `#!` line counts.
        self.is_main_script = False
        # Outermost first. The text's own scope is not among them.
        self.scopes: list[VisibleLocals] = []

    def serialize(self, version: int) -> bytes:
        switches = [
            self.frozen_string_literal & 255,
            self.command_line,
            version,
            0,
            int(self.is_main_script),
            0,
            0,
        ]
        parts = [_word(len(self.path)), self.path, _word(self.line), _word(len(self.encoding)), self.encoding]
        parts.append(bytes(switches))
        # Prism takes the last scope that it is given for the text's own.
        parts.append(_word(len(self.scopes) + 1 if len(self.scopes) > 0 else 0))
        for scope in self.scopes:
            parts.append(scope.serialized)
        parts.append(_EMPTY_SCOPE)
        return b"".join(parts)


def _word(value: int) -> bytes:
    return (value & 0xFFFFFFFF).to_bytes(4, "little")
