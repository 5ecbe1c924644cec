"""The content of an `explain` report, before it is laid out as text or as HTML."""

from dataclasses import dataclass, field
from enum import Enum


class Topic(Enum):
    """A label, and roughly what it costs each time beside plain native code."""

    HOT = ("hot", 3)
    FIRED = ("exited", 20)
    SURPRISE = ("surprise", 4)
    INTERPRETED = ("on the VM", 8)
    EXIT = ("exits", 6)
    DYNAMIC = ("dynamic", 4)
    CORE = ("core call", 1)
    ALLOCATION = ("allocates", 2)
    DIRECT = ("calls", 0)
    INLINED = ("inlined", 0)
    CLASSES = ("predicted", 0)

    def __init__(self, label: str, cost: int) -> None:
        self.label = label
        self.cost = cost


@dataclass(frozen=True, slots=True)
class Note:
    topic: Topic
    text: str


@dataclass(eq=False)
class Source:
    name: str
    lines: list[str]
    first_line: int = 1

    def line(self, number: int) -> str:
        return self.lines[number - self.first_line] if 0 <= number - self.first_line < len(self.lines) else ""


@dataclass(eq=False)
class Entry:
    """A method, a class body or a file, together with its blocks."""

    label: str
    source: Source
    line: int
    signature: str = ""
    status: str = ""
    is_native: bool = False
    unboxed: set[str] = field(default_factory=set)
    # By line: each note, with how often it applies, as measured or else as estimated.
    notes: dict[int, dict[Note, int]] = field(default_factory=dict)

    def add(self, line: int, topic: Topic, text: str, weight: int) -> None:
        notes, note = self.notes.setdefault(line, {}), Note(topic, text)
        notes[note] = max(weight, notes.get(note, 0))

    def cost_at(self, line: int) -> int:
        return sum(note.topic.cost * weight for note, weight in self.notes[line].items())

    @property
    def cost(self) -> int:
        return sum(map(self.cost_at, self.notes))

    def worst_lines(self) -> list[int]:
        return sorted(self.notes, key=lambda line: (-self.cost_at(line), line))

    def told_at(self, line: int) -> list[Note]:
        """The costliest first. What costs little is joined into one note for each topic."""
        told = []
        for topic in Topic:
            texts = sorted(note.text for note in self.notes[line] if note.topic is topic)
            is_joined = topic.cost <= Topic.ALLOCATION.cost and texts
            told += [Note(topic, text) for text in ([", ".join(texts)] if is_joined else texts)]
        return told


@dataclass(frozen=True)
class Report:
    sources: list[Source]
    entries: list[Entry]  # the worst first

    def summary(self) -> str:
        def count(topic: Topic) -> int:
            return sum(
                note.topic is topic for entry in self.entries for notes in entry.notes.values() for note in notes
            )

        native = sum(entry.is_native for entry in self.entries)
        return (
            f"Methods and bodies: {native} with native code, {len(self.entries) - native} on the VM. "
            f"Calls: {count(Topic.INLINED)} inlined, {count(Topic.DIRECT)} direct, "
            f"{count(Topic.CORE)} to the core library, {count(Topic.DYNAMIC)} dynamic."
        )
