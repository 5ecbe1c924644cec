"""Takes into the model those of a binary's spare files that the program is likely to load.

Gems autoload by convention, so a constant that the model lacks is looked for in the file that is named after it.
"""

import posixpath
import re

from pyrope.analysis.program.classes import ClassModel
from pyrope.analysis.program.loading import Body, Reader
from pyrope.analysis.program.model import Program
from pyrope.vm.instructions.reader import Code, Instruction, Unit

_ON_LOAD_PATH = re.compile(r".*/(ruby/[\d.]+|lib|lib/[^/]+-[^/]+)")


def _plain(name: str) -> str:
    return name.lower().replace("_", "")


def _stem(path: str) -> str:
    return _plain(path.rpartition("/")[2].removesuffix(".rb"))


class AutoloadingReader(Reader):
    def __init__(self, program: Program, spares: list[Unit]) -> None:
        super().__init__(program, ())
        self.unread = set(spares)
        self.by_stem: dict[str, list[Unit]] = {}
        for unit in spares:
            self.by_stem.setdefault(_stem(unit.path), []).append(unit)

    def read_unit(self, unit: Unit) -> None:
        if unit in self.unread:
            self.unread.remove(unit)
            self.program.add_awaited_file(unit)
        super().read_unit(unit)

    def holder_of(self, code: Code, scope: ClassModel | None, name: str) -> ClassModel | None:
        holder = super().holder_of(code, scope, name)
        if holder or code.unit.is_core or _plain(name) not in self.by_stem:
            return holder
        scopes = [scope] if scope else self.program.lexical_scopes(code) or []
        folders = {_plain(part) for each in scopes for part in (each.attached or each).name.split("::")}

        def closeness(unit: Unit) -> tuple[int, int]:
            parts = _plain(unit.path).split("/")[:-1]
            return len(folders.intersection(parts)), -len(parts)

        closest = max(self.by_stem[_plain(name)], key=closeness)
        if closeness(closest)[0]:
            self.read_unit(closest)
        return super().holder_of(code, scope, name)

    def send(self, body: Body, instruction: Instruction) -> object:
        feature = body.read(instruction.arguments[0]) if instruction.arguments else None
        if isinstance(feature, str) and (unit := self._required(body.code.unit, instruction.name, feature)):
            self.read_unit(unit)
        return super().send(body, instruction)

    def _required(self, requirer: Unit, method: str, feature: str) -> Unit | None:
        """Some gems load their files through a helper of their own, such as `load_file`."""
        file, folder = feature.removesuffix(".rb") + ".rb", posixpath.dirname(requirer.path)
        found = [each for each in self.by_stem.get(_stem(file), []) if each.path.endswith(posixpath.basename(file))]
        if method == "require_relative":
            found = [each for each in found if each.path == posixpath.normpath(f"{folder}/{file}")]
        elif method == "require":
            found = [each for each in found if _ON_LOAD_PATH.fullmatch(each.path.removesuffix(f"/{file}"))]
        else:
            found = [each for each in found if method.startswith("load_") and each.path.startswith(f"{folder}/")]
        return min(found, key=lambda each: len(each.path), default=None)
