"""Runs cases in one Ruby, under caps on time and memory, and goes on after one that ends it."""

import os
import select
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

DRIVER = Path(__file__).with_name("cases.rb")
FATAL = "FATAL: "
_SETTINGS = {"LC_ALL": "C.UTF-8", "PYROPE_DISABLE_JIT": "1", "RUBYOPT": "--disable=did_you_mean,error_highlight"}
_MEMORY_BYTES = 1 << 30
_POLL_SECONDS = 0.05
# A case that sleeps uses no CPU.
_MOST_SILENT_POLLS = 2400


def outcomes(ruby: str, sources: Sequence[str], cpu_seconds: float) -> list[str]:
    results: list[str] = []
    while len(results) < len(sources):
        results += _until_fatal(ruby, sources[len(results) :], cpu_seconds)
    return results


def _until_fatal(ruby: str, sources: Sequence[str], cpu_seconds: float) -> list[str]:
    with tempfile.TemporaryFile() as cases, tempfile.TemporaryFile() as errors:
        cases.write("".join(f"{source}\n" for source in sources).encode())
        cases.seek(0)
        environment = os.environ | _SETTINGS
        with subprocess.Popen(
            [ruby, DRIVER], stdin=cases, stdout=subprocess.PIPE, stderr=errors, env=environment
        ) as run:
            try:
                output, excess = _watch(run, cpu_seconds)
                status = None if excess else run.wait()
            finally:
                run.kill()
        errors.seek(0)
        ending = excess or f"status {status}: {errors.read(1500).decode(errors='replace')}"
    results = output.decode(errors="replace").split("\n")[:-1]
    return results if len(results) == len(sources) else [*results, FATAL + ending]


def _watch(run: subprocess.Popen[bytes], cpu_seconds: float) -> tuple[bytes, str | None]:
    """The output, and the cap that it passed. Limits by `setrlimit` would stop a sanitizer from starting."""
    assert run.stdout
    output = bytearray()
    silent_since, silent_polls = 0.0, 0
    while True:
        if select.select([run.stdout], [], [], _POLL_SECONDS)[0]:
            if not (chunk := os.read(run.stdout.fileno(), 1 << 16)):
                return bytes(output), None
            output += chunk
            silent_polls = 0
            continue
        seconds, memory = _usage(run.pid)
        if silent_polls == 0:
            # Starting takes time too.
            silent_since = seconds if output else seconds + 2
        silent_polls += 1
        if memory > _MEMORY_BYTES:
            return bytes(output), "too much memory"
        if seconds - silent_since > cpu_seconds or silent_polls > _MOST_SILENT_POLLS:
            return bytes(output), "too much time"


def _usage(pid: int) -> tuple[float, int]:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    user, system, resident = (int(fields[index]) for index in (11, 12, 21))
    return (user + system) / os.sysconf("SC_CLK_TCK"), resident * os.sysconf("SC_PAGE_SIZE")
