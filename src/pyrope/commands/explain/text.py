"""The report for a terminal: the worst method first, and in each the worst line first."""

from rich.text import Text

from pyrope.commands.explain.report import Entry, Report, Topic

_STYLES = dict.fromkeys([Topic.INTERPRETED, Topic.EXIT, Topic.FIRED], "red")
_STYLES |= {Topic.HOT: "magenta", Topic.DYNAMIC: "yellow", Topic.SURPRISE: "yellow", Topic.INLINED: "green"}
_LABEL_WIDTH = max(len(topic.label) for topic in Topic)


def _printable(text: str) -> str:
    """A source file must not be able to steer the terminal."""
    return "".join(character if character.isprintable() else " " if character == "\t" else "?" for character in text)


def _entry(entry: Entry) -> list[Text]:
    place = f"  {entry.source.name}:{entry.line}, {entry.status}"
    lines = [Text.assemble((_printable(entry.label), "bold"), _printable(entry.signature), (_printable(place), "dim"))]
    if entry.unboxed:
        lines.append(Text(_printable(f"  unboxed: {', '.join(sorted(entry.unboxed))}")))
    for number in entry.worst_lines():
        lines.append(Text.assemble((f"{number:6}  ", "dim"), _printable(entry.source.line(number).strip())))
        for note in entry.told_at(number):
            label = (note.topic.label.ljust(_LABEL_WIDTH), _STYLES.get(note.topic, "cyan"))
            lines.append(Text.assemble(" " * 10, label, "  ", _printable(note.text)))
    return lines


def render(report: Report) -> Text:
    sections = [Text(report.summary()), *(Text("\n").join(_entry(entry)) for entry in report.entries)]
    return Text("\n\n").join(sections)
