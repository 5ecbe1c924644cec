"""Runs spec files in a child process. After a crash or a hang, another child carries on from the next example."""

import contextlib
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

DRIVER = Path(__file__).with_name("driver.rb")
SEPARATOR = b"\n\x1e"
MOST_RESTARTS_PER_FILE = 8
MOST_RESIDENT_BYTES = 3 << 30
OUTPUT_SHOWN = 1500
_PASSED_ON = ("PYROPE_", "ASAN_", "UBSAN_")


class StartError(Exception):
    """The interpreter cannot even load mspec."""


@dataclass
class FileResult:
    examples: list[bytes] = field(default_factory=list)
    places: list[bytes] = field(default_factory=list)  # of the examples, if the driver tells them
    passed: int = 0
    failures: list[str] = field(default_factory=list)
    restarts: int = 0


@dataclass(frozen=True)
class Runner:
    ruby: Path
    spec: Path
    mspec: Path
    timeout: float
    start: tuple[Path, ...] = ()  # in place of `ruby` and the driver
    variables: dict[str, str] = field(default_factory=dict)
    outputs: list[bytes] | None = None  # collects all that the children print

    def run(self, files: list[str]) -> dict[str, FileResult]:
        results = {file: FileResult() for file in files}
        remaining = list(files)
        while remaining:
            events, ending = self._run_child(remaining, results[remaining[0]].examples)
            if not events:
                raise StartError(f"{self.ruby} did not load mspec: it {ending}")
            self._record(events, ending, remaining, results)
        return results

    def _record(self, events: list[bytes], ending: str, remaining: list[str], results: dict[str, FileResult]) -> None:
        """Takes the finished files off `remaining`."""
        example: bytes | None = None
        is_loading = has_failed = False
        for event in events:
            kind, _, text = event.partition(b" ")
            result = results[remaining[0]]
            match kind:
                case b"load":
                    is_loading = True
                case b"before":
                    example, has_failed = text, False
                    result.examples.append(text)
                case b"place":
                    result.places.append(text)
                case b"exception":
                    has_failed = True
                    result.failures.append(text.decode(errors="replace"))
                case b"after":
                    result.passed += not has_failed
                    example = None
                case b"unload":
                    is_loading = False
                    remaining.pop(0)
        if is_loading:
            result = results[remaining[0]]
            result.failures.append(f"{(example or b'Outside any example').decode(errors='replace')}\nCRASH: {ending}")
            result.restarts += 1
            if example is None or result.restarts > MOST_RESTARTS_PER_FILE:
                remaining.pop(0)

    def _run_child(self, files: list[str], skipped: list[bytes]) -> tuple[list[bytes], str]:
        folder = Path(tempfile.mkdtemp(prefix="pyrope-spec-"))
        try:
            report, skip_list, output = folder / "report", folder / "skipped", folder / "output"
            skip_list.write_bytes(SEPARATOR.join(skipped))
            report.touch()
            start = self.start or (self.ruby, DRIVER)
            user = group = None
            if os.geteuid() == 0:
                # The specs signal and renice processes, and expect to be refused things.
                nobody = pwd.getpwnam("nobody")
                user, group = nobody.pw_uid, nobody.pw_gid
                for path in (folder, report):
                    os.chown(path, user, group)
            with output.open("wb") as sink:
                child = subprocess.Popen(
                    [*start, self.mspec / "lib", report, skip_list, *(self.spec / file for file in files)],
                    stdin=subprocess.DEVNULL,
                    stdout=sink,
                    stderr=sink,
                    cwd=self.spec,
                    env=self._environment(folder),
                    user=user,
                    group=group,
                    extra_groups=None if user is None else [],
                    umask=0o022,
                    start_new_session=True,
                )
            ending = self._supervise(child, report)
            if self.outputs is not None:
                self.outputs.append(output.read_bytes())
            with output.open("rb") as written:
                written.seek(max(0, output.stat().st_size - OUTPUT_SHOWN))
                last_words = written.read().decode(errors="replace")
            return report.read_bytes().split(SEPARATOR)[:-1], f"{ending}\n{last_words}".rstrip()
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def _environment(self, folder: Path) -> dict[str, str]:
        return {
            **{name: value for name, value in os.environ.items() if name == "PATH" or name.startswith(_PASSED_ON)},
            **self.variables,
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "PYROPE_DISABLE_JIT": "1",
            "MSPEC_RUNNER": "1",
            "RUBY_EXE": str(self.ruby),
            "RUBY_FLAGS": "",
            "SPEC_TEMP_DIR": str(folder / "temp"),
        }

    def _supervise(self, child: subprocess.Popen[bytes], report: Path) -> str:
        """Waits for the child, or ends it, and says how it ended."""
        progress, deadline = 0, time.monotonic() + self.timeout
        try:
            while True:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    status = child.wait(0.25)
                    return f"exited with status {status}" if status >= 0 else f"died: {signal.strsignal(-status)}"
                if (size := report.stat().st_size) != progress:
                    progress, deadline = size, time.monotonic() + self.timeout
                elif time.monotonic() > deadline:
                    return f"hung for {self.timeout:g} s"
                resident_pages = int(Path(f"/proc/{child.pid}/statm").read_text().split()[1])
                if resident_pages * os.sysconf("SC_PAGE_SIZE") > MOST_RESIDENT_BYTES:
                    return "used too much memory"
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
