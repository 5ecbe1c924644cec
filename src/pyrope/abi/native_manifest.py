"""The symbol numbers, class ids and object layouts that the core library's native code was compiled with.

Native code holds these as constants, so a program's own native code must agree with them and continue their numbering.
"""

import json
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from pyrope.abi import artifacts

PATH = artifacts.CORE / "native.json"
ENTRIES_PATH = artifacts.CORE / "native_entries.json"
ROWS_PATH = artifacts.CORE / "native_rows.json"


class NativeEntry(NamedTuple):
    """A way into the core's native code."""

    unit: int
    code: int
    instruction: int  # -1 for the code's start
    method: int  # the code of the method that it is part of
    function: str
    tables: str  # the name of its tier's NativeProgram
    functions: list[int]  # the numbers of those that it can call directly


class TierRows(NamedTuple):
    """A tier's tables, as C initializers."""

    name: str
    prefix: str
    functions: list[str]
    assumptions: list[str]
    relied_on: list[list[int]]  # for each function, the assumptions that verifying it reads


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


def load_rows() -> list[TierRows]:
    return [TierRows(*each) for each in json.loads(ROWS_PATH.read_bytes())]
