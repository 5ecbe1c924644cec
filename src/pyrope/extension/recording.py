"""Profiles for an extension: reads them into the model, and lays out the counters of ruby/recorder.rb."""

import json
import os
from dataclasses import replace

import msgspec

from pyrope.analysis.profile import applying
from pyrope.analysis.profile import format as profile_format
from pyrope.analysis.profile.guidance import Pairing
from pyrope.analysis.program.facts import facts_of
from pyrope.extension.model import HostProgram
from pyrope.extension.tables import Tables
from pyrope.vm.instructions.reader import Code


def apply_profile(program: HostProgram, pairing: Pairing) -> None:
    """One of `pyrope run` also describes Pyrope's core library, so only the names of its modules are taken."""
    modules = [profile_format.Module(each.name, None, [], [], True, []) for each in pairing.profile.modules]
    profile = msgspec.structs.replace(pairing.profile, modules=modules)
    units = {index: place for index, place in pairing.units.items() if place == 0}
    applying.apply(program, program.units, replace(pairing, profile=profile, units=units))


def recorder_tables(tables: Tables, methods: list[Code], path: str, original: bytes) -> dict[str, object]:
    """What does not depend on the run is JSON already."""
    unit, counted = tables.program.units[0], []
    recorded = {code for method in methods for code, _ in facts_of(method).placed_family()}
    for key, code in applying.codes_of(unit).items():
        sites = applying.by_key((applying.label(each), each.line, each) for each in code.instructions)
        calls = {site: each for site, each in sites.items() if each.op in ("send", "yield")}
        if code in recorded:
            counters = [
                (json.dumps(site), tables.counters.setdefault(each, len(tables.counters)))
                for site, each in calls.items()
            ]
            counted.append((json.dumps(key), tables.code(code), counters))
    described = {"path": unit.path, "checksum": profile_format.checksum(original), "evaluated": None, "scopes": None}
    document = {
        "format": profile_format.FORMAT,
        "version": profile_format.VERSION,
        "beside_native_code": False,
        "modules": "MODULES",
        "units": [{**described, "codes": "CODES"}],
    }
    takes_blocks = [each.uses_block or bool(each.block_parameter) for each in map(tables.definition, methods)]
    return {
        "PROFILE_PATH": os.fsencode(path),
        "PROFILE": json.dumps(document, separators=(",", ":")),
        "COUNTED": counted,
        "RECORDED": list(zip(map(tables.code, methods), takes_blocks, strict=True)),
    }
