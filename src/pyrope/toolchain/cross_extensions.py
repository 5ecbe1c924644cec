"""C extensions for a target: what a gem's recipe runs with, and the objects from what it made.

A recipe makes an archive of objects and static libraries, in place of a shared library
(site_ruby/pyrope/c_extensions/archive.rb). Each symbol that those define gets a prefix, which hides it from other gems.
"""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.toolchain import elf
from pyrope.toolchain.c_builder import CBuilder, CFile, open_c_builder
from pyrope.toolchain.cache import cache_folder, digest
from pyrope.toolchain.files import write_atomically
from pyrope.toolchain.toolchains import ZigToolchain

_CXX_PREFIXES = ("_Z", "__gxx_")


def recipe_environment(toolchain: ZigToolchain) -> dict[str, str]:
    """The recipe sees the libraries in the folders given with -L, and none of this machine's."""
    folders = [os.path.abspath(folder) for folder in toolchain.library_path]
    # Probes are stripped, as binaries are, so that one build of the C library serves both.
    flags = [*toolchain.target_flags, *toolchain.compile_flags([]), "-s", f"-L{_api_names(toolchain)}"]
    flags += [flag for folder in folders for flag in (f"-L{folder}", f"-idirafter{os.path.dirname(folder)}/include")]
    return {
        "PYROPE_TARGET": str(toolchain.target),
        "CC": shlex.join([*toolchain.zig, "cc", *flags]),
        "CXX": shlex.join([*toolchain.zig, "c++", *flags]),
        "AR": shlex.join([*toolchain.zig, "ar"]),
        "RANLIB": shlex.join([*toolchain.zig, "ranlib"]),
        "PKG_CONFIG_PATH": "",
        "PKG_CONFIG_LIBDIR": ":".join(f"{folder}/pkgconfig" for folder in folders),
    }


def _api_names(toolchain: ZigToolchain) -> Path:
    """The folder of the library that `have_func` links with, which has the API's names and no code."""
    names = artifacts.CAPI_SYMBOLS.read_text().split()
    library = cache_folder("api") / digest(str(toolchain.target), *names) / "libruby-names.a"
    if not library.exists():
        with open_c_builder(False, False, toolchain) as c_builder:
            stubs = c_builder.compile(CFile("names", "".join(f"void {name}(void) {{}}\n" for name in names), ("-w",)))
            library.parent.mkdir(exist_ok=True)
            write_atomically(library, toolchain.archived([stubs], c_builder.folder / library.name).read_bytes(), 0o600)
    return library.parent


def defines(library: Path, name: str) -> bool:
    """A recipe that does not use mkmf may have made something else."""
    content = library.read_bytes()
    return elf.is_archive(content) and any(
        each.is_defined and each.name == name for each in elf.symbols_of_archive(content)
    )


def link_inputs(c_builder: CBuilder, library: Path, prefix: str, renames: Mapping[str, str]) -> list[str]:
    """`renames` are for symbols that it only uses."""
    toolchain, content = c_builder.toolchain, library.read_bytes()
    assert isinstance(toolchain, ZigToolchain)
    symbols = list(elf.symbols_of_archive(content))
    new_names = {**renames, **{each.name: prefix + each.name for each in symbols if each.is_defined}}

    def rewritten(member: bytes, stem: str) -> Path:
        path = c_builder.folder / f"{stem}.o"
        if not elf.is_archive(member):
            path.write_bytes(elf.renamed(member, new_names))
            return path
        objects = [rewritten(each, f"{stem}_{index}") for index, each in enumerate(elf.members(member))]
        return toolchain.archived(objects, path.with_suffix(".a"))

    files = [rewritten(member, f"{prefix}{index}") for index, member in enumerate(elf.members(content))]
    is_cxx = any(each.name.startswith(_CXX_PREFIXES) and each.name not in new_names for each in symbols)
    return [*map(str, files), *["-lc++"] * is_cxx]
