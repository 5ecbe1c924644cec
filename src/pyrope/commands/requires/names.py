"""The names that files go by inside a binary. They tell nothing of where the builder keeps things."""

import os
from pathlib import Path

# The runtime puts the binary's own folder in place of this.
_RELOCATED = "<program>"
_VIRTUAL = "/<pyrope>"


def is_within(path: Path, folder: Path) -> bool:
    """`Path.is_relative_to` for absolute paths, at a tenth of its cost."""
    return f"{path}/".startswith(f"{folder}".removesuffix("/") + "/")


class Names:
    def __init__(self, main: Path) -> None:
        self._main = main
        self._folder = main.resolve().parent
        self._roots: dict[str, str] = {}
        self._home = Path(os.path.expanduser("~")).resolve()

    def program_is_within(self, folder: Path) -> bool:
        return is_within(self._folder, folder)

    def mount(self, root: Path, name: str) -> None:
        if not self.program_is_within(root := root.resolve()):
            self._roots[str(root)] = self.virtual(name)

    @staticmethod
    def virtual(name: str) -> str:
        return f"{_VIRTUAL}/{name}"

    def main(self) -> str:
        """As it was typed, as CRuby would have it."""
        is_revealing = (
            self._home.name and self._home.name in self._main.parts and self._is_at_home(self._main.resolve())
        )
        return self._main.name if is_revealing else str(self._main)

    def of_library(self, path: Path) -> str | None:
        root = whole = str(path)
        while root:
            if root in self._roots:
                return os.path.normpath(self._roots[root] + whole.removeprefix(root))
            root = root.rpartition("/")[0]
        return None

    def of(self, path: Path) -> str:
        if name := self.of_library(path):
            return name
        if self._is_at_home(path) and not self._is_at_home(self._folder):
            return os.path.normpath(f"{_VIRTUAL}/home/{path.relative_to(self._home)}")
        return f"{_RELOCATED}/{os.path.relpath(path, self._folder)}"

    def relocated(self, text: str) -> str | None:
        """An evaluated text as the binary will make it. None if it spells out a folder that has no name there."""
        if "/" in text:
            for root in sorted(self._roots, key=len, reverse=True):
                text = text.replace(f"{root}/", f"{self._roots[root]}/")
        folders = (*self._roots, f"{self._folder}/", f"{self._home}/")
        return None if any(folder in text for folder in folders if len(folder) > 2) else text

    def holds_home(self, folder: Path) -> bool:
        return folder in self._home.parents

    def _is_at_home(self, path: Path) -> bool:
        return is_within(path, self._home)
