"""A source text: maps byte offsets to line numbers, and formats errors and warnings with an excerpt."""

from typing import Final

# A diagnostic's level. An error's says which exception reports it.
ERROR_SYNTAX: Final = 0
ERROR_ARGUMENT: Final = 1
ERROR_LOAD: Final = 2
WARNING_VERBOSE: Final = 1

# An excerpt keeps this many bytes on each side of what it points at.
_EXCERPT_MARGIN: Final = 100
_MOST_ERRORS_SHOWN: Final = 50


class Diagnostic:
    def __init__(self, message: bytes, start: int, length: int, level: int) -> None:
        self.message = message
        self.start = start
        self.length = length
        self.level = level


class Source:
    def __init__(self, path: bytes, text: bytes, first_line: int, line_starts: list[int]) -> None:
        self.path = path
        self.text = text
        self.first_line = first_line
        self.line_starts = line_starts
        self.recent_index = 0

    def line_at(self, offset: int) -> int:
        return self.first_line + self._line_index(offset)

    def _line_index(self, offset: int) -> int:
        starts = self.line_starts
        low = 0
        high = len(starts)
        recent = self.recent_index
        if starts[recent] <= offset and (recent + 1 == high or offset < starts[recent + 1]):
            return recent
        while high - low > 1:
            middle = (low + high) >> 1
            if starts[middle] <= offset:
                low = middle
            else:
                high = middle
        self.recent_index = low
        return low

    def warning(self, diagnostic: Diagnostic) -> bytes:
        """The line to show, but for the path that starts it."""
        return b":%d: warning: %b\n" % (self.line_at(diagnostic.start), diagnostic.message)

    def describe(self, errors: list[Diagnostic]) -> bytes:
        """The message of a SyntaxError: the place of the first error, then each one's line with a caret."""
        line = self.line_at(errors[0].start)
        title = b"syntax errors found" if len(errors) > 1 else b"syntax error found"
        parts = [b"%b:%d: %b\n" % (self.path, line, errors[0].message if errors[0].level == ERROR_ARGUMENT else title)]
        shown = errors[:_MOST_ERRORS_SHOWN]
        width = max([len(b"%d" % self.line_at(error.start)) for error in shown])
        for error in shown:
            parts.append(self._excerpt(error, width))
        return b"".join(parts)

    def _excerpt(self, error: Diagnostic, width: int) -> bytes:
        text = self.text
        at = min(error.start, len(text))
        if at == len(text) and text.endswith(b"\n"):
            at -= 1
        index = self._line_index(at)
        start = self.line_starts[index]
        end = self.line_starts[index + 1] - 1 if index + 1 < len(self.line_starts) else len(text)
        if end > at and text[end - 1] == 13:
            end -= 1
        left = _character_start(text, max(start, at - _EXCERPT_MARGIN), start)
        right = _character_start(text, min(end, at + _EXCERPT_MARGIN), at)
        before = (b"... " if left > start else b"") + text[left:at]
        shown = before + text[at:right] + (b" ..." if right < end else b"")
        indent = bytes([9 if byte == 9 else 32 for byte in before if byte & 192 != 128])
        underlined = len([byte for byte in text[at : min(right, at + error.length)] if byte & 192 != 128])
        number = b"%d" % (self.first_line + index)
        return b"> %b%b | %b\n  %b | %b^%b %b\n" % (
            b" " * (width - len(number)),
            number,
            shown,
            b" " * width,
            indent,
            b"~" * max(underlined - 1, 0),
            error.message,
        )


def _character_start(text: bytes, offset: int, limit: int) -> int:
    while limit < offset < len(text) and text[offset] & 192 == 128:
        offset -= 1
    return offset
