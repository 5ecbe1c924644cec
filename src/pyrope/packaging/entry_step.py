"""Writes the table of all the core's native code: `python -m pyrope.packaging.entry_step OUTPUT`."""

import sys
from pathlib import Path

from pyrope.abi import native_manifest
from pyrope.toolchain.embedding import entries_source
from pyrope.toolchain.files import write_if_changed

if __name__ == "__main__":
    write_if_changed(Path(sys.argv[1]), entries_source(native_manifest.load_entries()))
