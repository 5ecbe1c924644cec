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
from pyrope.extension import gem, host
from pyrope.extension.guest import description_image, guest_image
from pyrope.extension.outline import descendants, read_outline
from pyrope.extension.plan import Plan, make_plan
from pyrope.extension.snippets import snippet_edits
from pyrope.extension.target import Target, probe
from pyrope.inline_c.objects import compile_users_c, library_flags
from pyrope.inline_c.snippets import InlineFile, read_snippets
from pyrope.inline_c.sources import cruby_source
from pyrope.optimizer import EVERYTHING
from pyrope.syntax import nodes
from pyrope.syntax.options import ParseOptions
from pyrope.syntax.parser import ParseResult, parse
from pyrope.syntax.source import Source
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


def build_extension(options: ExtensionOptions) -> None:
    require_runtime()
    path = Path(options.source)
    parsed, inline = _read(path)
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
    plan = make_plan(read_outline(parsed.program, target), target)
    report = _report(plan, parsed.source, path)
    bridge = host.bridge_source(plan, parsed.source, target, edits + host.guards(plan, bridge_name))
    host_source = host.host_source(plan, path.stem, bridge_name, bridge)
    source = parsed.source.text
    images = [guest_image(parsed, plan), description_image(plan, parsed.source, target)]
    extension = _compile(host_source, images, inline, target, options)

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


def _read(path: Path) -> tuple[ParseResult, InlineFile]:
    try:
        text = path.read_bytes()
    except OSError as error:
        raise PyropeError(f"cannot read {path}: {error.strerror}") from None
    inline = InlineFile(path, read_snippets(units.lower(text, str(path), Options())))
    parsed = parse(text, ParseOptions(os.fsencode(path.name)))
    assert parsed.program is not None
    for node in descendants(parsed.program):
        if isinstance(node, nodes.CallNode) and node.name == b"using" and node.receiver is None:
            raise SourceError(f"{path}:{parsed.source.line_at(node.start)}: an extension cannot use refinements")
    return parsed, inline


def _report(plan: Plan, source: Source, path: Path) -> list[str]:
    notes = [(entry.method.node, f"{entry.method.title} is compiled") for entry in plan.entries]
    for method, reason in plan.helpers.items():
        notes.append((method.node, f"{method.title} is compiled only for the file's own calls: {reason}"))
    notes += [(method.node, f"{method.title} is left to CRuby: {reason}") for method, reason in plan.left.items()]
    for node, reason in plan.outline.dropped:
        notes.append((node, f"{node.name.decode(errors='replace')} is left to CRuby: {reason}"))
    return [
        f"{path}:{source.line_at(node.start)}: {note}" for node, note in sorted(notes, key=lambda each: each[0].start)
    ]


def _compile(
    host_source: str, images: list[bytes], inline: InlineFile, target: Target, options: ExtensionOptions
) -> bytes:
    host_flags = ("-O2", "-fPIC", *(f"-isystem{folder}" for folder in target.header_folders))
    with open_workshop(options.debug) as workshop:
        objects = [compile_users_c(workshop, inline, cruby_source(inline), host_flags)] if inline.snippets else []
        objects.append(workshop.compile(CFile("host", host_source, host_flags, has_own_headers=True)))
        native = native_objects(workshop, images[:1], EVERYTHING, NATIVE_FLAGS)
        objects += [*native, workshop.embed(images, has_native_code=bool(native), joke=False, flags=("-fPIC",))]
        return workshop.link_extension(objects, library_flags(options.library_path, options.libraries))


def _write(outputs: dict[Path, bytes], source: Path) -> None:
    for output in outputs:
        output.parent.mkdir(parents=True, exist_ok=True)
        check_output(output, [source])
    for output, content in outputs.items():
        write_output(output, content, executable=output.suffix == ".so")
