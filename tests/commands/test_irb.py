"""irb on a pseudoterminal."""

import os
import pty
import select
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyrope.abi import artifacts

_CURSOR_QUERY = b"\x1b[6n"
_PATIENCE = 60  # seconds


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._unread = b""

    def type(self, keys: str) -> None:
        os.write(self._descriptor, keys.encode())

    def expect(self, text: str) -> None:
        while text.encode() not in self._unread:
            assert select.select([self._descriptor], [], [], _PATIENCE)[0], self._unread
            self._unread += os.read(self._descriptor, 4096)
            while _CURSOR_QUERY in self._unread:
                self._unread = self._unread.replace(_CURSOR_QUERY, b"", 1)
                self.type("\x1b[1;1R")
        self._unread = self._unread.partition(text.encode())[2]

    def enter(self, keys: str, answer: str) -> None:
        self.expect("irb(main)")
        self.type(f"{keys}\r")
        self.expect(answer)


@contextmanager
def _session(home: Path, *arguments: str) -> Iterator[Terminal]:
    ours, theirs = pty.openpty()
    environment = {**os.environ, "HOME": str(home), "TERM": "xterm", "NO_COLOR": "1"}
    command = [str(artifacts.INTERPRETER), *arguments]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, cwd=home, env=environment) as process:
        try:
            yield Terminal(ours)
            assert process.wait(_PATIENCE) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_irb_edits_completes_and_remembers(tmp_path: Path) -> None:
    with _session(tmp_path, "-S", "irb") as terminal:
        terminal.enter("def twice(a)\ra * 2\rend", "=> :twice")
        terminal.enter("twice 21", "=> 42")
        terminal.enter("\x1b[A + 1", "=> 44")
        terminal.enter('"ab".swapc\t', '=> "AB"')
        terminal.expect("irb(main)")
        terminal.type("\x04")
    assert "twice 21" in (tmp_path / ".irb_history").read_text()


def test_binding_irb_changes_a_variable(tmp_path: Path) -> None:
    (tmp_path / "main.rb").write_text('count = 41\nbinding.irb\nputs "now #{count}"\n')
    with _session(tmp_path, "main.rb") as terminal:
        terminal.enter("count += 1", "=> 42")
        terminal.enter("exit", "now 42")
