"""What a running interpreter tells the compiler, so that the native code fits the process that loads it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ProcessNumbers:
    """What a running interpreter has settled, by name, and where the numbers start that it has set aside."""

    symbols: dict[str, int]
    classes: dict[str, int]
    layouts: dict[str, tuple[list[str], int]]  # the slots, and a bit for each raw one
    spare_symbol: int
    spare_class: int
    redefined: tuple[str, ...] = ()  # the groups of fast paths that are off
