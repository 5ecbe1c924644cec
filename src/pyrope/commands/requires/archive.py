"""The files that a binary holds, compressed one by one. core/loading/archive.rb reads them.

Each is a block of `toolchain/blocks.py`. The first block is
the index: the number of entries, then each one's mode, the offsets of its text and its image, its unit and the offset
of its name, then the names with a NUL after each. The entries are sorted by name. The offsets of blocks count from the
end of the index, and what is absent is -1.
"""

import os
import struct
from dataclasses import dataclass

from pyrope.errors import PyropeError
from pyrope.toolchain.blocks import block

_SIZE_LIMIT = 2**31 - 2**25


@dataclass
class Entry:
    mode: int = 0o644
    text: bytes | None = None
    image: bytes | None = None  # of a source file that is not one of the binary's own units
    unit: int = -1  # of one that is, its place among them


def pack(entries: dict[str, Entry]) -> bytes:
    if sum(len(each.text or b"") + len(each.image or b"") for each in entries.values()) > _SIZE_LIMIT:
        raise PyropeError("the embedded files come to more than 2 GB")
    blocks, names, table = bytearray(), bytearray(), [len(entries)]
    for name in sorted(entries, key=os.fsencode):
        entry = entries[name]
        table.append(entry.mode)
        for data in (entry.text, entry.image):
            table.append(-1 if data is None else len(blocks))
            blocks += b"" if data is None else block(data)
        table += [entry.unit, len(names)]
        names += os.fsencode(name) + b"\0"
    return block(struct.pack(f"<{len(table)}i", *table) + names) + blocks if entries else b""
