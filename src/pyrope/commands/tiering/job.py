"""One background compile: from a running program's snapshot and earlier profiles to modules in the cache."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.abi.process_numbers import ProcessNumbers
from pyrope.analysis.profile.format import Profile
from pyrope.analysis.profile.guidance import Awaited, Guidance, Pairing, pair_by_checksum
from pyrope.analysis.program.model import Program
from pyrope.backend.native_program import Module, module_of
from pyrope.commands.tiering import secrets, store, strategy
from pyrope.commands.tiering.account import Account
from pyrope.commands.tiering.linking import link_module
from pyrope.commands.tiering.snapshot import Snapshot
from pyrope.optimizer.stages import load_program
from pyrope.toolchain.c_builder import open_c_builder
from pyrope.toolchain.inline_c.snippets import read_snippets
from pyrope.vm import core_library
from pyrope.vm.instructions.reader import Code, Unit

_LEVEL = 2
_SAFE_SHARE = 0.9  # of the credit, since prices are estimates


def compile_snapshot(snapshot: Snapshot, account: Account) -> None:
    library = _library_so_far(snapshot)
    profile, awaited, numbers = _without_secrets(snapshot)
    has_news = library.has_drafts or strategy.has_news(profile, library.profiles.values(), snapshot.watched)
    if not (has_news and _is_installed(snapshot)):
        return
    profiles = {name: each for name, each in library.profiles.items() if name != snapshot.round}
    profiles[snapshot.round] = profile
    size = strategy.size_of(profiles.values())
    model_price = strategy.price_of_model(sum(len(each.image) for each in awaited.values()))
    drafts = []
    if strategy.is_large(size) and not snapshot.has_ended:
        drafts = strategy.drafts(profile, library.profiles.values(), len(library.modules))
    elif strategy.is_large(size) and len(profiles) == 1 and len(library.modules) <= 1:
        # A first run that has not earned the whole leaves what it can pay for, in the place of any first draft.
        credit = account.balance() - model_price
        if credit < strategy.price_of_module(size, is_draft=False) and (library.has_drafts or not library.modules):
            drafts, library.modules = [strategy.draft_within(profile, _SAFE_SHARE * credit)], []
    if not account.affords(
        model_price + strategy.price_of_module(sum(drafts[0].values()) if drafts else size, bool(drafts))
    ):
        return
    program = load_program([], _guidance(numbers, awaited, list(profiles.values())))
    identities = {each.number: strategy.identity(profile.units[index]) for index, each in awaited.items()}
    # After an edit a large program starts with what it had, most of which still fits.
    keys = [snapshot.key, *[snapshot.path_key] * strategy.is_large(size)]
    modules = (
        _drafts(program, numbers, identities, drafts, account) if drafts else [module_of(program, _LEVEL, numbers)]
    )
    with open_c_builder(debug=False, keeps_objects=False) as c_builder:
        for module in modules:
            if module.functions:
                linked = link_module(c_builder, module)
                if _is_installed(snapshot):
                    library.publish(keys, linked, bool(drafts), profiles)


def _library_so_far(snapshot: Snapshot) -> store.Library:
    """What the program has loaded, unless it ended before the last job of its round did."""
    folder = Path(snapshot.folder)
    if snapshot.has_ended and (listed := store.listed_under(folder, snapshot.key)) != snapshot.loaded:
        newest = store.Library.of(folder, listed)
        if snapshot.round in newest.profiles:
            return newest
    return store.Library.of(folder, snapshot.loaded)


def _drafts(
    program: Program,
    numbers: ProcessNumbers,
    identities: dict[int | None, int | str],
    drafts: list[dict[strategy.Place, int]],
    account: Account,
) -> Iterator[Module]:
    for draft in drafts:
        if draft is not drafts[0] and not account.affords(strategy.price_of_module(sum(draft.values()), is_draft=True)):
            return
        places = {(unit, name, line) for unit, (name, line, _) in draft}

        def owns(code: Code, places: set[tuple[int | str, str, int]] = places) -> bool:
            return (identities.get(code.unit.number, code.unit.path), code.name, code.line) in places

        module = replace(module_of(program, _LEVEL, numbers, owns), is_draft=True)
        yield module
        numbers = module.numbering.settled()


def _is_installed(snapshot: Snapshot) -> bool:
    """Pyrope may have been upgraded since the program started."""
    return os.path.samestat(os.fstat(snapshot.interpreter), artifacts.INTERPRETER.stat())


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
    # A module for the next run is free to number them afresh, which keeps the numbers from growing with each edit.
    awaited, spare = {}, count(len(core_library.load()) if snapshot.has_ended else snapshot.spare_unit)
    for index, unit in enumerate(units):
        # Inline C is in a library of its own, which only the VM calls.
        if index not in withheld and not read_snippets(unit.image):
            image, hidden = vocabulary.blanked(unit) if index in unsaved else (unit.image, ())
            number = next(spare) if unit.number < 0 or snapshot.has_ended else unit.number
            awaited[index] = Awaited(image, number, hidden_strings=hidden)
    return secrets.redacted(snapshot.profile, withheld, vocabulary), awaited, snapshot.numbers(vocabulary.has_name)


def _guidance(numbers: ProcessNumbers, awaited: dict[int, Awaited], profiles: list[Profile]) -> Guidance:
    checksums = [profiles[-1].units[index].checksum for index in awaited]
    pairings = [Pairing(profile, pair_by_checksum(profile, checksums)) for profile in profiles]
    return Guidance(list(awaited.values()), pairings, numbers)
