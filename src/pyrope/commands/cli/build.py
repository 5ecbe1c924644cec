"""`pyrope build`: from a source file to a binary, or to a listing of a stage on the way."""

import atexit
import gc
import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pyrope.analysis.program.libraries import has_large_libraries, is_library
from pyrope.commands import requires
from pyrope.commands.cli.native_objects import NativeCode, NativeObjects
from pyrope.commands.cli.output import check_output, require_runtime, write_output
from pyrope.commands.cli.progress import progress
from pyrope.errors import PyropeError
from pyrope.toolchain import binaries, c_extensions, static_libraries
from pyrope.toolchain.c_builder import open_c_builder
from pyrope.toolchain.cache import package_fingerprint
from pyrope.toolchain.inline_c.objects import library_flags, objects_for_binary
from pyrope.toolchain.inline_c.snippets import InlineFile, read_snippets
from pyrope.toolchain.reach.tables import tables_source
from pyrope.toolchain.toolchains import Toolchain, ZigToolchain, choose_toolchain
from pyrope.vm.instructions.reader import Unit
from pyrope.vm.primitives import table

if TYPE_CHECKING:
    from pyrope.analysis.profile.guidance import Guidance

_MUCH_BYTECODE = 100_000


@dataclass(frozen=True)
class BuildOptions:
    source: str
    output: str | None = None
    level: int = 2
    load_path: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()
    embeds: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    library_path: tuple[str, ...] = ()
    profiles: tuple[str, ...] = ()
    training_runs: tuple[str, ...] = ()
    print_c: bool = False
    dump: str | None = None
    debug: bool = False
    static: bool = False
    target: str | None = None
    joke: bool = False

    @cached_property
    def toolchain(self) -> Toolchain:
        return choose_toolchain(self.target, self.static, self.library_path)

    @property
    def is_listing(self) -> bool:
        return self.print_c or self.dump is not None


@dataclass(frozen=True)
class BuildInput:
    images: list[bytes]
    archive: bytes
    sources: list[Path]
    data_files: list[Path]
    inline_files: list[InlineFile]
    built_in: set[str]
    extensions: list[c_extensions.CExtension]
    guidance: "Guidance | None"
    takes_binary_name: bool


def build_program(options: BuildOptions) -> None:
    gc.disable()  # nearly all that is made lives to the end, and looking through it would double the time
    atexit.register(gc.freeze)
    if not options.training_runs:
        _build(options)
        return
    from pyrope.commands.cli.training import record_profiles

    if options.level == 0:
        raise PyropeError("-O0 makes no native code, so there is nothing to train")
    # A mistake in the program or in -o should not wait for a long run to end.
    _checked_output(read_program(options, is_quiet=True), options)
    flags = [f"-I{folder}" for folder in options.load_path] + ["--joke"] * options.joke
    libraries = library_flags(options.library_path, options.libraries) if options.libraries else []
    with tempfile.TemporaryDirectory(prefix="pyrope-") as folder:
        recorded = record_profiles(options.source, options.training_runs, flags, libraries, Path(folder))
        _build(replace(options, profiles=(*options.profiles, *recorded)))


def _build(options: BuildOptions) -> None:
    program = read_program(options)
    output = _checked_output(program, options)
    content = make_listing(program, options) if options.is_listing else make_binary(program, options)
    if output:
        write_output(output, content, executable=not options.is_listing)
        _suggest_training(program, options)
    else:
        sys.stdout.buffer.write(content)
        sys.stdout.flush()


def _suggest_training(program: BuildInput, options: BuildOptions) -> None:
    """With no profile the libraries' hot code is only guessed."""
    if options.is_listing or options.profiles or options.level != 2:
        return
    theirs = sum(len(image) for image in program.images if is_library(Unit(image)))
    if theirs >= _MUCH_BYTECODE and 2 * theirs > sum(map(len, program.images)):
        note = "most of this program is in libraries, and only the parts that look hot are compiled"
        print(f'pyrope: note: {note}. For more speed, build with --train "ARGS".', file=sys.stderr)


def _checked_output(program: BuildInput, options: BuildOptions) -> Path | None:
    """None stands for standard output."""
    if options.is_listing and options.output is None:
        return None
    output = Path(Path(options.source).stem if options.output is None else options.output)
    check_output(output, [*program.sources, *program.data_files, *map(Path, options.profiles)])
    if (options.output or "").endswith("/"):
        raise PyropeError(f"cannot write {options.output}: it names a directory; name a file with -o")
    if output.suffix == ".rb" and output.exists():
        raise PyropeError(f"cannot write {output}: it is a Ruby file; name another file with -o")
    return output


