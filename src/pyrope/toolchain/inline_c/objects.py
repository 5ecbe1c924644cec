"""Compiles inline C, for a binary or for the interpreter to load."""

import os
import shlex
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.errors import PyropeError
from pyrope.toolchain.c_builder import CBuilder, CFile
from pyrope.toolchain.inline_c.snippets import InlineFile
from pyrope.toolchain.inline_c.sources import snippets_source, table_source

# The runtime's own flags that would change what a user's C means are undone. Each mistake that is made an error here
# would otherwise give a wrong result.
_USER_FLAGS = (
    "-O2",
    "-Ulinux",
    "-Uunix",
    "-fmath-errno",
    "-fno-show-column",
    "-fno-diagnostics-show-caret",
    "-Werror=implicit-function-declaration",
    "-Werror=int-conversion",
    "-Werror=incompatible-pointer-types",
)


def environment_flags(name: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(name, ""))
    except ValueError as error:
        raise PyropeError(f"{name} is not valid: {error}") from None


def library_flags(folders: tuple[str, ...], names: tuple[str, ...]) -> list[str]:
    flags = [f"-L{os.path.abspath(folder)}" for folder in folders]
    return [*flags, *(f"-l{name}" for name in names), *environment_flags("LDFLAGS")]


def compile_users_c(c_builder: CBuilder, file: InlineFile, text: str, flags: tuple[str, ...]) -> Path:
    all_flags = (*_USER_FLAGS, *flags, "-iquote", str(file.source.absolute().parent), *environment_flags("CFLAGS"))
    return c_builder.compile(CFile("inline_c", text, all_flags, has_own_headers=True))


def compile_inline_c(
    c_builder: CBuilder, files: list[InlineFile], table_name: str, flags: tuple[str, ...]
) -> list[Path]:
    objects = [
        compile_users_c(c_builder, file, snippets_source(file), (*flags, f"-I{artifacts.CAPI_INCLUDE}"))
        for file in files
    ]
    snippets = [snippet for file in files for snippet in file.snippets]
    return [*objects, c_builder.compile(CFile("snippets", table_source(snippets, table_name), ("-O2", *flags)))]


def objects_for_binary(c_builder: CBuilder, files: list[InlineFile], is_optimized: bool) -> list[Path]:
    link_time = c_builder.toolchain.link_time_flags
    flags = (*link_time, "-DPYROPE_LINK_TIME") if is_optimized and link_time else ()
    return compile_inline_c(c_builder, files, "program_snippets", flags)
