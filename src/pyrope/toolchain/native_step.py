"""Compiles the core's hot methods to C, once, for any arguments: `python -m pyrope.toolchain.native_step FOLDER`.

core/native.txt says which. With `--none` there are no such methods, which makes rebuilds quick while editing the core.
"""

import gc
import sys
from fnmatch import fnmatchcase
from pathlib import Path

from pyrope.toolchain.files import write_if_changed

SELECTION = Path("core/native.txt")
FILE_COUNT = 12


def outputs(folder: Path) -> list[Path]:
    return [folder / f"core_native_{number}.c" for number in range(FILE_COUNT + 1)]


def _is_selected(patterns: list[str], names: list[str]) -> bool:
    """The last pattern that matches decides."""
    matching = [pattern for pattern in patterns if any(fnmatchcase(name, pattern.removeprefix("!")) for name in names)]
    return bool(matching) and not matching[-1].startswith("!")


def _compile() -> tuple[list[str], str]:
    from pyrope.core_native import compile_core

    lines = (line.strip() for line in SELECTION.read_text("utf-8").splitlines())
    patterns = [word for line in lines if not line.startswith("# ") for word in line.split()]
    gc.disable()
    sources, manifest = compile_core(lambda names: _is_selected(patterns, names), FILE_COUNT)
    return [each.text for each in sources], manifest.to_json()


def main() -> None:
    from pyrope.emit import native_manifest

    texts, manifest = ([], "{}") if "--none" in sys.argv else _compile()
    *functions, tables = texts or ['#include "native/native.h"\nconst NativeProgram core_native;\n']
    for path, text in zip(
        outputs(Path(sys.argv[1])), [*functions, *[""] * (FILE_COUNT - len(functions)), tables], strict=True
    ):
        write_if_changed(path, text)
    write_if_changed(native_manifest.PATH, manifest)


if __name__ == "__main__":
    main()
