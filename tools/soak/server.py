"""A threaded server on loopback, as a binary and under `run`, with idle connections, timeouts and `fork`."""

import json
import os
import socket
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from pyrope.abi import artifacts

PROGRAM = Path(__file__).with_suffix(".rb")
CLIENT_COUNT = 8
PATIENCE = 60  # seconds, for a reply
MOST_GROWTH = 1.1  # of the peak memory, from the second third of the run to the last


def soak(folder: Path, seconds: float, random: Random) -> list[str]:
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder), "PYROPE_DISABLE_JIT": "0"}
    binary = folder / "server"
    subprocess.run([sys.executable, "-m", "pyrope", "build", PROGRAM, "-o", binary], check=True)
    commands = {"build": [binary], "run": [artifacts.INTERPRETER, PROGRAM]}
    with ThreadPoolExecutor() as pool:
        loads = [
            pool.submit(_load, name, command, environment, seconds, Random(random.random()))
            for name, command in commands.items()
        ]
    return [fault for each in loads for fault in each.result()]


def _load(name: str, command: list[Path], environment: dict[str, str], seconds: float, random: Random) -> list[str]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as server:
        assert server.stdout
        try:
            port, deadline = int(server.stdout.readline()), time.monotonic() + seconds
            clients = [_Client(port, Random(random.random())) for _ in range(CLIENT_COUNT)]
            with ThreadPoolExecutor(CLIENT_COUNT) as pool:
                for client in clients:
                    pool.submit(client.run_until, deadline)
                sizes = _watch_memory(server.pid, deadline, seconds / 60)
        finally:
            server.kill()
    faults = [fault for each in clients for fault in each.faults]
    third = len(sizes) // 3
    earlier, later = max(sizes[third : 2 * third]), max(sizes[2 * third :])
    if later > MOST_GROWTH * earlier:
        faults.append(f"memory grew from {earlier} to {later} kB")
    print(f"{name}: {dict(sum((each.counts for each in clients), Counter[str]()))}; {earlier} kB, then {later} kB")
    return [f"{name}: {each}" for each in faults]


def _watch_memory(pid: int, deadline: float, interval: float) -> list[int]:
    sizes = []
    while time.monotonic() < deadline:
        time.sleep(interval)
        sizes.append(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") // 1024)
    return sizes


def _tally(count: int) -> str:
    totals = Counter[str]()
    for index in range(count):
        totals[f"item {index % 13}"] += index * 7 % 101
    return json.dumps(totals, separators=(",", ":"))


class _Client:
    def __init__(self, port: int, random: Random) -> None:
        self.port = port
        self.random = random
        self.counts = Counter[str]()
        self.faults: list[str] = []

    def run_until(self, deadline: float) -> None:
        while time.monotonic() < deadline and not self.faults:
            try:
                self._converse()
            except OSError as error:
                self.faults.append(repr(error))

    def _converse(self) -> None:
        with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as link, link.makefile("rw") as stream:
            for _ in range(self.random.randrange(20)):
                request, expected = self._exchange()
                print(request, file=stream, flush=True)
                self._check(request, expected, stream.readline())
                time.sleep(self.random.random() / 20)
            ending = self.random.random()
            if ending < 0.1:
                self._check("idle", "idle", stream.readline())
            elif ending < 0.3:
                print("spin 5", file=stream, flush=True)

    def _check(self, request: str, expected: str, reply: str) -> None:
        self.counts[request.partition(" ")[0]] += 1
        if reply != f"{expected}\n":
            self.faults.append(f"{request[:80]!r} got {reply[:200]!r}")

    def _exchange(self) -> tuple[str, str]:
        count, words = (
            self.random.randrange(400),
            [f"é{self.random.random()}" for _ in range(self.random.randrange(99))],
        )
        exchanges = [
            *[(f"tally {count}", _tally(count)), (f"reverse {' '.join(words)}", " ".join(reversed(words)))] * 8,
            (f"fork {count}", _tally(count)),
            (f"spin {1 + count % 4}", "timed out"),
            (f"sleep {1 + count}", "timed out"),
            ("tally many", "ArgumentError"),
            ("dance", "NoMatchingPatternError"),
        ]
        return self.random.choice(exchanges)
