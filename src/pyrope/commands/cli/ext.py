"""`pyrope ext`: from a source file to an extension for CRuby."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from pyrope.commands.cli.build import read_profiles
from pyrope.commands.cli.output import check_output, require_runtime, write_output
from pyrope.errors import PyropeError
from pyrope.extension import gem, loader
from pyrope.extension.c_code import C_FLAGS, C_FOLDER
from pyrope.extension.compiler import Job, compile_file
from pyrope.extension.jokes import without_jokes
from pyrope.extension.ruby_text import bridge_reference
from pyrope.extension.snippets import snippet_edits
from pyrope.extension.target import Target, probe
from pyrope.frontend import units
from pyrope.frontend.bytecode.unit import Options
from pyrope.frontend.syntax.options import ParseOptions
from pyrope.frontend.syntax.parser import ParseResult, parse
from pyrope.optimizer.stages import EVERYTHING
from pyrope.toolchain.c_builder import CFile, open_c_builder
from pyrope.toolchain.cache import digest
from pyrope.toolchain.inline_c.objects import compile_users_c, library_flags
from pyrope.toolchain.inline_c.snippets import InlineFile, read_snippets
from pyrope.toolchain.inline_c.sources import cruby_source


@dataclass(frozen=True)
class ExtensionOptions:
    source: str
    output: str | None
    ruby: str
    gem: str | None
    libraries: tuple[str, ...]
    library_path: tuple[str, ...]
    debug: bool
    level: int
    print_c: bool
    joke: bool
    profiles: tuple[str, ...]
    record_profile: str | None


@dataclass(frozen=True)
class _File:
    text: bytes
    image: bytes
    inline: InlineFile
    ruby: bytes  # what CRuby is to run, which differs if it has jokes or the parser has added parentheses


def build_extension(options: ExtensionOptions) -> None:
    require_runtime()
    path = Path(options.source)
    file = _read(path, options.joke)
    if not re.fullmatch(r"[\w-]+\.rb", path.name, re.ASCII):
        raise PyropeError(
            f"cannot make an extension of {path}: its name must be letters, digits, _ and -, and end in .rb"
        )
    if options.gem is not None and options.output is not None:
        raise PyropeError("-o and --gem each choose where to write; give one of them")
    target = probe(options.ruby)
    guidance = read_profiles(options.profiles, [file.image], [path], options.joke)
    for warning in guidance.warnings if guidance else []:
        print(f"pyrope: warning: {warning}", file=sys.stderr)
    bridge_name = f"Bridge{digest(path.stem, file.text)[:12]}"
    parsed = _parse(file.ruby, path)
    assert parsed.program is not None
    has_inline_c = parsed.magic_comment(b"primitives") == b"true"
    job = Job(
        original=file.text,
        parsed=parsed,
        edits=snippet_edits(parsed.program, parsed.source, file.inline.snippets, bridge_name) if has_inline_c else [],
        target=target,
        bridge=bridge_reference(bridge_name),
        pairings=guidance.pairings if guidance else [],
        profile_path=options.record_profile and os.path.abspath(options.record_profile),
        is_forced=options.level >= EVERYTHING or options.record_profile is not None,
    )
    compiled = compile_file(job)
    if options.print_c:
        print(compiled.c)
        return

    sources = {"init": loader.init_source(path.stem, bridge_name, compiled.ruby), "methods": compiled.c}
    extension = _compile(sources, file.inline, target, options)

    if options.gem is None:
        outputs = {Path(options.output or path.parent, f"{path.stem}.so"): extension}
        advice = f'Load it with: require_relative "{os.path.relpath(next(iter(outputs)))}"'
    else:
        files = gem.gem_files(path.stem, file.text, extension, target)
        outputs = {options.gem / name: content for name, content in files.items()}
        specification = Path(options.gem, f"{path.stem}.gemspec")
        if not specification.exists():
            outputs[specification] = gem.gemspec(path.stem)
        advice = f"Fill in {specification}, and package it with: gem build -C {options.gem} {specification.name}"
    _write(outputs, path)
    print(*(f"{path}:{each}" for each in compiled.verdicts), advice, sep="\n")


def _read(path: Path, joke: bool) -> _File:
    try:
        text = path.read_bytes()
    except OSError as error:
        raise PyropeError(f"cannot read {path}: {error.strerror}") from None
    image, parsed = units.lower(text, str(path), Options(joke=joke)), _parse(text, path)
    assert parsed.program is not None
    ruby = without_jokes(parsed.program, parsed.source) if joke else parsed.source.text
    return _File(text, image, InlineFile(path, read_snippets(image)), ruby)


def _parse(text: bytes, path: Path) -> ParseResult:
    return parse(text, ParseOptions(os.fsencode(path.name)))


def _compile(sources: dict[str, str], inline: InlineFile, target: Target, options: ExtensionOptions) -> bytes:
    host_flags = ("-O2", "-fPIC", *(f"-isystem{folder}" for folder in target.header_folders))
    flags = (*host_flags, *C_FLAGS, "-iquote", str(C_FOLDER))
    sources = sources | {each.stem: each.read_text() for each in sorted(C_FOLDER.glob("*.c"))}
    with open_c_builder(options.debug) as c_builder:
        objects = [compile_users_c(c_builder, inline, cruby_source(inline), host_flags)] if inline.snippets else []
        files = [CFile(name, text, flags, has_own_headers=True) for name, text in sources.items()]
        objects += c_builder.compile_all(sorted(files, key=lambda file: -len(file.text)), lambda *_: None).values()
        return c_builder.link_extension(
            objects, [*library_flags(options.library_path, options.libraries), "-Wl,--as-needed"]
        )


def _write(outputs: dict[Path, bytes], source: Path) -> None:
    for output in outputs:
        output.parent.mkdir(parents=True, exist_ok=True)
        check_output(output, [source])
    for output, content in outputs.items():
        write_output(output, content, executable=output.suffix == ".so")
