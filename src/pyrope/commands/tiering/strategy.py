"""What a background compile should make, and what that will cost.

A program with much hot code first gets drafts: small modules, the hottest code first, compiled with little effort and
each in use as soon as it is linked. When those cover it, one module that is compiled thoroughly takes their place.
"""

from collections.abc import Collection, Iterable

from pyrope.analysis.profile.applying import hot_codes
from pyrope.analysis.profile.format import Code, Key, Profile, Unit
from pyrope.analysis.program.observations import MANY_EXITS

Place = tuple[int | str, Key]  # a unit's identity and a code's key

# Sizes count the sites that a profile saw to run.
_SMALL = 500
_FIRST_DRAFT = 300
_GROWTH = 3
_MOST_MODULES = 24
_DRAFTED_SHARE = 0.1  # of a profile's counts
_NOTABLE_RUNS_PER_MILLISECOND = 1000  # some 2% of the time
_RUNS_PER_EXIT = 20

# In seconds of processor time.
_BASE_PRICE = 0.6
_PRICE_PER_BYTE = 3e-7
_DRAFT_PRICE_PER_SITE = 0.002
_PRICE_PER_SITE = 0.003


def identity(unit: Unit) -> int | str:
    """The core's have no checksum."""
    return unit.path if unit.checksum is None else unit.checksum


def _hot(profile: Profile) -> dict[Place, Code]:
    hot = hot_codes(profile)
    return {
        (identity(unit), code.key): code
        for index, unit in enumerate(profile.units)
        for code in unit.codes
        if (index, code.key) in hot
    }


def _weight(code: Code) -> int:
    return sum(site.runs for site in code.sites)


def _hottest_first(codes: dict[Place, Code]) -> list[tuple[Place, int]]:
    """Each with its size."""
    ordered = sorted(codes.items(), key=lambda each: -_weight(each[1]) / len(each[1].sites))
    return [(place, len(code.sites)) for place, code in ordered]


def size_of(profiles: Iterable[Profile]) -> int:
    return sum({place: len(code.sites) for each in profiles for place, code in _hot(each).items()}.values())


def is_large(size: int) -> bool:
    return size > _SMALL


def drafts(profile: Profile, earlier: Iterable[Profile], module_count: int) -> list[dict[Place, int]]:
    """The codes of each, with their sizes. There are none if what has been compiled covers most of this profile."""
    hot, compiled = _hot(profile), {place for each in earlier for place in _hot(each)}
    fresh = {place: code for place, code in hot.items() if place not in compiled}
    is_covered = sum(map(_weight, fresh.values())) <= _DRAFTED_SHARE * sum(map(_weight, hot.values()))
    groups: list[dict[Place, int]] = []
    room = 0
    for place, size in _hottest_first(fresh):
        if room <= 0:
            room = _FIRST_DRAFT * _GROWTH ** len(groups)
            groups.append({})
        groups[-1][place] = size
        room -= size
    return [] if is_covered or module_count + len(groups) > _MOST_MODULES else groups


def draft_within(profile: Profile, seconds: float) -> dict[Place, int]:
    """As much of the hottest code as that pays for, but no less than a first draft."""
    room, draft = max(seconds / _DRAFT_PRICE_PER_SITE, _FIRST_DRAFT), {}
    for place, size in _hottest_first(_hot(profile)):
        if size <= room:
            draft[place] = size
            room -= size
    return draft


def has_news(profile: Profile, earlier: Collection[Profile], watched: int) -> bool:
    """Without any, compiling again would give much the same code. A large program always has a little."""
    known = set().union(*map(_findings, earlier))
    if not is_large(size_of(earlier)):
        return not known >= _findings(profile)
    hot, exits = _hot(profile), _exits(profile)
    has_new_file = not known >= _files(profile)
    fresh = (code for place, code in hot.items() if has_new_file or (place, profile.beside_native_code) not in known)
    runs = sum(map(_weight, fresh))
    runs += _RUNS_PER_EXIT * sum(count for site, count in exits.items() if site not in known)
    return runs > _NOTABLE_RUNS_PER_MILLISECOND * watched


def _files(profile: Profile) -> set[object]:
    return {unit.checksum for unit in profile.units if unit.scopes is None and unit.checksum is not None}


def _exits(profile: Profile) -> dict[object, int]:
    sites = ((unit, code, site) for unit in profile.units for code in unit.codes for site in code.sites)
    return {(identity(unit), code.key, site.key): site.exits for unit, code, site in sites if site.exits >= MANY_EXITS}


def _findings(profile: Profile) -> set[object]:
    return {*_files(profile), *_exits(profile), *((place, profile.beside_native_code) for place in _hot(profile))}


def price_of_model(bytecode_size: int) -> float:
    return _BASE_PRICE + _PRICE_PER_BYTE * bytecode_size


def price_of_module(size: int, is_draft: bool) -> float:
    return size * (_DRAFT_PRICE_PER_SITE if is_draft else _PRICE_PER_SITE)
