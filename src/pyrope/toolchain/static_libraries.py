"""With `--static`, links in the system libraries that yaml, zlib, digest and openssl would open at run time."""

import subprocess
from dataclasses import dataclass

from pyrope.errors import PyropeError
from pyrope.toolchain import c_compiler
from pyrope.toolchain.c_builder import CFile
from pyrope.vm import core_library
from pyrope.vm.instructions.reader import Unit


@dataclass(frozen=True)
class Library:
    name: str
    package: str
    features: tuple[str, ...]
    # Of a large one, only the functions that lib/ names are kept.
    is_large: bool = False


# In the order of linking.
_LIBRARIES = [
    Library("ssl", "libssl-dev", ("openssl",), is_large=True),
    Library("crypto", "libssl-dev", ("openssl", "digest"), is_large=True),
    Library("yaml", "libyaml-dev", ("psych",)),
    Library("z", "zlib1g-dev", ("zlib",)),
]


def needed_by(features: set[str]) -> list[Library]:
    families = {feature.partition("/")[0] for feature in features}
    return [library for library in _LIBRARIES if families.intersection(library.features)]


def archive_of(library: Library) -> str | None:
    return archive_named(f"lib{library.name}")


def archive_named(stem: str) -> str | None:
    found = tool_output([*c_compiler.command(), f"-print-file-name={stem}.a"]).strip()
    return found if "/" in found else None


def function_table(archives: dict[Library, str]) -> CFile:
    """What `library_open` and `library_function` consult before they ask the dynamic loader."""
    named = _names_in_lib()
    functions = sorted(
        {
            name
            for library, archive in archives.items()
            for name in _functions_of(archive)
            if name in named or not library.is_large
        }
    )
    lines = ['#include "library/linked.h"']
    lines += [f'void function{index}(void) __asm__("{name}");' for index, name in enumerate(functions)]
    lines.append("const LinkedFunction linked_functions[] = {")
    lines += [f'  {{"{name}", function{index}}},' for index, name in enumerate(functions)]
    lines.append("  {0},\n};")
    stems = "".join(f'"lib{library.name}", ' for library in archives)
    lines.append(f"const char *const linked_libraries[] = {{{stems}0}};\n")
    return CFile("linked", "\n".join(lines), ())


def _names_in_lib() -> set[str]:
    units = [Unit(unit.image()) for unit in core_library.load() if unit.source.startswith("lib/")]
    return {name for unit in units for name in unit.names()}


def _functions_of(archive: str) -> list[str]:
    listing = tool_output(["nm", "--portability", "--extern-only", "--defined-only", archive])
    rows = map(str.split, listing.splitlines())
    return [row[0] for row in rows if row[1:2] == ["T"]]


def tool_output(command: list[str]) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise PyropeError(f"could not run `{command[0]}`: {error}") from None
