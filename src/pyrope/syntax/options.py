"""What Prism needs to know besides the source."""

from typing import Final

# `command_line` is a sum of these, named after ruby's flags.
FLAG_A: Final = 1
FLAG_E: Final = 2
FLAG_L: Final = 4
FLAG_N: Final = 8
FLAG_P: Final = 16
FLAG_X: Final = 32

# `forwarding` is a sum of these: the anonymous parameters that a scope can pass on.
FORWARDS_POSITIONALS: Final = 1
FORWARDS_KEYWORDS: Final = 2
FORWARDS_BLOCK: Final = 4
FORWARDS_ALL: Final = 8

_RUBY_4_0: Final = 3


class OuterScope:
    """A scope around the text of an `eval`."""

    def __init__(self, names: list[bytes], forwarding: int) -> None:
        self.names = names
        self.forwarding = forwarding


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
        self.scopes: list[OuterScope] = []

    def serialize(self) -> bytes:
        output: list[int] = []
        _add_text(output, self.path)
        _add_word(output, self.line)
        _add_text(output, self.encoding)
        output.append(self.frozen_string_literal & 255)
        output.append(self.command_line)
        output.append(_RUBY_4_0)
        output.append(0)
        output.append(1 if self.is_main_script else 0)
        output.extend([0, 0, 0])
        if len(self.scopes) == 0:
            _add_word(output, 0)
            return bytes(output)
        # Prism takes the last scope that it is given for the text's own.
        _add_word(output, len(self.scopes) + 1)
        for scope in self.scopes:
            _add_word(output, len(scope.names))
            output.append(scope.forwarding)
            for name in scope.names:
                _add_text(output, name)
        _add_word(output, 0)
        output.append(0)
        return bytes(output)


def _add_word(output: list[int], value: int) -> None:
    output.append(value & 255)
    output.append(value >> 8 & 255)
    output.append(value >> 16 & 255)
    output.append(value >> 24 & 255)


def _add_text(output: list[int], text: bytes) -> None:
    _add_word(output, len(text))
    for byte in text:
        output.append(byte)
