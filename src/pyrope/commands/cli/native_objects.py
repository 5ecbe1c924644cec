"""The object files of a program's native code, from the cache as far as that has them."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyrope.abi.process_numbers import ProcessNumbers
from pyrope.toolchain.c_builder import NATIVE_FLAGS, CBuilder, CFile
from pyrope.toolchain.cache import digest, is_cached, package_fingerprint, read_entry, write_entry
from pyrope.toolchain.reach import likely_calls

if TYPE_CHECKING:
    from pyrope.analysis.profile.guidance import Guidance
    from pyrope.analysis.program.model import Program
    from pyrope.backend.sources import CSource


@dataclass(frozen=True)
class NativeCode:
    objects: Sequence[Path] = ()
    core_calls: likely_calls.Distances | None = None  # if the whole program was analyzed


@dataclass(frozen=True)
class NativeObjects:
    """Each module has a record in the cache, which names its objects. So does the program as a whole."""

    c_builder: CBuilder
    level: int
    flags: tuple[str, ...]
    show: Callable[[str], None]

    def of(self, images: list[bytes], guidance: "Guidance | None") -> NativeCode:
        record = self._record([*images, *(guidance.contents if guidance else [])])
        if found := self._read(record):
            return NativeCode(found[0], found[1] and list(map(tuple, found[1])))
        made = self._make(images, guidance)
        self._write(record, made.objects, made.core_calls)
        return made

    def _make(self, images: list[bytes], guidance: "Guidance | None") -> NativeCode:
        from pyrope.backend import native_program
        from pyrope.optimizer.stages import load_program

        if not native_program.may_repeat(images, guidance):
            return NativeCode()
        program = load_program(images, guidance)
        if native_program.has_separate_libraries(program):
            return NativeCode(self._make_divided(program))
        module = native_program.module_of(program, self.level)
        objects = list(self._compile(module.sources()).values()) if module.functions else []
        return NativeCode(objects, likely_calls.from_prediction(module.predictor) if module.predictor else None)

    def _make_divided(self, program: "Program") -> list[Path]:
        from pyrope.backend import reuse
        from pyrope.backend.native_program import LIBRARIES_PREFIX, application_module, libraries_module

        record = self._record([LIBRARIES_PREFIX, *reuse.key_parts(program)])
        if found := self._read(record):
            kept, (numbers, parts, state) = found
            if digest(reuse.Dependencies(*parts).state_in(program)) == state:
                application = application_module(program, self.level, ProcessNumbers(*numbers))
                return [*kept, *self._compile(application.sources()).values()]
        libraries = libraries_module(program, self.level)

        def sources() -> Iterator["CSource"]:
            yield from libraries.sources()
            yield from application_module(program, self.level, libraries.numbering.settled()).sources()

        objects = self._compile(sources())
        relied = reuse.Dependencies.of(libraries)
        details = [astuple(libraries.numbering.settled()), astuple(relied), digest(relied.state_in(program))]
        self._write(record, [path for name, path in objects.items() if name.startswith(LIBRARIES_PREFIX)], details)
        return list(objects.values())

    def _compile(self, sources: Iterable["CSource"]) -> dict[str, Path]:
        from pyrope.backend.debug_lines import pin_lines

        files = (
            CFile(
                each.name,
                pin_lines(each.text) if self.c_builder.debug else each.text,
                (*each.flags, *NATIVE_FLAGS, *self.flags),
            )
            for each in sources
        )
        return self.c_builder.compile_all(files, lambda done, count: self.show(f"Compiling C: {done} of {count} files"))

    def _record(self, inputs: list[str | bytes]) -> Path:
        name = digest(package_fingerprint(), self.c_builder.identity, str(self.level), *self.flags, *inputs)
        return self.c_builder.cache / f"{name}.json"

    def _read(self, record: Path) -> tuple[list[Path], Any] | None:
        if not (content := read_entry(record)):
            return None
        names, details = json.loads(content)
        objects = [self.c_builder.cache / name for name in names]
        return (objects, details) if all(map(is_cached, objects)) else None

    @staticmethod
    def _write(record: Path, objects: Iterable[Path], details: object) -> None:
        write_entry(record, json.dumps([[path.name for path in objects], details]).encode())
