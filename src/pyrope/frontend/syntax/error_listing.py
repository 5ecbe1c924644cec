"""The message of a SyntaxError, laid out as CRuby's is. Tools such as Pry read it.

app.rb:2: syntax error found
  1 | total = 0
> 2 | total 12 13
    |          ^~ unexpected integer, expecting end-of-input
  3 | puts total
"""

from typing import Final

from pyrope.frontend.syntax.source import ERROR_ARGUMENT, Diagnostic, Source

_CONTEXT_LINES: Final = 2
# A long line keeps this many bytes after what is underlined, and loses its start if that many come before.
_MARGIN: Final = 30
_MOST_ERRORS_SHOWN: Final = 50


def describe(source: Source, errors: list[Diagnostic]) -> bytes:
    first = errors[0]
    title = b"syntax errors found" if len(errors) > 1 else b"syntax error found"
    if first.level == ERROR_ARGUMENT:
        title = first.message
    heading = b"%b:%d: %b\n" % (source.path, source.line_at(first.start), title)
    return heading + Listing(source, _in_order_of_place(errors[:_MOST_ERRORS_SHOWN])).render()


def _in_order_of_place(errors: list[Diagnostic]) -> list[Diagnostic]:
    """Of two errors at one place, the later one comes first."""
    ordered: list[Diagnostic] = []
    for error in errors:
        ordered.insert(len([each for each in ordered if each.start < error.start]), error)
    return ordered


class Listing:
    def __init__(self, source: Source, errors: list[Diagnostic]) -> None:
        self.source = source
        self.errors = errors
        self.parts: list[bytes] = []
        self.width = max(len(b"%d" % source.line_at(errors[0].start)), len(b"%d" % source.line_at(errors[-1].start)))

    def render(self) -> bytes:
        source = self.source
        lines = [source.line_at(error.start) for error in self.errors]
        end = source.first_line + len(source.line_starts) - (1 if source.text.endswith(b"\n") else 0)
        shown = source.first_line - 1
        left = 0
        for index, error in enumerate(self.errors):
            line = lines[index]
            if line > shown:
                if index > 0 and line - shown > _CONTEXT_LINES + 1:
                    self.parts.append(b"  " + b"~" * (self.width + 4) + b"\n")
                self._add_context(max(shown + 1, line - _CONTEXT_LINES), line)
                left = self._add_faulty_line(line, error)
            self._add_caret(line, left, error)
            following = lines[index + 1] if index + 1 < len(lines) else end
            shown = max(line, min(line + _CONTEXT_LINES, following - 1))
            self._add_context(line + 1, shown + 1)
        return b"".join(self.parts)

    def _start_of(self, line: int) -> int:
        index = line - self.source.first_line
        starts = self.source.line_starts
        return starts[index] if index < len(starts) else len(self.source.text)

    def _underline_end(self, line: int, error: Diagnostic) -> int:
        """An error that covers several lines is underlined on the first."""
        end = error.start + error.length
        if self.source.line_at(end) > line:
            end = self._start_of(line + 1) - 1
        return max(end, error.start + 1)

    def _add_line(self, marker: bytes, line: int, text: bytes) -> None:
        number = b"%d" % line
        self.parts.append(b"%b %b%b | %b" % (marker, b" " * max(0, self.width - len(number)), number, text))
        if not text.endswith(b"\n"):
            self.parts.append(b"\n")

    def _add_context(self, first: int, stop: int) -> None:
        for line in range(first, stop):
            self._add_line(b" ", line, self.source.text[self._start_of(line) : self._start_of(line + 1)])

    def _add_faulty_line(self, line: int, error: Diagnostic) -> int:
        """Returns the offset of the first byte that is shown."""
        text = self.source.text
        start = self._start_of(line)
        end = self._start_of(line + 1)
        left = error.start if error.start - start >= _MARGIN else start
        on_line = [each for each in self.errors if self.source.line_at(each.start) == line]
        right = max([self._underline_end(line, each) for each in on_line]) + _MARGIN
        is_cut = right <= end
        while right < end and text[right] & 192 == 128:
            right -= 1
        shown = text[left:right] + b" ..." if is_cut else text[left:end]
        self._add_line(b">", line, b"... " + shown if left > start else shown)
        return left

    def _add_caret(self, line: int, left: int, error: Diagnostic) -> None:
        indent = self._characters(left, error.start) + (4 if left > self._start_of(line) else 0)
        tail = max(0, self._characters(error.start, self._underline_end(line, error)) - 1)
        self.parts.append(b"  %b | %b^%b %b\n" % (b" " * self.width, b" " * indent, b"~" * tail, error.message))

    def _characters(self, start: int, end: int) -> int:
        return len([byte for byte in self.source.text[start:end] if byte & 192 != 128])
