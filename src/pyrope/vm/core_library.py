"""Reads the core library's compiled bytecode, which the package's build stores beside the runtime."""

import json
from dataclasses import dataclass
from pathlib import Path

from pyrope.abi import artifacts


@dataclass(frozen=True, slots=True)
class CoreUnit:
    source: str  # such as "core/array/sort.rb" or "lib/stringio.rb"
    autoload: tuple[str, ...]  # the constants whose first use runs it; none if it runs at every start

    @property
    def image_path(self) -> Path:
        return artifacts.CORE / Path(self.source).with_suffix(".unit")

    def image(self) -> bytes:
        return self.image_path.read_bytes()


def load() -> list[CoreUnit]:
    """In the order of loading."""
    entries = json.loads(artifacts.CORE_MANIFEST.read_bytes())
    return [CoreUnit(entry["source"], tuple(entry["autoload"])) for entry in entries]
