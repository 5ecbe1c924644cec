"""The C for one program's parts of the core. Each table takes the place of the whole one in the runtime's archive."""

from pathlib import Path

from pyrope.toolchain.blocks import block
from pyrope.toolchain.embedding import Embedded, core_source, pack_images
from pyrope.toolchain.reach.likely_calls import Distances
from pyrope.toolchain.reach.native_code import choose_entries, native_source
from pyrope.toolchain.reach.selection import Selection, select
from pyrope.vm import core_library
from pyrope.vm.core_library import CoreUnit
from pyrope.vm.instructions.reader import Unit
from pyrope.vm.primitives.wrappers import table_source

_IMAGES = Path("core.bin")
_COMPRESSED = b"\xff" * 4


def tables_source(images: list[bytes], predicted: Distances | None, folder: Path) -> str:
    """It is empty for a program that keeps everything. It may include a file, which this writes into the folder."""
    units = list(map(Unit, images))
    selection = select(units)
    entries = choose_entries(units, predicted, is_open=not selection)
    if entries is None:
        return ""
    if not selection:
        return native_source(entries)
    return _parts_source(selection, folder) + native_source([each for each in entries if each.unit in selection.units])


def _parts_source(selection: Selection, folder: Path) -> str:
    listed = enumerate(core_library.load())
    units = [Embedded(_stored(each) if number in selection.units else b"", each.autoload) for number, each in listed]
    (folder / _IMAGES).write_bytes(pack_images(units))
    return core_source(units, _IMAGES) + table_source(selection.wrappers)


def _stored(unit: CoreUnit) -> bytes:
    """Most of those that run on demand never do."""
    return _COMPRESSED + block(unit.image()) if unit.autoload else unit.image()
