"""Keeps Zig's own mathematics out of binaries, since it rounds differently from glibc's, and so from CRuby."""

import shutil
from pathlib import Path

from pyrope.toolchain import c_compiler, elf
from pyrope.toolchain.c_builder import CBuilder
from pyrope.toolchain.cache import digest, is_cached, write_entry
from pyrope.toolchain.toolchains import ZigToolchain


def link_flags(c_builder: CBuilder, toolchain: ZigToolchain) -> list[str]:
    if toolchain.target.is_static:
        return ["-static", str(_static_libm(c_builder, toolchain))]
    return ["-lm", "-rtlib=none", str(_compiler_routines(c_builder, toolchain))]


def _static_libm(c_builder: CBuilder, toolchain: ZigToolchain) -> Path:
    """glibc's, which runtime/platform/glibc_math.c lets musl run."""
    pinned = toolchain.archive("glibc-math")
    assert pinned
    if toolchain.target.processor != "x86_64":
        return Path(pinned)
    # This one is from before glibc 2.35 made `hypot` more exact. Zig's is nearer to that.
    library = c_builder.folder / "libm.a"
    shutil.copyfile(pinned, library)
    c_compiler.tool_output([*toolchain.zig, "ar", "dD", str(library), "w_hypot.o"])
    return library


def _compiler_routines(c_builder: CBuilder, toolchain: ZigToolchain) -> Path:
    """Zig's compiler-rt, without names such as `exp` and `memcpy`, which would hide those of a shared glibc."""
    cached = c_builder.cache / f"{digest(c_builder.compiler_identity, 'compiler-rt')}.o"
    if not is_cached(cached):
        (source := c_builder.folder / "empty.zig").touch()
        library = source.with_suffix(".a")
        flags = ["-target", str(toolchain.target), "-OReleaseFast", "-fstrip", "-fcompiler-rt", "-lc"]
        flags += [f"-femit-bin={library}", "--cache-dir", str(c_builder.folder)]
        c_compiler.tool_output([*toolchain.zig, "build-lib", *flags, str(source)])
        routines = max(elf.members(library.read_bytes()), key=len)
        names = [each.name for each in elf.global_symbols(routines) if each.is_defined and each.name[0] != "_"]
        write_entry(cached, elf.renamed(routines, {name: f"__zig_{name}" for name in names}))
    return cached
