"""Compiles the core's hot methods to C, once, for any arguments: `python -m pyrope.packaging.native_step FOLDER`.

core/native.txt says which. With `--none` there are no such methods, which makes rebuilds quick while editing the core.
"""

import gc
import json
import sys
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from pyrope.toolchain.files import write_if_changed

SELECTION = Path("core/native.txt")
# Each tier with its count of files of functions. One more has its tables.
_TIERS = {"core": 12, "wider_core": 12}


def _tier_outputs(folder: Path, tier: str) -> list[Path]:
    return [folder / f"{tier}_native_{number}.c" for number in range(_TIERS[tier] + 1)]


def outputs(folder: Path) -> list[Path]:
    return [path for tier in _TIERS for path in _tier_outputs(folder, tier)]


def _is_selected(patterns: list[str], names: list[str]) -> bool:
    """The last pattern that matches decides."""
    matching = [pattern for pattern in patterns if any(fnmatchcase(name, pattern.removeprefix("!")) for name in names)]
    return bool(matching) and not matching[-1].startswith("!")


def _read_patterns() -> dict[str, list[str]]:
    patterns: dict[str, list[str]] = {}
    for line in SELECTION.read_text("utf-8").splitlines():
        if line.startswith("["):
            section = patterns[line.strip("[]")] = []
        elif line and not line.startswith("# "):
            section += line.split()
    return patterns


def _compile() -> tuple[list[list[str]], str, str, str]:
    from pyrope.packaging.core_native import Tier, compile_core

    patterns = _read_patterns()
    gc.disable()
    tiers = [Tier(name, partial(_is_selected, patterns[name]), count) for name, count in _TIERS.items()]
    sources, manifest, entries, rows = compile_core(tiers, partial(_is_selected, patterns["inherited"]))
    texts = [[each.text for each in tier] for tier in sources]
    return texts, manifest.to_json(), json.dumps(entries), json.dumps(rows)


def _compile_nothing() -> tuple[list[list[str]], str, str, str]:
    texts = [[f'#include "native/native.h"\nconst NativeProgram {tier}_native;\n'] for tier in _TIERS]
    return texts, "{}", "[]", "[]"


def main() -> None:
    from pyrope.abi import native_manifest

    texts, manifest, entries, rows = _compile_nothing() if "--none" in sys.argv else _compile()
    for (tier, count), (*functions, tables) in zip(_TIERS.items(), texts, strict=True):
        padded = [*functions, *[""] * (count - len(functions)), tables]
        for path, text in zip(_tier_outputs(Path(sys.argv[1]), tier), padded, strict=True):
            write_if_changed(path, text)
    write_if_changed(native_manifest.PATH, manifest)
    write_if_changed(native_manifest.ENTRIES_PATH, entries)
    write_if_changed(native_manifest.ROWS_PATH, rows)


if __name__ == "__main__":
    main()
