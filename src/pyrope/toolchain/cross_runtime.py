"""Compiles the runtime for a target, from the sources that the package ships, and keeps it in the cache."""

import json
import os
import sys
import zipfile
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.toolchain.c_builder import CBuilder, CFile, open_c_builder
from pyrope.toolchain.cache import cache_folder, digest, exclusively, prune
from pyrope.toolchain.files import write_atomically
from pyrope.toolchain.toolchains import ZigToolchain

# In the archive of sources: each file to compile, with its flags.
RECIPE = "recipe.json"
_OWN_C = ("runtime/", "build/generated/wrappers/")


def runtime_library(toolchain: ZigToolchain) -> Path:
    with zipfile.ZipFile(artifacts.RUNTIME_SOURCES) as sources, open_c_builder(False, True, toolchain) as c_builder:
        contents = [f"{each.filename} {each.CRC} {each.file_size}" for each in sources.infolist()]
        is_quick = bool(os.environ.get("PYROPE_QUICK_BUILD"))
        folder = cache_folder("runtimes")
        library = folder / f"{toolchain.target}-{digest(c_builder.compiler_identity, str(is_quick), *contents)}.a"
        with exclusively(library):
            if not library.exists():
                print(f"pyrope: compiling the runtime for {toolchain.target}, once. It takes minutes.", file=sys.stderr)
                prune(folder)
                sources.extractall(c_builder.folder)
                write_atomically(library, _compile(c_builder, toolchain, is_quick), 0o600)
            library.touch()  # so that it is not pruned
    return library


def _compile(c_builder: CBuilder, toolchain: ZigToolchain, is_quick: bool) -> bytes:
    """A quick one, for tests, optimizes only the runtime's own C, which is what depends on the target."""
    recipe: dict[str, list[str]] = json.loads((c_builder.folder / RECIPE).read_bytes())
    if is_quick:
        recipe |= {name: [*flags, "-O0"] for name, flags in recipe.items() if not name.startswith(_OWN_C)}
    gmp_headers = [f"-isystem{toolchain.gmp.parent}", f"-isystem{toolchain.gmp.parent.parent / 'include'}"]
    files = [
        CFile(name, _text(c_builder.folder, name), (*flags, *gmp_headers, "-g0"), has_own_headers=True)
        for name, flags in recipe.items()
    ]
    objects = c_builder.compile_all(files, lambda *_: None).values()
    return toolchain.archived(objects, c_builder.folder / "runtime.a").read_bytes()


def _text(folder: Path, name: str) -> str:
    """An object is cached by its preprocessed C, which must therefore tell of the bytes that the assembler includes."""
    included = (folder / name).with_suffix(".bin")
    note = f'_Static_assert(1, "{digest(included.read_bytes())}");\n' if included.exists() else ""
    return f'#include "{name}"\n{note}'
