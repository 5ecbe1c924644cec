"""Warns of the C extensions that a program's gems need. A binary cannot hold them."""

from pathlib import Path

from pyrope.commands.requires.contents import read
from pyrope.commands.requires.gems import Gem
from pyrope.commands.requires.patterns import Findings
from pyrope.commands.requires.requests import Request, find_requests
from pyrope.commands.requires.search import Search
from pyrope.frontend.syntax.options import ParseOptions
from pyrope.frontend.syntax.parser import parse


def _is_extension_of(gem: Gem, feature: str) -> bool:
    return feature.removesuffix(".so").rpartition("/")[2] in gem.extensions


class Extensions:
    def __init__(self, search: Search) -> None:
        self._search = search
        # For each gem whose extension is sure to be required, the places of the requests that lead to it.
        self._chains: dict[Gem, list[str]] = {}

    def note_missing(self, feature: str, chain: list[str]) -> bool:
        """Whether the feature is a gem's C extension."""
        gem = next((gem for gem in self._search.used_gems if _is_extension_of(gem, feature)), None)
        if gem:
            self._chains.setdefault(gem, chain)
        return gem is not None

    def warnings(self) -> list[str]:
        advice = "which cannot be built in; use a gem that is all Ruby in its place"
        found = [
            f"{chain[0]}: the gem {gem.name} has a C extension, {advice}"
            + "".join(f"\n  required from {place}" for place in reversed(chain))
            for gem, chain in self._chains.items()
        ]
        others = [gem for gem in self._search.used_gems if gem.extensions and gem not in self._chains]
        if names := sorted(gem.name for gem in others if self._depends_on_extension(gem)):
            found.append(
                f"these gems need C extensions, which cannot be built in: {', '.join(names)}. "
                "If the program loads one, it gets a LoadError; use a gem that is all Ruby in its place."
            )
        return found

    def _depends_on_extension(self, gem: Gem) -> bool:
        files = (file for folder in gem.libraries for file in folder.rglob("*.rb") if file.is_file())
        return any(self._requires_extension(gem, file) for file in files)

    def _requires_extension(self, gem: Gem, path: Path) -> bool:
        text = read(path)
        if b"require" not in text or not any(name.encode() in text for name in gem.extensions):
            return False
        parsed = parse(text, ParseOptions(b""))
        return parsed.program is not None and any(
            _is_extension_of(gem, pattern)
            and not self._search.is_built_in(pattern)
            and not self._search.find(each.method, pattern, path, may_activate=False)
            for each in find_requests(parsed.program, parsed.source, path, Findings())
            if isinstance(each, Request) and not each.is_rescued
            for pattern in each.patterns
        )
