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

    def mount(self, root: Path, name: str) -> None:
        if not is_within(self._folder, root := root.resolve()):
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

    def is_revealing(self, text: str) -> bool:
        """Whether it spells out one of the builder's folders."""
        return any(folder in text for folder in (*self._roots, f"{self._folder}/", f"{self._home}/") if len(folder) > 2)

    def holds_home(self, folder: Path) -> bool:
        return folder in self._home.parents

    def _is_at_home(self, path: Path) -> bool:
        return is_within(path, self._home)
