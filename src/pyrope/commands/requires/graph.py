"""Puts a binary's files together: those that the walk reaches, the libraries' spare ones, and data."""

import re
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from pyrope.commands.requires import manifest
from pyrope.commands.requires.archive import Entry
from pyrope.commands.requires.contents import Contents, read
from pyrope.commands.requires.data_files import DataFiles
from pyrope.commands.requires.gems import Gems
from pyrope.commands.requires.names import Names
from pyrope.commands.requires.search import STANDARD_LIBRARY, Search, is_part_of_package_manager
from pyrope.commands.requires.settings import Settings, shown
from pyrope.commands.requires.spares import Spares
from pyrope.commands.requires.standard_evaluations import standard_images
from pyrope.commands.requires.walk import Walk
from pyrope.errors import PyropeError
from pyrope.frontend import units
from pyrope.frontend.bytecode.unit import Options
from pyrope.toolchain.c_extensions import CExtension
from pyrope.vm.instructions.reader import Unit

_PROGRAM_NAMES = frozenset((b"$0", b"$PROGRAM_NAME", b"argv0"))


@dataclass
class Graph:
    """`sources` has each image's file and its name in the binary, but for the last: a prelude, and the manifest."""

    names: Names
    images: list[bytes] = field(default_factory=list)
    sources: list[tuple[Path, str]] = field(default_factory=list)
    spare_images: list[bytes] = field(default_factory=list)  # of the library files that the archive holds
    archive: bytes = b""
    data_files: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The native libraries that it may require.
    built_in: set[str] = field(default_factory=set)
    extensions: list[CExtension] = field(default_factory=list)
    # Whether `$0`, and with it the main script's `__FILE__`, is the binary as it was started.
    takes_binary_name: bool = False


def collect(main: Path, settings: Settings) -> Graph:
    try:
        with closing(Gems(main.resolve())) as gems:
            return _Assembly(main, settings, gems).run()
    except RuntimeError as error:  # how `Path.resolve` reports a loop of links, until Python 3.13
        if isinstance(cause := error.__context__, OSError):
            raise PyropeError(f"cannot read {cause.filename}: {cause.strerror}") from None
        raise


