"""The state of a running interpreter, as it describes itself to the background compiler. It is never stored."""

from collections.abc import Callable

from msgspec import Struct

from pyrope.abi.process_numbers import ProcessNumbers
from pyrope.analysis.profile.format import Profile
from pyrope.vm.instructions.fast_paths import groups


class Snapshot(Struct):
    profile: Profile
    interpreter: int  # a descriptor of the file that is running
    folder: str
    key: str
    path_key: str
    loaded: str  # the modules that it has now, one to a line
    round: str  # a later profile of the same round has all that an earlier one had
    watched: int  # the milliseconds that the profile counts
    has_ended: bool
    units: list[tuple[int, str]]  # for each of the profile's: its number or -1, and its image in hexadecimal
    symbols: list[str | None]
    classes: list[tuple[str, int, tuple[list[str], int] | None]]  # name, id and layout
    spare_unit: int
    spare_symbol: int
    spare_class: int
    redefined: int  # a bit for each group of fast paths

    def numbers(self, is_public: Callable[[str], bool]) -> ProcessNumbers:
        """A slot whose name must not be stored gets another, so its class's layout is not relied on."""

        def shown(slots: list[str]) -> list[str]:
            return [name if is_public(name) else f"@%withheld_{slot}" for slot, name in enumerate(slots)]

        return ProcessNumbers(
            symbols={name: number for number, name in enumerate(self.symbols) if name is not None},
            classes={name: number for name, number, _ in reversed(self.classes)},
            layouts={name: (shown(layout[0]), layout[1]) for name, _, layout in reversed(self.classes) if layout},
            spare_symbol=self.spare_symbol,
            spare_class=self.spare_class,
            redefined=tuple(name for bit, name in enumerate(groups()) if self.redefined >> bit & 1),
        )
