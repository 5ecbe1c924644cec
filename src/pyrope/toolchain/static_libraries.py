"""For a static binary, links in the system libraries that yaml, zlib and openssl would open at run time."""

import sys
from dataclasses import dataclass
from pathlib import Path

from pyrope.toolchain import elf
from pyrope.toolchain.c_builder import CBuilder, CFile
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
    Library("crypto", "libssl-dev", ("openssl",), is_large=True),
    Library("yaml", "libyaml-dev", ("psych",)),
    Library("z", "zlib1g-dev", ("zlib",)),
]


def needed_by(features: set[str]) -> list[Library]:
    families = {feature.partition("/")[0] for feature in features}
    return [library for library in _LIBRARIES if families.intersection(library.features)]


def link_flags(c_builder: CBuilder, features: set[str]) -> list[str]:
    toolchain, archives = c_builder.toolchain, {}
    for library in needed_by(features):
        if archive := toolchain.archive(library.name):
            archives[library] = archive
            continue
        if toolchain.target.is_static:
            lost = " and ".join(library.features)
            advice = f"so the binary cannot require {lost}; name a folder that has it for {toolchain.target} with -L"
        else:
            advice = f"so the binary will need the shared one; install {library.package} to build it in"
        print(f"pyrope: warning: lib{library.name}.a was not found, {advice}", file=sys.stderr)
    return [str(c_builder.compile(function_table(archives))), *archives.values()] if archives else []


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
    return [symbol.name for symbol in elf.symbols_of_archive(Path(archive).read_bytes()) if symbol.is_global_function]
