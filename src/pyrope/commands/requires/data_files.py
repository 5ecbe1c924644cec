"""The user's data files: those that `--embed` names, and warnings about those that it seems to overlook."""

import os
import re
from pathlib import Path

from pyrope.commands.requires.settings import paths_matching, shown
from pyrope.errors import PyropeError

_MOST_LISTED = 8
# Hidden files that are made to be published: templates, the settings of everyday tools, and lists of web assets.
_PUBLIC = re.compile(
    r".*\.(tt|erb)|\.(\w*ignore|gitattributes|github|well-known|editorconfig|rspec|yardopts|ruby-version|(rubocop|standard)\.yml)"
    r"|\.(keep|gitkeep|empty_directory|nojekyll|manifest\.json|sprockets-manifest-\w+\.json)"
)


def _is_private(name: str) -> bool:
    return name.startswith(".") and not _PUBLIC.fullmatch(name)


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
        """Hidden files often hold secrets, so each has to be named unless its kind is known."""
        if path.is_file():
            self.files.append(path)
        for folder, inner, names in os.walk(path):
            self.folders.append(Path(folder))
            self._hidden += [Path(folder, name) for name in sorted(inner + names) if _is_private(name)]
            inner[:] = sorted(name for name in inner if not _is_private(name))
            visible = [Path(folder, name) for name in sorted(names) if not _is_private(name)]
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