def read_program(options: BuildOptions, is_quiet: bool = False) -> BuildInput:
    require_runtime()
    load_path = [Path(folder) for folder in options.load_path]
    settings = requires.Settings(
        load_path,
        list(options.includes),
        list(options.embeds),
        options.joke,
        profiled_files(options.profiles),
        options.profiles,
        options.toolchain if isinstance(options.toolchain, ZigToolchain) else None,
    )
    with progress("Reading the program"):
        graph = requires.collect(Path(options.source), settings)
    sources = [path for path, _ in graph.sources]
    guidance = read_profiles(options.profiles, graph.images, sources, options.joke, graph.names.relocated)
    if not guidance and options.level == 2 and has_large_libraries(list(map(Unit, graph.images))):
        from pyrope.analysis.profile.guidance import Guidance

        guidance = Guidance(spares=graph.spare_images, contents=graph.spare_images)
    for warning in [] if is_quiet else [*graph.warnings, *(guidance.warnings if guidance else [])]:
        print(f"pyrope: warning: {warning}", file=sys.stderr)
    # The prelude and the manifest, which come last, have no source.
    files = [
        InlineFile(_shortened(path), read_snippets(image)) for path, image in zip(sources, graph.images, strict=False)
    ]
    inline_files = [file for file in files if file.snippets]
    if inline_files:
        table.add([snippet.primitive for file in inline_files for snippet in file.snippets])
    return BuildInput(
        graph.images,
        graph.archive,
        sources,
        graph.data_files,
        inline_files,
        graph.built_in,
        graph.extensions,
        guidance,
        graph.takes_binary_name,
    )


def profiled_files(paths: tuple[str, ...]) -> frozenset[str]:
    if not paths:
        return frozenset()
    from pyrope.analysis.profile.guidance import files_in

    return files_in(paths)


def read_profiles(
    paths: tuple[str, ...],
    images: list[bytes],
    sources: list[Path],
    joke: bool,
    relocate: Callable[[str], str | None] = str,
) -> "Guidance | None":
    if not paths:
        return None
    from pyrope.analysis.profile.guidance import read_guidance

    return read_guidance(paths, images, sources, joke, relocate)


def _shortened(path: Path) -> Path:
    return Path(os.path.relpath(path))


def make_listing(program: BuildInput, options: BuildOptions) -> bytes:
    if options.print_c and options.dump is not None:
        raise PyropeError("-S and --dump each choose what is printed; give one of them")
    if options.dump == "insns":
        from pyrope.vm.instructions.listing import listing

        text = "\n".join(map(listing, program.images))
    elif options.level == 0:
        raise PyropeError("-O0 makes no native code, so there is no C or SSA to print")
    else:
        from pyrope.backend import native_program

        text = native_program.listing(program.images, options.level, program.guidance, as_c=options.print_c)
    return text.encode(errors="surrogateescape")


def make_binary(program: BuildInput, options: BuildOptions) -> bytes:
    toolchain = options.toolchain
    with open_c_builder(options.debug, toolchain=toolchain) as c_builder:
        is_optimized = options.level > 0
        # First, so that a mistake in the user's C is reported at once.
        inline = objects_for_binary(c_builder, program.inline_files, is_optimized) if program.inline_files else []
        flags = toolchain.link_time_flags if inline and is_optimized else ()
        native = NativeCode()
        if is_optimized:
            with progress("Optimizing") as show:
                native = NativeObjects(c_builder, options.level, flags, show).of(program.images, program.guidance)
        libraries = library_flags(options.library_path, options.libraries)
        static = static_libraries.link_flags(c_builder, program.built_in) if toolchain.is_static else []
        extensions, needed = c_extensions.link_inputs(c_builder, program.extensions, toolchain.is_static)
        switches = {"joke": options.joke, "takes_binary_name": program.takes_binary_name}

        def link() -> bytes:
            tables = tables_source(program.images, native.core_calls, c_builder.folder)
            units = c_builder.embed(program.images, program.archive, bool(native.objects), switches, tables)
            objects = [units, *native.objects, *inline, *extensions]
            saves_heap = not inline and not libraries  # that runs the binary, and the user's C may have constructors
            return c_builder.link(objects, [*flags, *static, *needed, *libraries], saves_heap, is_small=bool(tables))

        if inline or extensions or libraries or options.static or static:  # these bring in files that may change unseen
            return link()
        names = [each.name for each in native.objects]
        inputs = [package_fingerprint(), c_builder.identity, str(switches), str(native.core_calls), *names]
        return binaries.linked(toolchain, [*inputs, program.archive, *program.images], link)
