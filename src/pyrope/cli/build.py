"""`pyrope build`: from a source file to a binary, or to a listing of a stage on the way."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

from pyrope.cli.output import check_output, write_output
from pyrope.cli.progress import progress
from pyrope.errors import PyropeError
from pyrope.toolchain import layout
from pyrope.toolchain.cache import digest, package_fingerprint
from pyrope.toolchain.files import write_atomically
from pyrope.toolchain.workshop import CFile, Workshop, open_workshop


@dataclass(frozen=True)
class BuildOptions:
    source: str
    output: str | None
    level: int
    load_path: tuple[str, ...]
    print_c: bool
    dump: str | None
    debug: bool
    static: bool


def build_program(options: BuildOptions) -> None:
    if not layout.RUNTIME_LIBRARY.exists():
        raise PyropeError("the runtime is not built. Build it with `python -m pyrope.toolchain`.")
    from pyrope.units import collect_units

    units = collect_units(options.source, list(options.load_path))
    images = [unit.image for unit in units]
    is_listing = options.print_c or options.dump is not None
    if is_listing and options.output is None:
        sys.stdout.buffer.write(make_listing(images, options))
        sys.stdout.flush()
        return
    output = Path(default_output(options.source) if options.output is None else options.output)
    check_output(output, [unit.path for unit in units])
    content = make_listing(images, options) if is_listing else make_binary(images, options)
    write_output(output, content, executable=not is_listing)


def default_output(source: str) -> str:
    return Path(source).stem


def make_listing(images: list[bytes], options: BuildOptions) -> bytes:
    if options.print_c and options.dump is not None:
        raise PyropeError("-S and --dump each choose what is printed; give one of them")
    if options.dump == "insns":
        from pyrope.instructions.listing import listing

        text = "\n".join(map(listing, images))
    elif options.level == 0:
        raise PyropeError("-O0 makes no native code, so there is no C or SSA to print")
    else:
        from pyrope.optimizer import optimize

        program = optimize(images, options.level)
        text = program.readable_c() if options.print_c else program.ssa_listing()
    return text.encode(errors="surrogateescape")


def make_binary(images: list[bytes], options: BuildOptions) -> bytes:
    with open_workshop(options.debug) as workshop:
        native = native_objects(workshop, images, options.level) if options.level > 0 else []
        return workshop.link([workshop.embed(images, has_native_code=bool(native)), *native], options.static)


def native_objects(workshop: Workshop, images: list[bytes], level: int) -> list[Path]:
    """A program that was built before skips the optimizer as well as the C compiler."""
    record = workshop.cache / f"{digest(package_fingerprint(), workshop.identity, str(level), *images)}.json"
    if record.exists():
        objects = [workshop.cache / name for name in json.loads(record.read_bytes())]
        if all(path.exists() for path in objects):
            return objects
    from pyrope.optimizer import optimize

    with progress("Optimizing") as show:
        files = [CFile(each.name, each.text, (each.optimization,)) for each in optimize(images, level).sources]
        objects = workshop.compile_all(files, lambda done: show(f"Compiling C: {done} of {len(files)} files"))
    write_atomically(record, json.dumps([path.name for path in objects]).encode())
    return objects
