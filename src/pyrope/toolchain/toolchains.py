"""What differs between building with the system's C compiler, and building for a target with Zig's."""

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from pyrope.abi import artifacts
from pyrope.errors import PyropeError
from pyrope.toolchain import c_compiler, pinned_libraries
from pyrope.toolchain.cache import cache_folder
from pyrope.toolchain.targets import HOST, OLDEST_GLIBC, Target, target_named

if TYPE_CHECKING:
    from pyrope.toolchain.c_builder import CBuilder

# These tune gcc, and clang refuses them.
_GCC_FLAG = re.compile(r"-f(ira|cf|no-(tree|ipa|dse|if|move|shrink|working))\b")
_CLANG_SPELLINGS = {
    "-fno-diagnostics-show-caret": ["-fno-caret-diagnostics"],
    "-O1": ["-O1", "-Xclang", "-O1"],  # which Zig would turn into -O2
}
# Zig's defaults are for debugging unless it optimizes, and then it turns `assert` off.
_ZIG_FLAGS = ["-g0", "-fno-sanitize=undefined", "-fomit-frame-pointer", "-UNDEBUG"]
# Zig compiles musl, which takes a minute, for each set of these that a link has. They are those of a gem's probes.
_LIBC_FLAGS = [*_ZIG_FLAGS, "-O2", "-fPIC"]


def _absolute_if_path(word: str) -> str:
    """The compiler runs in another folder."""
    return os.path.abspath(word) if os.sep in word and os.access(word, os.X_OK) else word


@dataclass(frozen=True)
class Toolchain:
    """The system's compiler and libraries, and the runtime that came with the package."""

    target: Target = HOST
    is_static: bool = False
    library_path: tuple[str, ...] = ()

    @cached_property
    def command(self) -> list[str]:
        return [_absolute_if_path(word) for word in c_compiler.command()]

    @cached_property
    def is_clang(self) -> bool:
        return "clang" in c_compiler.tool_output([*self.command, "--version"])

    @property
    def link_time_flags(self) -> tuple[str, ...]:
        """They let native code inline a snippet of inline C, although each file's C is compiled apart."""
        return () if self.is_clang else ("-flto=auto",)  # clang's would need a plugin for the linker

    def compile_flags(self, flags: Sequence[str]) -> list[str]:
        """From those that suit gcc."""
        if self.is_clang:
            kept = [flag for flag in flags if not _GCC_FLAG.match(flag)]
            flags = [word for flag in kept for word in _CLANG_SPELLINGS.get(flag, [flag])]
        return [*c_compiler.processor_flags(self.target), *flags]

    def archive(self, name: str) -> str | None:
        """The path of the static library that `-l` would know by this name."""
        given = (Path(folder, f"lib{name}.a").absolute() for folder in self.library_path)
        return next((str(path) for path in given if path.is_file()), None) or self._usual_archive(name)

    def _usual_archive(self, name: str) -> str | None:
        found = c_compiler.tool_output([*self.command, f"-print-file-name=lib{name}.a"]).strip()
        return found if "/" in found else None

    def runtime_library(self) -> Path:
        return artifacts.RUNTIME_LIBRARY

    def system_libraries(self, c_builder: "CBuilder") -> list[str]:
        """The last arguments for linking an executable."""
        if self.is_static:
            return ["-static", *c_compiler.SYSTEM_LIBRARIES]
        # Before glibc 2.34, these two hold what libc now does. The loader must search them first.
        former_parts = ["-Wl,--no-as-needed", "-l:libpthread.so.0", "-l:libdl.so.2", "-Wl,--as-needed"]
        return [str(c_builder.compile_header("platform/old_glibc.h")), *former_parts, *c_compiler.SYSTEM_LIBRARIES]

    def check(self) -> None:
        """After a failure, raises a better error if the fault is in what is installed."""
        c_compiler.require_gmp()


class ZigToolchain(Toolchain):
    """Zig holds clang, a linker, and the C library of every target."""

    @cached_property
    def zig(self) -> list[str]:
        package = find_spec("ziglang")
        assert package and package.origin
        try:
            cache = cache_folder("zig")
        except OSError as error:
            raise PyropeError(f"building for {self.target} needs a cache: {error}. Set XDG_CACHE_HOME.") from None
        # The second would keep a copy of every object, so it is left in the temporary folder that Zig runs in.
        caches = [f"ZIG_GLOBAL_CACHE_DIR={cache}", "ZIG_LOCAL_CACHE_DIR=.zig-cache"]
        return ["/usr/bin/env", *caches, str(Path(package.origin).with_name("zig"))]

    @property
    def target_flags(self) -> list[str]:
        return [f"--target={self.target}" if self.target.is_static else f"--target={self.target}.{OLDEST_GLIBC}"]

    @cached_property
    def command(self) -> list[str]:
        return [*self.zig, "cc", *self.target_flags]

    @cached_property
    def is_clang(self) -> bool:
        return True

    def compile_flags(self, flags: Sequence[str]) -> list[str]:
        return [*_ZIG_FLAGS, *super().compile_flags(flags)]

    def archived(self, objects: Iterable[Path], archive: Path) -> Path:
        c_compiler.tool_output([*self.zig, "ar", "rcsD", str(archive), *map(str, objects)])
        return archive

    def _usual_archive(self, name: str) -> str | None:
        return pinned_libraries.archive(name, self.target.processor)

    @cached_property
    def gmp(self) -> Path:
        archive = self.archive("gmp")
        assert archive
        return Path(archive)

    def runtime_library(self) -> Path:
        if self.target == HOST:
            return artifacts.RUNTIME_LIBRARY
        from pyrope.toolchain.cross_runtime import runtime_library

        return runtime_library(self)

    def system_libraries(self, c_builder: "CBuilder") -> list[str]:
        from pyrope.toolchain.target_math import link_flags

        return [*_LIBC_FLAGS, str(self.gmp), *link_flags(c_builder, self)]

    def check(self) -> None:
        pass


def choose_toolchain(target: str | None = None, is_static: bool = False, folders: tuple[str, ...] = ()) -> Toolchain:
    """With no target it is the system's, if there is one."""
    has_zig = find_spec("ziglang") is not None
    if target is None:
        if not has_zig or os.environ.get("CC") or shutil.which("cc"):
            return Toolchain(HOST, is_static, folders)
        target = f"{HOST.processor}-linux-{'musl' if is_static else 'gnu'}"
    chosen = target_named(target)
    if not has_zig:
        raise PyropeError(f"--target needs a cross compiler. Install it: {c_compiler.INSTALL_CROSS}")
    if is_static and not chosen.is_static:
        raise PyropeError(f"{chosen} cannot be linked statically. Use --target {chosen.processor}-linux-musl.")
    return ZigToolchain(chosen, chosen.is_static, folders)
