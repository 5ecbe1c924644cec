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
from pyrope.extension.guest import guest_image
from pyrope.extension.outline import descendants, read_outline
from pyrope.extension.plan import Plan, make_plan
from pyrope.extension.target import Target, probe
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
    level: int
    debug: bool


def build_extension(options: ExtensionOptions) -> None:
    require_runtime()
    path = Path(options.source)
    parsed = _read(path)
    if not re.fullmatch(r"[\w-]+\.rb", path.name, re.ASCII):
        raise PyropeError(
            f"cannot make an extension of {path}: its name must be letters, digits, _ and -, and end in .rb"
        )
    if options.gem is not None and options.output is not None:
        raise PyropeError("-o and --gem each choose where to write; give one of them")
    target = probe(options.ruby)
    assert parsed.program is not None
    plan = make_plan(read_outline(parsed.program, target), target)
    report = _report(plan, parsed.source, path)
    extension = _compile(parsed, plan, target, options)

    if options.gem is None:
        outputs = {Path(options.output or path.parent, f"{path.stem}.so"): extension}
        advice = f'Load it with: require_relative "{os.path.relpath(next(iter(outputs)))}"'
    else:
        files = gem.gem_files(path.stem, parsed.source.text, extension, target)
        outputs = {options.gem / name: content for name, content in files.items()}
        specification = Path(options.gem, f"{path.stem}.gemspec")
        if not specification.exists():
            outputs[specification] = gem.gemspec(path.stem)
        advice = f"Fill in {specification}, and package it with: gem build -C {options.gem} {specification.name}"
    _write(outputs, path)
    print(*report, advice, sep="\n")


def _read(path: Path) -> ParseResult:
    try:
        text = path.read_bytes()
    except OSError as error:
        raise PyropeError(f"cannot read {path}: {error.strerror}") from None
    units.lower(text, str(path), Options())  # for its errors
    parsed = parse(text, ParseOptions(os.fsencode(path.name)))
    assert parsed.program is not None
    for node in descendants(parsed.program):
        if isinstance(node, nodes.CallNode) and node.name == b"using" and node.receiver is None:
            raise SourceError(f"{path}:{parsed.source.line_at(node.start)}: an extension cannot use refinements")
    return parsed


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


def _compile(parsed: ParseResult, plan: Plan, target: Target, options: ExtensionOptions) -> bytes:
    name = Path(options.source).stem
    bridge_name = f"Bridge{digest(name, parsed.source.text)[:12]}"
    bridge = host.bridge_source(plan, parsed.source, target, host.guards(plan, bridge_name))
    host_flags = ("-O2", "-fPIC", *(f"-isystem{folder}" for folder in target.header_folders))
    host_file = CFile("host", host.host_source(plan, name, bridge_name, bridge), host_flags, has_own_headers=True)
    images = [guest_image(parsed, plan, target)]
    with open_workshop(options.debug) as workshop:
        objects = [workshop.compile(host_file), workshop.embed(images, options.level > 0, False, ("-fPIC",))]
        if options.level > 0:
            objects += native_objects(workshop, images, options.level, NATIVE_FLAGS)
        return workshop.link_extension(objects, [])


def _write(outputs: dict[Path, bytes], source: Path) -> None:
    for output in outputs:
        output.parent.mkdir(parents=True, exist_ok=True)
        check_output(output, [source])
    for output, content in outputs.items():
        write_output(output, content, executable=output.suffix == ".so")
