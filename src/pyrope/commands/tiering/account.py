"""Holds the background compiler to a multiple of the processor time that a script's runs have used.

Runs earn credit and compiles spend it. It is kept from run to run, so a short command is compiled once it has been
run often enough. Only the job that holds the script's place uses its account.
"""

import json
import os
import time
from pathlib import Path

from pyrope.toolchain.cache import read_entry, write_entry

_RATIO = 10
_MOST_CREDIT = 300.0  # seconds
_RUNS_KEPT = 8
_PAUSE = 0.02
_PATIENCE = 100  # pauses


class Account:
    def __init__(self, path: Path, run: str, process: int, seconds: float) -> None:
        """`process` is the run's id, or 0 if it has ended. `seconds` is how long it has run."""
        self._path, self._run, self._process, self._seconds = path, run, process, seconds
        self._credit: float
        self._counted: dict[str, float]  # by run, the seconds that have earned their credit
        self.price: float  # of the last compile that it could not afford
        self._credit, self._counted, self.price = json.loads(read_entry(path) or b"[0, {}, 0]")

    def affords(self, price: float) -> bool:
        """Waits for the run to earn it, for as long as that is busy."""
        idle_pauses = 0
        while (is_short := self.balance() < price) and self._process and idle_pauses < _PATIENCE:
            before = self._seconds
            time.sleep(_PAUSE)
            self._catch_up()
            idle_pauses = 0 if self._seconds > before else idle_pauses + 1
        self.price = price if is_short else 0
        return not is_short

    def close(self) -> None:
        self._catch_up()
        counted = dict([*self._counted.items()][-_RUNS_KEPT:]) | {self._run: self._seconds}
        write_entry(self._path, json.dumps([min(self.balance(), _MOST_CREDIT), counted, self.price]).encode())

    def balance(self) -> float:
        earned = _RATIO * max(0, self._seconds - self._counted.get(self._run, 0))
        return self._credit + earned - sum(os.times()[:4])

    def _catch_up(self) -> None:
        try:
            fields = Path(f"/proc/{self._process}/stat").read_bytes().rpartition(b")")[2].split()
        except OSError:
            self._process = 0
        else:
            self._seconds = max(self._seconds, (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"))
