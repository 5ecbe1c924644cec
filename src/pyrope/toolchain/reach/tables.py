"""The C for a selection. Each table takes the place of the whole one in the runtime's archive."""

from pathlib import Path

from pyrope.toolchain.blocks import block
from pyrope.toolchain.embedding import Embedded, core_source, entries_source, pack_images
from pyrope.toolchain.reach.native_tables import rows_source
from pyrope.toolchain.reach.selection import Selection
from pyrope.vm import core_library
from pyrope.vm.core_library import CoreUnit
from pyrope.vm.primitives.wrappers import table_source

_IMAGES = Path("core.bin")
_COMPRESSED = b"\xff" * 4


def tables_source(selection: Selection, folder: Path) -> str:
    """It includes a file, which this writes into the folder."""
    listed = enumerate(core_library.load())
    units = [Embedded(_stored(each) if number in selection.units else b"", each.autoload) for number, each in listed]
    (folder / _IMAGES).write_bytes(pack_images(units))
    native = entries_source(selection.entries) + rows_source(selection.entries)
    return core_source(units, _IMAGES) + table_source(selection.wrappers) + native


def _stored(unit: CoreUnit) -> bytes:
    """Most of those that run on demand never do."""
    return _COMPRESSED + block(unit.image()) if unit.autoload else unit.image()
