"""The report as one self-contained page: an index of methods, then each file with notes under its lines."""

from html import escape

from pyrope.commands.explain.report import Entry, Report, Source

_STYLE = """
:root { color-scheme: light dark; --faint: #8883; }
body { font: 15px/1.45 system-ui, sans-serif; margin: 2em auto; max-width: 75em; padding: 0 1em; }
table { border-collapse: collapse; width: 100%; }
th, td { padding: 0 .6em; text-align: left; vertical-align: top; }
.index td, .index th { border-bottom: 1px solid var(--faint); padding: .25em .6em; }
code { font: 13px/1.6 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 8; }
.number { width: 1%; text-align: right; color: GrayText; user-select: none; }
.number code { white-space: nowrap; }
:target { background: var(--faint); }
.note { font-size: 13px; margin: 2px 0 2px 2em; padding-left: .6em; border-left: 3px solid var(--tone, #888); }
.note b { color: var(--tone, GrayText); }
.hot { --tone: #a552d4; }
.interpreted, .exit, .fired { --tone: #d6453d; }
.dynamic, .surprise { --tone: #c47d0e; }
.core, .allocation { --tone: #3f83d8; }
.inlined, .direct { --tone: #2f9649; }
"""


def _note(kind: str, label: str, text: str) -> str:
    return f'<div class="note {kind}"><b>{escape(label)}</b> {escape(text)}</div>'


def _index_row(entry: Entry, file_number: int) -> str:
    worst = entry.worst_lines()[0] if entry.cost else None
    finding = ""
    if worst is not None:
        note = entry.told_at(worst)[0]
        finding = f'<a href="#f{file_number}-{worst}">line {worst}</a>: {note.topic.label}: {escape(note.text)}'
    link = f'<a href="#f{file_number}-{entry.line}">{escape(entry.label)}</a>'
    return f"<tr><td>{link}<td>{escape(entry.status)}<td>{finding}"


def _file(source: Source, file_number: int, entries: list[Entry]) -> list[str]:
    notes: dict[int, list[str]] = {}
    for entry in entries:
        unboxed = f"; unboxed: {', '.join(sorted(entry.unboxed))}" if entry.unboxed else ""
        heading = _note("method", entry.label + entry.signature, entry.status + unboxed)
        notes.setdefault(entry.line, []).insert(0, heading)
        for number in entry.notes:
            told = [_note(note.topic.name.lower(), note.topic.label, note.text) for note in entry.told_at(number)]
            notes.setdefault(number, []).extend(told)
    rows = (
        f'<tr id="f{file_number}-{number}"><td class="number"><code>{number}</code>'
        f"<td><code>{escape(line)}</code>{''.join(notes.get(number, []))}"
        for number, line in enumerate(source.lines, source.first_line)
    )
    return [f"<h2>{escape(source.name)}</h2>", "<table>", *rows, "</table>"]


def render(report: Report) -> str:
    title = escape(f"pyrope explain {report.sources[0].name}")
    lines = [
        '<!DOCTYPE html><html lang="en"><meta charset="utf-8">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        f'<meta name="viewport" content="width=device-width"><title>{title}</title><style>{_STYLE}</style>',
        f"<h1>{title}</h1><p>{report.summary()}</p>",
        '<table class="index"><tr><th>Method, worst first<th>Runs<th>Costliest finding',
        *(_index_row(entry, report.sources.index(entry.source)) for entry in report.entries),
        "</table>",
    ]
    for number, source in enumerate(report.sources):
        lines += _file(source, number, [entry for entry in report.entries if entry.source is source])
    return "\n".join(lines) + "\n"
