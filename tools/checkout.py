"""Copies of the checkout, for tools that need a build of their own and leave the ordinary one as it is."""

import os
import subprocess
from pathlib import Path

from pyrope.toolchain.files import write_if_changed

CHECKOUT = Path(__file__).resolve().parents[1]


def _sources_in(folder: Path) -> set[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout.split(b"\0")
    return {path for name in names if (folder / (path := Path(os.fsdecode(name)))).is_file()}


def copy_checkout(copy: Path) -> None:
    # As a repository of its own, the copy can tell its sources from its products.
    subprocess.run(["git", "init", "--quiet", copy], check=True)
    sources = _sources_in(CHECKOUT)
    for path in _sources_in(copy) - sources:
        (copy / path).unlink()
    for path in sources:
        write_if_changed(copy / path, (CHECKOUT / path).read_bytes())
        (copy / path).chmod((CHECKOUT / path).stat().st_mode)