class _Assembly:
    def __init__(self, main: Path, settings: Settings, gems: Gems) -> None:
        self._gems = gems
        self._main = main
        self._settings = settings
        self._names = Names(main)
        self._search = Search(gems, [Path(folder) for folder in settings.load_path], self._names)
        self._walk = Walk(main, settings, gems, self._search, self._names)
        self._manifest = self._walk.manifest
        self._graph = Graph(self._names, warnings=self._walk.warnings)
        self._profiled = set(map(_place_in_library, settings.profiled))

    def run(self) -> Graph:
        self._walk.run()
        self._graph.images.append(self._walk.main_image)
        self._graph.sources.append((self._main.resolve(), self._names.main()))
        contents = Contents(self._names)
        self._add_libraries(contents)
        self._add_data_files(contents)
        self._add_evaluations(contents)
        self._graph.warnings += self._walk.extensions.warnings
        self._graph.archive = contents.packed()
        self._graph.images += filter(None, [self._walk.prelude_image])
        self._add_manifest(contents)
        self._graph.takes_binary_name = self._can_read_its_name() and not self._needs_its_source_name()
        return self._graph

    def _add_libraries(self, contents: Contents) -> None:
        spares = Spares(self._search, set(self._walk.linked), self._was_profiled)
        for path in self._walk.package_manager_files:
            spares.add(path)
        spares.complete()
        self._walk.extensions.want(list(filter(self._was_profiled, [*self._walk.linked, *spares.sources])))
        self._walk.extensions.complete(spares)
        self._graph.extensions = list(self._walk.extensions.linked.values())
        for path in [each for each in spares.sources if self._was_profiled(each)]:
            spares.sources.remove(path)
            self._walk.linked[path] = b""
        libraries = [path for path, image in self._walk.linked.items() if not image]
        self._walk.linked |= contents.add_libraries(libraries, spares, self._search, self._settings.joke)
        # Libraries first, so that their units' numbers, and so their cached native code, outlast edits to the program.
        for path, image in sorted(self._walk.linked.items(), key=lambda each: not self._search.is_library(each[0])):
            if image:
                contents.add_unit(path, len(self._graph.images))
                self._graph.images.append(image)
                self._graph.sources.append((path, self._names.of(path)))
            elif path in self._walk.needed:
                units.lower(read(path), shown(path), Options(joke=self._settings.joke))  # which says what is wrong
        others = (self._names.of(path) for path in spares.sources if not is_part_of_package_manager(path))
        self._graph.spare_images = [each for name in others if (each := contents.entries[name].image)]
        self._graph.built_in = self._walk.built_in | spares.built_in
        self._report_left_out(self._walk.left_out | spares.left_out)
        if STANDARD_LIBRARY / "rubygems.rb" in spares.sources:
            contents.add_specifications(self._search, self._gems)
            self._manifest.gems = {gem.full_name: self._names.of(gem.root) for gem in self._search.used_gems}
        if STANDARD_LIBRARY / "bundler.rb" in spares.sources and self._gems.is_bundle and self._gems.project:
            self._manifest.gemfile = self._names.of(self._gems.project)
            self._manifest.dependencies = self._gems.gemfile_dependencies

    def _add_evaluations(self, contents: Contents) -> None:
        images = standard_images(set(self._walk.linked), self._names, self._settings.joke)
        if profiles := self._settings.profiles:
            from pyrope.commands.requires.evaluations import evaluated_images

            images |= evaluated_images(profiles, self._graph.images, self._names, self._settings.joke)
        contents.entries |= {name: Entry(image=image) for name, image in images.items()}

    def _can_read_its_name(self) -> bool:
        """Otherwise its backtraces may as well name the source file."""
        images = (*self._graph.images, *self._graph.spare_images)
        suspects = (image for image in images if any(name in image for name in _PROGRAM_NAMES))
        return any(not _PROGRAM_NAMES.isdisjoint(Unit(image).strings()) for image in suspects)

    def _needs_its_source_name(self) -> bool:
        """It reads or loads its own text, and `__FILE__` is how it finds that."""
        main = self._main.resolve()
        return main in self._graph.data_files or main in self._walk.linked

    def _was_profiled(self, path: Path) -> bool:
        return (
            bool(self._profiled)
            and _place_in_library(str(path)) in self._profiled
            and not is_part_of_package_manager(path)
        )

    def _report_left_out(self, features: set[str]) -> None:
        """Of those, the ones that `pyrope run` would find here."""
        wanted = sorted(each for each in features if each.isascii() and not each.startswith((".", "/")))
        owners = set(self._gems.owners_of(wanted)) if wanted else set()
        if names := sorted(filter(None, owners - {gem.name for gem in self._search.used_gems})):
            advice = "Add those that the program needs with --include."
            self._graph.warnings.append(
                f"its gems can also use these, which are left out: {', '.join(names)}. {advice}"
            )

    def _add_data_files(self, contents: Contents) -> None:
        embedded = DataFiles(self._settings.embeds, self._main)
        files = [file.resolve() for gem in self._search.used_gems for file in gem.data_files()]
        self._graph.data_files = files + self._walk.self_readers.files() + embedded.files
        if self._manifest.main_source and self._search.used_gems:  # which may read what follows `__END__`
            self._graph.data_files.append(self._main.resolve())
        for file in self._graph.data_files:
            contents.add_file(file)
        for folder in embedded.folders:
            contents.add_folder(folder)
        self._graph.warnings += embedded.warnings(self._walk.expected_data)

    def _add_manifest(self, contents: Contents) -> None:
        entries, data_files = contents.entries.values(), self._graph.data_files
        self._manifest.shows_files |= bool(self._settings.embeds) or any(each.text is not None for each in entries)
        self._manifest.load_path = self._search.load_path()
        self._manifest.extensions = self._walk.extensions.manifest()
        has_own_files = any(not self._search.is_library(path) for path in (*data_files, *self._walk.seen))
        # A gem may look for the program's data beside the script that called it.
        is_located = self._main.resolve() in data_files or bool(self._settings.embeds and self._search.used_gems)
        self._manifest.locates_itself = has_own_files and (self._walk.locates_itself or is_located)
        if self._settings.embeds or self._search.uses_current_folder:
            self._manifest.build_folder = self._names.of(Path.cwd())
        if self._manifest != manifest.Manifest():
            self._graph.images.append(units.lower(self._manifest.source(), manifest.NAME, Options()))


def _place_in_library(path: str) -> str:
    """The part of a library file's path that is the same on every machine, and in a binary."""
    return re.sub(r".*/(gems/[^/]+-\d[^/]*|ruby/4\.0\.0)/", r"\1/", path)
