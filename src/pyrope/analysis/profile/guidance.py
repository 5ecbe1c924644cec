"""Matches the files and evaluated texts in profiles to the units of the program that is being compiled.

Files match by the checksum of their source, so a profile's data for a file that has changed is ignored.
"""

import contextlib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from pyrope.abi import artifacts
from pyrope.abi.process_numbers import ProcessNumbers
from pyrope.analysis.profile import format as profile_format
from pyrope.analysis.profile.format import Evaluated, Profile, ProfileError, encoded
from pyrope.vm.instructions.reader import Unit

# An evaluated text goes into the binary only if some part of it ran this often. So a Gemfile, with its URLs, stays out.
_LEAST_RUNS = 32

# Gives a text with the paths that the binary will use, or None for one that must stay out of it.
Relocation = Callable[[str], str | None]


@dataclass(frozen=True)
class Awaited:
    """A unit that is compiled at run time. Native code for it is used once one with this image turns up."""

    image: bytes
    number: int | None = None  # if the process has given it one already
    text: Evaluated | None = field(default=None, compare=False)
    hidden_strings: tuple[int, ...] = ()  # blanked in the image, so they match any string of their length


@dataclass(frozen=True)
class Pairing:
    profile: Profile
    units: dict[int, int]  # by its index in the profile, a unit's among the embedded and then the awaited ones


@dataclass
class Guidance:
    awaited: list[Awaited] = field(default_factory=list)
    pairings: list[Pairing] = field(default_factory=list)
    process: ProcessNumbers | None = None  # for code that a running interpreter is to load
    spares: list[bytes] | None = None  # with no profile, the images of the library files that may be loaded too
    warnings: list[str] = field(default_factory=list)
    contents: list[bytes] = field(default_factory=list)  # of the profiles, for caches to go by


def pair_by_checksum(profile: Profile, checksums: list[int | None]) -> dict[int, int]:
    """Units with the same text go in order."""
    places: dict[int | None, list[int]] = {}
    for place, checksum in reversed(list(enumerate(checksums))):
        places.setdefault(checksum, []).append(place)
    return {
        index: places[unit.checksum].pop()
        for index, unit in enumerate(profile.units)
        if unit.checksum is not None and places.get(unit.checksum)
    }


def files_in(paths: tuple[str, ...]) -> frozenset[str]:
    """The files that ran, by their paths in the profiles. `read_guidance` reports a profile that cannot be read."""
    files: set[str] = set()
    for path in paths:
        with contextlib.suppress(ProfileError):
            files.update(
                unit.path
                for unit in profile_format.read(Path(path).read_bytes()).units
                if unit.codes and not unit.is_core
            )
    return frozenset(files)


def read_guidance(
    paths: tuple[str, ...], images: list[bytes], sources: list[Path], joke: bool, relocate: Relocation
) -> Guidance:
    """`sources` has the file of each image, as far as it goes. A profile that cannot be used gives a warning."""
    guidance = Guidance()
    checksums: list[int | None] = [profile_format.checksum(each.read_bytes()) for each in sources]
    for path in paths:
        data = Path(path).read_bytes()
        try:
            profile = profile_format.read(data)
            units = _pair_files(profile, images, checksums)
        except ProfileError as error:
            guidance.warnings.append(f"{path} is ignored, since {error}")
            continue
        guidance.warnings += [f"{path} is stale: {each}" for each in _changed_files(profile, units, sources)]
        for index, recorded in _worthwhile_texts(profile).items():
            text = relocated(recorded, relocate)
            if text and (image := lower_evaluated(text, _unplaced(profile.units[index].path), joke)):
                place = _place_of(Awaited(image, text=text), guidance.awaited, len(images), units)
                units[index] = len(images) + place
        guidance.pairings.append(Pairing(profile, units))
        guidance.contents += [data, repr(units).encode()]
    return guidance


