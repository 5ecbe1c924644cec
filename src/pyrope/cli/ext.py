"""`pyrope ext`: from a source file to an extension for CRuby."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from pyrope import units
from pyrope.bytecode.unit import Options
from pyrope.cli.build import native_objects
from pyrope.cli.output import check_output, require_runtime, write_output
from pyrope.errors import PyropeError, SourceError
from pyrope.extension import gem, host, loader
from pyrope.extension.guest import description_image, guest_image
from pyrope.extension.in_place.output import C_FLAGS, C_FOLDER, c_source
from pyrope.extension.in_place.program import Program, compile_in_place
from pyrope.extension.in_place.tables import Job
from pyrope.extension.jokes import without_jokes
from pyrope.extension.outline import descendants, read_outline
from pyrope.extension.plan import Plan, make_plan
from pyrope.extension.snippets import snippet_edits
from pyrope.extension.tables import bridge_reference
from pyrope.extension.target import Target, probe
from pyrope.inline_c.objects import compile_users_c, library_flags
from pyrope.inline_c.snippets import InlineFile, read_snippets
from pyrope.inline_c.sources import cruby_source
from pyrope.optimizer import EVERYTHING
from pyrope.syntax import nodes
from pyrope.syntax.options import ParseOptions
from pyrope.syntax.parser import ParseResult, parse
from pyrope.toolchain.cache import digest
from pyrope.toolchain.workshop import CFile, open_workshop

# The runtime's symbols are hidden, so code that is compiled as for an executable can reach them directly.
NATIVE_FLAGS = ("-fPIE",)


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
    copies: bool
    print_c: bool
    joke: bool


def build_extension(options: ExtensionOptions) -> None:
    require_runtime()
    path = Path(options.source)
    source, parsed, inline = _read(path, options.joke)
    if not re.fullmatch(r"[\w-]+\.rb", path.name, re.ASCII):
        raise PyropeError(
            f"cannot make an extension of {path}: its name must be letters, digits, _ and -, and end in .rb"
        )
    if options.gem is not None and options.output is not None:
        raise PyropeError("-o and --gem each choose where to write; give one of them")
    target = probe(options.ruby)
    assert parsed.program is not None
    bridge_name = f"Bridge{digest(path.stem, parsed.source.text)[:12]}"
    has_inline_c = parsed.magic_comment(b"primitives") == b"true"
    edits = snippet_edits(parsed.program, parsed.source, inline.snippets, bridge_name) if has_inline_c else []
    is_forced = options.level >= EVERYTHING
    program = compile_in_place(Job(_parse(parsed.source.text, path), target, bridge_reference(bridge_name), is_forced))
    plan = make_plan(read_outline(parsed.program, target), target)
    plan.entries = [
        each for each in plan.entries if options.copies and (is_forced or program.is_burdened(each.method.node.start))
    ]
    if options.print_c:
        print(c_source(program))
        return
    report = _report(program, plan, path)
    sources = {
        "init": loader.init_source(source, program, plan, path.stem, bridge_name, edits),
        "methods": c_source(program),
    }
    images = []
    if plan.entries:
        sources["host"] = host.host_source(plan)
        images = [guest_image(parsed, plan), description_image(plan, parsed.source, target)]
    extension = _compile(sources, images, inline, target, options)

    if options.gem is None:
        outputs = {Path(options.output or path.parent, f"{path.stem}.so"): extension}
        advice = f'Load it with: require_relative "{os.path.relpath(next(iter(outputs)))}"'
    else:
        files = gem.gem_files(path.stem, source, extension, target)
        outputs = {options.gem / name: content for name, content in files.items()}
        specification = Path(options.gem, f"{path.stem}.gemspec")
        if not specification.exists():
            outputs[specification] = gem.gemspec(path.stem)
        advice = f"Fill in {specification}, and package it with: gem build -C {options.gem} {specification.name}"
    _write(outputs, path)
    print(*report, advice, sep="\n")


def _read(path: Path, joke: bool) -> tuple[bytes, ParseResult, InlineFile]:
    try:
        text = path.read_bytes()
    except OSError as error:
        raise PyropeError(f"cannot read {path}: {error.strerror}") from None
    inline = InlineFile(path, read_snippets(units.lower(text, str(path), Options(joke=joke))))
    parsed = _parse(text, path)
    if joke and parsed.program:
        parsed = _parse(without_jokes(parsed.program, parsed.source), path)
    assert parsed.program is not None
    for node in descendants(parsed.program):
        if isinstance(node, nodes.CallNode) and node.name == b"using" and node.receiver is None:
            raise SourceError(f"{path}:{parsed.source.line_at(node.start)}: an extension cannot use refinements")
    return text, parsed, inline


def _parse(text: bytes, path: Path) -> ParseResult:
    return parse(text, ParseOptions(os.fsencode(path.name)))


def _report(program: Program, plan: Plan, path: Path) -> list[str]:
    on_copies = {entry.method.node.start for entry in plan.entries}
    return [
        f"{path}:{program.tables.source.line_at(each.node.start)}: {each.title} "
        + ("is compiled, and may run on copies" if each.node.start in on_copies else program.verdict(each))
        for each in sorted(program.tables.definitions.methods, key=lambda each: each.node.start)
    ]


def _compile(
    sources: dict[str, str], images: list[bytes], inline: InlineFile, target: Target, options: ExtensionOptions
) -> bytes:
    host_flags = ("-O2", "-fPIC", *(f"-isystem{folder}" for folder in target.header_folders))
    flags = (*host_flags, *C_FLAGS, "-iquote", str(C_FOLDER))
    sources = sources | {each.stem: each.read_text() for each in sorted(C_FOLDER.glob("*.c"))}
    with open_workshop(options.debug) as workshop:
        objects = [compile_users_c(workshop, inline, cruby_source(inline), host_flags)] if inline.snippets else []
        files = [CFile(name, text, flags, has_own_headers=True) for name, text in sources.items()]
        objects += workshop.compile_all(files, lambda done: None)
        if images:
            native = native_objects(workshop, images[:1], EVERYTHING, NATIVE_FLAGS)
            objects += [*native, workshop.embed(images, has_native_code=bool(native), joke=False, flags=("-fPIC",))]
        return workshop.link_extension(
            objects, [*library_flags(options.library_path, options.libraries), "-Wl,--as-needed"]
        )


def _write(outputs: dict[Path, bytes], source: Path) -> None:
    for output in outputs:
        output.parent.mkdir(parents=True, exist_ok=True)
        check_output(output, [source])
    for output, content in outputs.items():
        write_output(output, content, executable=output.suffix == ".so")
