"""What a profile adds to the report: the hot lines, and where predictions failed."""

from collections.abc import Iterator

from pyrope.analysis.predict.atoms import union
from pyrope.analysis.predict.observed import atoms_of
from pyrope.analysis.predict.predictor import Predictor
from pyrope.analysis.program.observations import Observations
from pyrope.commands.explain.predictions import describe
from pyrope.commands.explain.report import Note, Topic
from pyrope.vm.instructions.reader import Code

_HOT_SHARE = 0.01


def total_runs(observations: Observations) -> int:
    return 0 if observations.is_estimate else observations.total


def notes(predictor: Predictor, code: Code, total: int) -> Iterator[tuple[int, Note, int]]:
    """Each with its line, and how often it applies."""
    sites = predictor.program.observations.of(code).sites
    by_line: dict[int, list[int]] = {}
    for position, site in sites.items():
        line = code.instructions[position].line
        by_line.setdefault(line, []).append(site.runs)
        if site.exits:
            yield line, Note(Topic.FIRED, f"native code left for the VM here {_times(site.exits)}"), site.exits
        for operand, kinds in predictor.unpredicted.get((code, position), {}).items():
            if code.instructions[position].op == "send":
                count = sum(site.operands[operand][kind] for kind in set(kinds))
                classes = describe(union(atoms_of(predictor.atoms, kind) for kind in kinds))
                text = f"{classes}, {_times(count)}: a side exit in code that is built without the profile"
                yield line, Note(Topic.SURPRISE, text), count
    for line, runs in by_line.items():
        if sum(runs) >= _HOT_SHARE * total > 0:
            yield line, Note(Topic.HOT, f"ran {_times(max(runs))}: {sum(runs) / total:.0%} of the work"), sum(runs)


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
