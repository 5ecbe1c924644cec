"""Loads a program together with its profiles, and attaches the recorded counts and classes to its instructions."""

from collections import Counter
from collections.abc import Container, Iterable
from functools import cache
from typing import TypeVar

from pyrope.abi import image_format
from pyrope.analysis.profile import format as profile_format
from pyrope.analysis.profile.format import Key
from pyrope.analysis.profile.guidance import Guidance, Pairing
from pyrope.analysis.profile.modules import Modules
from pyrope.analysis.program import loading
from pyrope.analysis.program.libraries import is_library
from pyrope.analysis.program.model import Program
from pyrope.analysis.program.observations import OTHER, Seen, SiteCounts
from pyrope.analysis.program.usage import usage_of
from pyrope.vm.instructions.definition import Kind
from pyrope.vm.instructions.reader import Code, Instruction, Unit

# The hot codes are those that together ran this share of what the profile counts, within a limit on their sites.
_HOT_SHARE = 0.998
_HOT_SITES = 6000
_LEAST_HOT = 200

Named = TypeVar("Named")


def by_key(items: Iterable[tuple[str, int, Named]]) -> dict[Key, Named]:
    namesakes: Counter[tuple[str, int]] = Counter()
    keyed = {}
    for name, line, item in items:
        keyed[name, line, namesakes[name, line]] = item
        namesakes[name, line] += 1
    return keyed


@cache
def codes_of(unit: Unit) -> dict[Key, Code]:
    return by_key((code.name, code.line, code) for code in unit.codes())


def label(instruction: Instruction) -> str:
    is_named = instruction.definition.operands.get("name") is Kind.NAME
    return f"{instruction.op} {instruction.name}" if is_named else instruction.op


def hot_codes(profile: profile_format.Profile, units: Container[int] | None = None) -> set[tuple[int, Key]]:
    """Each as its unit's index and its key, from these units or all. Those that repay their size best come first."""
    codes = [
        (sum(site.runs for site in code.sites), len(code.sites), (index, code.key))
        for index, unit in enumerate(profile.units)
        if units is None or index in units
        for code in unit.codes
        if code.sites
    ]
    wanted, room, hot = _HOT_SHARE * sum(weight for weight, _, _ in codes), _HOT_SITES, set()
    for weight, size, place in sorted(codes, key=lambda each: -each[0] / each[1]):
        if wanted > 0 and room > 0 and weight >= _LEAST_HOT:
            wanted, room = wanted - weight, room - size
            hot.add(place)
    return hot


def load_guided(core: list[tuple[Unit, bool]], units: list[Unit], guidance: Guidance) -> Program:
    numbered = enumerate(guidance.awaited, len(core) + len(units))
    awaited = [Unit(each.image, number if each.number is None else each.number) for number, each in numbered]
    given = units + awaited
    loaded = {given[place] for pairing in guidance.pairings for place in pairing.units.values()}
    unmodelled = {unit: None for unit in given if loaded and unit not in loaded and is_library(unit)}
    modelled = [unit for unit in given if unit not in unmodelled]
    program = loading.load(core, modelled, _undefined_methods(given, guidance.pairings))
    program.unmodelled = list(unmodelled)
    program.awaited = {unit: each.hidden_strings for unit, each in zip(awaited, guidance.awaited, strict=True)}
    if guidance.process:
        program.live_layouts, program.observations.is_running = guidance.process.layouts, True
    for pairing in guidance.pairings:
        apply(program, given, pairing)
    usage_of(program).redefined_fast_paths.update(guidance.process.redefined if guidance.process else ())
    return program


def _undefined_methods(units: list[Unit], pairings: list[Pairing]) -> set[Code]:
    """The `def`s that no run was left with, such as those that are for another version of Ruby."""
    paired = (units[place] for pairing in pairings for place in pairing.units.values())
    written = {code for unit in paired for code in unit.codes() if code.kind == image_format.KIND_METHOD}
    for pairing in pairings:
        for unit, key in (each.code for module in pairing.profile.modules for each in module.methods if each.code):
            if unit in pairing.units and (code := codes_of(units[pairing.units[unit]]).get(key)):
                written.discard(code)
    return written


def apply(program: Program, units: list[Unit], pairing: Pairing) -> None:
    profile, observations = pairing.profile, program.observations

    core = {unit.path: unit for unit in program.core}
    paired = {index: core[unit.path] for index, unit in enumerate(profile.units) if unit.is_core and unit.path in core}
    paired |= {index: units[place] for index, place in pairing.units.items()}

    def find_code(unit: int, key: Key) -> Code | None:
        return codes_of(paired[unit]).get(key) if unit in paired else None

    modules = Modules(program, profile.modules, find_code, set(paired.values()))
    modules.add_all()
    observations.first_uses.update(profile.first_uses)

    def seen(tallies: list[profile_format.Tally]) -> Seen:
        counts: Seen = Counter()
        for kind, count in tallies:
            klass = modules.model(kind) if isinstance(kind, int) else None
            is_usable = klass and klass.has_id and not klass.is_module
            counts[kind if isinstance(kind, str) else klass if klass and is_usable else OTHER] += count
        return counts

    hot = hot_codes(profile, paired)
    for index in paired:
        unit, root = profile.units[index], paired[index].code(0)
        scopes = [modules.model(each) for each in unit.scopes or []]
        if root.kind == image_format.KIND_EVAL and all(scopes):
            program.eval_scopes[root] = [each for each in scopes if each]
        for recorded in unit.codes:
            if not (code := find_code(index, recorded.key)):
                continue
            if code.kind == image_format.KIND_CLASS_BODY and (module := modules.model(recorded.module)):
                program.bodies.setdefault(code, module)
            instructions = by_key((label(each), each.line, each) for each in code.instructions if recorded.sites)
            sites = {
                instructions[site.key].position: SiteCounts(
                    site.runs, site.exits, site.unwinds, list(map(seen, site.operands))
                )
                for site in recorded.sites
                if site.key in instructions
            }
            if sites:
                observations.add(code, recorded.calls, seen(recorded.receivers), sites)
            if sites and (index, recorded.key) in hot:
                observations.note_hot(code, was_left_on_vm=profile.beside_native_code)
