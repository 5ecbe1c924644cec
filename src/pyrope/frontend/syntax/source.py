"""A source text: maps byte offsets to line numbers, and formats warnings."""

from typing import Final

# A diagnostic's level. An error's says which exception reports it.
ERROR_SYNTAX: Final = 0
ERROR_ARGUMENT: Final = 1
ERROR_LOAD: Final = 2
WARNING_VERBOSE: Final = 1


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

    def is_on_line(self, offset: int, line: int) -> bool:
        """For an offset that is not before that line."""
        index = line - self.first_line + 1
        return index == len(self.line_starts) or offset < self.line_starts[index]

    def column_at(self, offset: int) -> int:
        """In bytes."""
        return offset - self.line_starts[self._line_index(offset)]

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
