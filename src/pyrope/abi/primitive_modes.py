"""The modes and flags that the core library and its primitives pass to each other."""

from enum import IntEnum
from typing import Final

from pyrope.abi.enums import shared


@shared("COROUTINE_")
class CoroutineState(IntEnum):
    CREATED = 0
    RUNNING = 1
    YIELDED = 2
    SUSPENDED = 3
    FINISHED = 4


@shared("DISPOSITION_")
class SignalDisposition(IntEnum):
    SYSTEM = 0
    IGNORE = 1
    CATCH = 2
    DISCARD = 3


@shared("TERMINAL_")
class TerminalMode(IntEnum):
    RAW = 0
    COOKED = 1
    ECHO = 2
    NO_ECHO = 3
    INTERRUPTIBLE = 4


@shared("WATCH_")
class Watch(IntEnum):
    """What the VM records for a profile."""

    NOTHING = 0
    RARE = 1  # each instruction for its first few runs, which shows what runs at all
    ALL = 2


# A change of case is one of the first five, under the mask CASE_CHANGE, and any of the last two.
CASE_UP: Final = 0
CASE_DOWN: Final = 1
CASE_CAPITALIZE: Final = 2
CASE_FOLD: Final = 3
CASE_SWAP: Final = 4
CASE_CHANGE: Final = 7
CASE_ASCII: Final = 8
CASE_TURKIC: Final = 16

FORMAT_LEFT: Final = 1
FORMAT_PLUS: Final = 2
FORMAT_SPACE: Final = 4
FORMAT_ZERO: Final = 8
FORMAT_ALTERNATE: Final = 16
# A position in a template is an offset, plus the count of arguments taken shifted left by this.
FORMAT_TAKEN_SHIFT: Final = 36

JSON_SYMBOLIZES: Final = 1
JSON_FREEZES: Final = 2
JSON_ALLOWS_NAN: Final = 4
JSON_ALLOWS_TRAILING_COMMA: Final = 8
JSON_ALLOWS_CONTROL_CHARACTERS: Final = 16
JSON_REPORTS_VALUES: Final = 32
JSON_CONVERTS_DECIMALS: Final = 64

JSON_ESCAPES_SCRIPTS: Final = 1
JSON_ESCAPES_NON_ASCII: Final = 2
JSON_TRUSTS_SUBCLASS: Final = 4
