"""One background compile: from a running program's snapshot and earlier profiles to a cached shared library."""

import os
from itertools import count
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.abi.process_numbers import ProcessNumbers
from pyrope.analysis.profile.applying import hot_codes
from pyrope.analysis.profile.format import Profile
from pyrope.analysis.profile.guidance import Awaited, Guidance, Pairing, pair_by_checksum
from pyrope.analysis.program.observations import MANY_EXITS
from pyrope.backend.native_program import optimize
from pyrope.commands.tiering import addresses, secrets, store
from pyrope.commands.tiering.snapshot import Snapshot
from pyrope.toolchain.c_builder import NATIVE_FLAGS, CFile, open_c_builder
from pyrope.toolchain.inline_c.snippets import read_snippets
from pyrope.vm.instructions.reader import Unit

_LEVEL = 2
_LIBRARY_FLAGS = ("-fPIC", "-fno-plt")
_EXPORT = """#include "pyrope.h"
extern const NativeProgram native_program;
/* Nothing, if the loader did not keep the interpreter's addresses. */
__attribute__((visibility("default"))) const NativeProgram *loaded_program(Entry entry) {
  return entry == vm_enter ? &native_program : NULL;
}
"""


def compile_snapshot(snapshot: Snapshot) -> None:
    folder = Path(snapshot.folder)
    earlier = store.profiles_behind(folder, snapshot.loaded)
    profile, awaited, numbers = _without_secrets(snapshot)
    if not _is_installed(snapshot) or not _findings(profile).difference(*map(_findings, earlier)):
        return
    profiles = [*earlier, profile]
    with open_c_builder(debug=False, keeps_objects=False) as c_builder:
        native = optimize([], _LEVEL, _guidance(numbers, awaited, profiles))
        if not native.sources:
            return
        flags = (*NATIVE_FLAGS, *_LIBRARY_FLAGS)
        files = [CFile(each.name, each.text, (each.optimization, *flags)) for each in native.sources]
        objects = c_builder.compile_all([*files, CFile("export.c", _EXPORT, _LIBRARY_FLAGS)], lambda _: None)
        objects.append(c_builder.compile(CFile("addresses.c", addresses.definitions(objects), ())))
        library = c_builder.link_shared(objects, ["-s", "-Wl,-z,defs", "-lm"]).read_bytes()
    if _is_installed(snapshot):
        store.publish(folder, snapshot.key, library, profiles)


def _is_installed(snapshot: Snapshot) -> bool:
    """Pyrope may have been upgraded since the program started."""
    return os.path.samestat(os.fstat(snapshot.interpreter), artifacts.INTERPRETER.stat())


def _findings(profile: Profile) -> set[object]:
    """Without a new one of these, compiling again would give much the same code."""
    findings: set[object] = {unit.checksum for unit in profile.units if unit.scopes is None}
    for index, key in hot_codes(profile):
        unit = profile.units[index]
        findings.add((unit.checksum, key, profile.beside_native_code))
    for unit in profile.units:
        sites = ((code, site) for code in unit.codes for site in code.sites)
        findings |= {(unit.checksum, code.key, site.key) for code, site in sites if site.exits >= MANY_EXITS}
    return findings


def _without_secrets(snapshot: Snapshot) -> tuple[Profile, dict[int, Awaited], ProcessNumbers]:
    """What may be stored: the profile, the units to compile by their indexes in it, and the process's numbers."""
    units = [Unit(bytes.fromhex(digits), number) for number, digits in snapshot.units]
    evaluated = {index for index, seen in enumerate(snapshot.profile.units) if seen.scopes is not None}
    typed = {index for index, unit in enumerate(units) if unit.path in ("-e", "-")} - evaluated
    unsaved = evaluated | typed
    vocabulary = secrets.Vocabulary([unit for index, unit in enumerate(units) if index not in unsaved])
    for index in typed:
        vocabulary.add_names(units[index])
    withheld = {index for index in evaluated if not vocabulary.admits(units[index])}
    awaited, spare = {}, count(snapshot.spare_unit)
    for index, unit in enumerate(units):
        # Inline C is in a library of its own, which only the VM calls.
        if index not in withheld and not read_snippets(unit.image):
            image, hidden = vocabulary.blanked(unit) if index in unsaved else (unit.image, ())
            awaited[index] = Awaited(image, next(spare) if unit.number < 0 else unit.number, hidden_strings=hidden)
    return secrets.redacted(snapshot.profile, withheld, vocabulary), awaited, snapshot.numbers(vocabulary.has_name)


def _guidance(numbers: ProcessNumbers, awaited: dict[int, Awaited], profiles: list[Profile]) -> Guidance:
    checksums = [profiles[-1].units[index].checksum for index in awaited]
    pairings = [Pairing(profile, pair_by_checksum(profile, checksums)) for profile in profiles]
    return Guidance(list(awaited.values()), pairings, numbers)
