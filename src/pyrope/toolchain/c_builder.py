"""Compiles and links a program's C in a temporary folder, keeping the objects in the cache."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.errors import PyropeError
from pyrope.toolchain import c_compiler
from pyrope.toolchain.cache import cache_folder, digest, file_identity, is_cached, prune, write_entry
from pyrope.toolchain.embedding import Embedded, pack_images, program_source
from pyrope.toolchain.saved_heap import NotSavedError, SavedHeap, with_saved_heap
from pyrope.toolchain.toolchains import Toolchain, choose_toolchain

PROGRAM_FLAGS = ["-fno-pie", "-fwrapv", "-fno-stack-protector", "-fcf-protection=none", "-pipe"]
NATIVE_FLAGS = ("-fstrict-aliasing",)


@dataclass(frozen=True)
class CFile:
    name: str
    text: str
    flags: tuple[str, ...]
    has_own_headers: bool = False  # which may change, unlike the runtime's


class CBuilder:
    def __init__(self, folder: Path, cache: Path, debug: bool, toolchain: Toolchain) -> None:
        self.folder = folder
        self.toolchain = toolchain
        self.cache = cache
        self.debug = debug
        self.running: set[subprocess.Popen[bytes]] = set()
        self.is_abandoned = False
        self.compiler = toolchain.command
        self.flags = [*c_compiler.COMPILE_FLAGS, *PROGRAM_FLAGS, f"-I{artifacts.INCLUDE}", *["-g"] * debug]
        programs = [file_identity(path) for path in map(shutil.which, self.compiler) if path]
        self.compiler_identity = digest(*self.compiler, *programs, *toolchain.compile_flags(self.flags))
        # All that an object depends on besides its source.
        self.identity = digest(self.compiler_identity, artifacts.HEADERS_DIGEST.read_bytes())

    def compile_all(self, files: Iterable[CFile], report: Callable[[int, int], None]) -> dict[str, Path]:
        """By their names. Each starts as soon as it is given. `report` is told how many of how many are done."""
        pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
        try:
            jobs = {file.name: pool.submit(self.compile, file) for file in files}
            report(0, len(jobs))
            for done, job in enumerate(as_completed(jobs.values()), 1):
                job.result()
                report(done, len(jobs))
        except BaseException:
            self.is_abandoned = True
            for process in self.running.copy():
                process.terminate()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
        return {name: job.result() for name, job in jobs.items()}

    def compile(self, file: CFile) -> Path:
        content = self._translate(file, "-E").read_bytes() if file.has_own_headers else file.text
        identity = self.compiler_identity if file.has_own_headers else self.identity
        cached = self.cache / f"{digest(identity, file.name, *file.flags, content)}.o"
        if not is_cached(cached):
            write_entry(cached, self._translate(file, "-c").read_bytes())
        return cached

    def compile_header(self, name: str) -> Path:
        """One of the runtime's that holds definitions."""
        return self.compile(CFile(name, f'#include "{name}"\n', ("-O2",)))

    def embed(
        self, images: list[bytes], archive: bytes, has_native_code: bool, switches: dict[str, bool], tables: str
    ) -> Path:
        """The program's units, and the tables that choose its parts of the core."""
        units = [Embedded(image) for image in images]
        (self.folder / "units.bin").write_bytes(pack_images(units) + archive)
        source = program_source(units, Path("units.bin"), bool(archive), has_native_code, switches)
        return self._translate(CFile("units", source + tables, ()), "-c")

    def link(
        self, objects: list[Path], own_flags: Sequence[str], saves_heap: bool = False, is_small: bool = False
    ) -> bytes:
        flags = [*c_compiler.EXECUTABLE_FLAGS, *["-s"] * (not self.debug)]
        inputs = [*objects, self.toolchain.runtime_library()]
        libraries = [*own_flags, *self.toolchain.system_libraries(self)]
        self._run([*flags, *map(str, inputs), "-o", "program", *libraries], "linking")
        with suppress(NotSavedError):
            if saves_heap and self.toolchain.target.runs_here:
                return with_saved_heap(self.folder / "program", SavedHeap.compressed if is_small else lambda heap: heap)
        return (self.folder / "program").read_bytes()

    def link_extension(self, objects: list[Path], own_flags: Sequence[str]) -> bytes:
        """For CRuby to load. The libraries that it holds stay hidden from the rest of that process."""
        flags = ["-shared", "-Wl,--gc-sections", "-Wl,--exclude-libs,ALL", *["-s"] * (not self.debug)]
        self._run([*flags, *map(str, objects), "-o", "extension", *own_flags, "-lm", "-pthread"], "linking")
        return (self.folder / "extension").read_bytes()

    def link_shared(self, objects: list[Path], own_flags: Sequence[str]) -> Path:
        cached = self.cache / f"{digest(*map(str, objects), *own_flags)}.so"
        if not is_cached(cached):
            self._run(["-shared", *map(str, objects), "-o", "library", *own_flags], "linking")
            write_entry(cached, (self.folder / "library").read_bytes())
        return cached

    def _translate(self, file: CFile, stage: str) -> Path:
        stem = re.sub(r"\W", "_", file.name.removesuffix(".c"))
        (self.folder / f"{stem}.c").write_bytes(file.text.encode(errors="surrogateescape"))
        # The folder's random name would make each build differ.
        mapping = [f"-fdebug-prefix-map={self.folder}=.", "-fno-working-directory"] * self.debug
        flags = self.toolchain.compile_flags([*self.flags, *mapping, *file.flags])
        self._run([*flags, stage, f"{stem}.c", "-o", f"{stem}.o"], "compiling C")
        return self.folder / f"{stem}.o"

    def _run(self, arguments: list[str], activity: str) -> None:
        # Not a pipe, which the compiler's own children would hold open after it was told to stop.
        with tempfile.TemporaryFile(dir=self.folder) as log:
            process = subprocess.Popen(
                [*self.compiler, *arguments], cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
            self.running.add(process)
            try:
                status = -signal.SIGTERM if self.is_abandoned else process.wait()
            finally:
                process.terminate()
                self.running.remove(process)
            log.seek(0)
            messages = log.read().decode(errors="replace")
        if status < 0:
            raise PyropeError(f"{activity} failed: {signal.strsignal(-status)}")
        if status != 0:
            self.toolchain.check()
            raise PyropeError(f"{activity} failed\n{messages}".rstrip())
        if not (self.folder / arguments[arguments.index("-o") + 1]).exists():
            raise PyropeError(f"{activity} failed: `{shlex.join(self.compiler)}` wrote nothing. Is CC a C compiler?")


@contextmanager
def open_c_builder(debug: bool, keeps_objects: bool = True, toolchain: Toolchain | None = None) -> Iterator[CBuilder]:
    with tempfile.TemporaryDirectory(prefix="pyrope-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        yield CBuilder(
            folder, (_usable_cache() if keeps_objects else None) or folder, debug, toolchain or choose_toolchain()
        )


def _usable_cache() -> Path | None:
    """A build needs no cache, so a home that cannot be written is no error."""
    try:
        cache = cache_folder("objects")
        prune(cache)
    except OSError:
        return None
    return cache if os.access(cache, os.W_OK) else None
