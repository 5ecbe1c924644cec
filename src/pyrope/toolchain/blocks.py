"""Compression inside a binary. runtime/loading/blocks.c undoes it."""

import struct

import lz4.block


def block(data: bytes) -> bytes:
    """Its size and its stored size, as 32-bit numbers, and then its bytes in LZ4's block format."""
    stored = lz4.block.compress(data, mode="high_compression", compression=4, store_size=False)
    return struct.pack("<II", len(data), len(stored)) + bytes(stored)
