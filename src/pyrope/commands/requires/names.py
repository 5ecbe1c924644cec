"""The names that files go by inside a binary. They tell nothing of where the builder keeps things."""

import os
from pathlib import Path

# The runtime puts the binary's own folder in place of this.
_RELOCATED = "<program>"
_VIRTUAL = "/<pyrope>"


class Names:
    def __init__(self, main: Path) -> None:
        self._main = main
        self._folder = main.resolve().parent
        self._roots: dict[Path, str] = {}
        self._home = Path(os.path.expanduser("~")).resolve()

    def mount(self, root: Path, name: str) -> None:
        self._roots[root.resolve()] = self.virtual(name)

    @staticmethod
    def virtual(name: str) -> str:
        return f"{_VIRTUAL}/{name}"

    def main(self) -> str:
        """As it was typed, as CRuby would have it."""
        is_revealing = (
            self._home.name and self._home.name in self._main.parts and self._is_at_home(self._main.resolve())
        )
        return self._main.name if is_revealing else str(self._main)

    def of(self, path: Path) -> str:
        for root in (path, *path.parents):
            if root in self._roots and not self._folder.is_relative_to(root):
                return os.path.normpath(f"{self._roots[root]}/{path.relative_to(root)}")
        if self._is_at_home(path) and not self._is_at_home(self._folder):
            return os.path.normpath(f"{_VIRTUAL}/home/{path.relative_to(self._home)}")
        return f"{_RELOCATED}/{os.path.relpath(path, self._folder)}"

    def holds_home(self, folder: Path) -> bool:
        return folder in self._home.parents

    def _is_at_home(self, path: Path) -> bool:
        return path.is_relative_to(self._home)
