"""The symbol numbers, class ids and object layouts that the core library's native code was compiled with.

Native code holds these as constants, so a program's own native code must agree with them and continue their numbering.
"""

import json
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from pyrope.abi import artifacts

PATH = artifacts.CORE / "native.json"
ENTRIES_PATH = artifacts.CORE / "native_entries.json"


class NativeEntry(NamedTuple):
    """A way into the core's native code."""

    unit: int
    code: int
    instruction: int  # -1 for the code's start
    method: int  # the code of the method that it is part of
    function: str
    tables: str  # the name of its tier's NativeProgram


@dataclass(frozen=True)
class NativeManifest:
    name: str = ""  # of the last NativeProgram that has settled them
    symbols: list[str] = field(default_factory=list)
    classes: dict[str, int] = field(default_factory=dict)
    slots: dict[str, list[str]] = field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps(asdict(self))


def load() -> NativeManifest:
    return NativeManifest(**json.loads(PATH.read_bytes()))


def load_entries() -> list[NativeEntry]:
    """Sorted."""
    return [NativeEntry(*each) for each in json.loads(ENTRIES_PATH.read_bytes())]
