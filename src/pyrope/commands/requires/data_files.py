"""The user's data files: those that `--embed` names, and warnings about those that it seems to overlook."""

import os
from pathlib import Path

from pyrope.commands.requires.settings import paths_matching, shown
from pyrope.errors import PyropeError

_MOST_LISTED = 8


class DataFiles:
    def __init__(self, patterns: list[str], main: Path) -> None:
        self.files: list[Path] = []
        self.folders: list[Path] = []
        self._hidden: list[Path] = []
        for pattern in patterns:
            if not (matches := [each for each in paths_matching(pattern, main) if each.is_dir() or each.is_file()]):
                raise PyropeError(f"--embed {pattern} matches no file")
            for match in matches:
                self._add(match)

    def _add(self, path: Path) -> None:
        """Hidden files often hold secrets, so each has to be named."""
        if path.is_file():
            self.files.append(path)
        for folder, inner, names in os.walk(path):
            self.folders.append(Path(folder))
            self._hidden += [Path(folder, name) for name in sorted(inner + names) if name.startswith(".")]
            inner[:] = sorted(name for name in inner if not name.startswith("."))
            visible = [Path(folder, name) for name in sorted(names) if not name.startswith(".")]
            self.files += [file for file in visible if file.is_file()]

    def warnings(self, expected: list[Path]) -> list[str]:
        """`expected` has the files and folders that the program's framework reads."""
        embedded = {*self.files, *self.folders, *(folder for file in self.files for folder in file.parents)}
        notices = {
            "--embed leaves out these hidden files unless it names them": self._hidden,
            "the program can read these, which are left out unless --embed names them": expected,
        }
        absent = {notice: [each for each in paths if each not in embedded] for notice, paths in notices.items()}
        return [f"{notice}: {_listed(paths)}" for notice, paths in absent.items() if paths]


def _listed(paths: list[Path]) -> str:
    names = list(dict.fromkeys(map(shown, paths)))
    rest = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {rest} more" if rest > 0 else "")
