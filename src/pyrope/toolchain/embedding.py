"""C that puts unit images into a binary."""

from dataclasses import dataclass
from pathlib import Path

ALIGNMENT = 8


@dataclass(frozen=True, slots=True)
class Embedded:
    image: bytes
    autoload: tuple[str, ...] = ()


def pack_images(units: list[Embedded]) -> bytes:
    return b"".join(unit.image.ljust(_padded_size(unit), b"\0") for unit in units)


def _padded_size(unit: Embedded) -> int:
    return -(-len(unit.image) // ALIGNMENT) * ALIGNMENT


def core_source(units: list[Embedded], images: Path) -> str:
    return ""


def program_source(units: list[Embedded], has_native_code: bool) -> str:
    return ""