def relocated(text: Evaluated, relocate: Relocation) -> Evaluated | None:
    """Libraries such as Forwardable write their own path into what they evaluate."""
    source = relocate(text.source)
    return None if source is None else replace(text, source=source)


def _worthwhile_texts(profile: Profile) -> dict[int, Evaluated]:
    """Texts that are alike are told apart by their order at run time, so all of them are kept if one is."""
    texts = {index: unit.evaluated for index, unit in enumerate(profile.units) if unit.evaluated}
    wanted = {text.source for index, text in texts.items() if _ran_often(profile.units[index])}
    return {index: text for index, text in texts.items() if text.source in wanted}


def _ran_often(unit: profile_format.Unit) -> bool:
    return any(max([code.calls, *(site.runs for site in code.sites)]) >= _LEAST_RUNS for code in unit.codes)


def _unplaced(path: str) -> str:
    """Drops the builder's folders, also in `(eval at /app/x.rb:1)`. An image matches whatever its path."""
    return re.sub(r"^(\(eval at )*(?:.*/)?", lambda match: match[1] or "", path, count=1, flags=re.DOTALL)


def _pair_files(profile: Profile, images: list[bytes], checksums: list[int | None]) -> dict[int, int]:
    by_path = {Unit(image).path: place for place, image in enumerate(images)}
    units = pair_by_checksum(profile, checksums)
    units |= {
        index: by_path[unit.path]
        for index, unit in enumerate(profile.units)
        if unit.checksum is None and unit.path in by_path
    }
    units = {index: place for index, place in units.items() if profile.units[index].scopes is None}
    if not units:
        raise ProfileError("it is stale: no file of this program is as it was when it was recorded")
    return units


def _changed_files(profile: Profile, units: dict[int, int], sources: list[Path]) -> list[str]:
    """Many files share a name, so whole paths must match. The unchanged files tell which folders have moved."""
    recorded = {index: PurePosixPath(unit.path) for index, unit in enumerate(profile.units) if unit.scopes is None}
    moves = {_move(recorded[index], sources[place]) for index, place in units.items() if place < len(sources)}
    unpaired = [path for index, path in recorded.items() if index not in units and not profile.units[index].is_core]
    changed = {new / path.relative_to(old) for path in unpaired for old, new in moves if path.is_relative_to(old)}
    changed.update(map(Path, unpaired))
    # The main script goes by the path that was typed.
    changed.update(sources[0] for path in unpaired if not path.is_absolute() and path.name == sources[0].name)
    paired = set(units.values())
    return [
        f"{source} has changed, so what was seen of it is ignored"
        for place, source in enumerate(sources)
        if place not in paired and source in changed and not source.is_relative_to(artifacts.LIBRARY)
    ]


def _move(old: PurePosixPath, new: Path) -> tuple[PurePosixPath, Path]:
    """What is left of two paths without the tail that they share."""
    while old.name and old.name == new.name:
        old, new = old.parent, new.parent
    return old, new


def _place_of(unit: Awaited, awaited: list[Awaited], first: int, taken: dict[int, int]) -> int:
    """Another profile may have brought the same text."""
    for place, each in enumerate(awaited):
        if each == unit and first + place not in taken.values():
            return place
    awaited.append(unit)
    return len(awaited) - 1


def lower_evaluated(text: Evaluated, path: str, joke: bool) -> bytes | None:
    """None for a text that no `eval` can have run."""
    from pyrope.frontend.selfhost.entry import Job, RunningScope  # slow to import, and `run` has no use for it

    around = None
    for scope in reversed(text.outer):
        around = RunningScope(scope.kind, scope.flags, scope.counts, [encoded(name) for name in scope.names], around)
    assert around
    job = Job(encoded(path), text.line, encoded(text.encoding), text.frozen_string_literal, joke).as_eval(around)
    image = job.run(encoded(text.source))
    return None if job.has_inline_c() else image
