"""Lowers the core library's changed files, checks their use of primitives, and embeds the images in C."""

import argparse
import hashlib
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TypedDict

from pyrope.abi import artifacts, exports
from pyrope.errors import PyropeError
from pyrope.toolchain.embedding import Embedded, core_source, pack_images
from pyrope.toolchain.files import write_if_changed
from pyrope.vm.core_library import CoreUnit
from pyrope.vm.primitives import table

CORE = Path("core")
LIBRARY = Path("lib")
LOAD_ORDER = CORE / "load_order.txt"
RECORDS = Path("build/core.json")
FRONT_END_PACKAGES = [Path("src/pyrope/frontend/syntax"), Path("src/pyrope/frontend/bytecode")]
AUTOLOAD = b"# autoload:"


class Record(TypedDict):
    digest: str
    primitive_calls: list[tuple[str, int, int]]  # name, operand count, line


def ordered_sources(errors: list[str]) -> list[Path]:
    first: list[Path] = []
    lines = LOAD_ORDER.read_text("utf-8").splitlines() if LOAD_ORDER.exists() else []
    for number, line in enumerate(lines, 1):
        if name := line.partition("#")[0].strip():
            path = CORE / name.removeprefix("core/")
            if path.exists():
                first += sorted(path.rglob("*.rb"), key=str) if path.is_dir() else [path]
            else:
                errors.append(f"{LOAD_ORDER}:{number}: there is no {path}")
    return list(dict.fromkeys([*first, *sorted(CORE.rglob("*.rb"), key=str), *sorted(LIBRARY.rglob("*.rb"), key=str)]))


def autoload_names(text: bytes) -> tuple[str, ...]:
    if not text.startswith(AUTOLOAD):
        return ()
    return tuple(text[len(AUTOLOAD) :].partition(b"\n")[0].decode().replace(",", " ").split())


def front_end_digest() -> bytes:
    files = [file for package in FRONT_END_PACKAGES for file in sorted(package.rglob("*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()


def lower(unit: CoreUnit, text: bytes, digest: str) -> Record:
    from pyrope.frontend.units import lower_core
    from pyrope.vm.instructions.reader import Unit
    from pyrope.vm.primitives.calls import primitive_calls

    image = lower_core(text, unit.source)
    write_if_changed(unit.image_path, image)
    calls = [(call.name, len(call.arguments), call.line) for call in primitive_calls(Unit(image))]
    return {"digest": digest, "primitive_calls": calls}


def misuse_of_primitives(source: str, calls: list[tuple[str, int, int]]) -> list[str]:
    errors = []
    for name, count, line in calls:
        primitive = table.load().get(name)
        if primitive is None:
            errors.append(f"{source}:{line}: there is no primitive `{name}`")
        elif count != len(primitive.parameters):
            expected = ", ".join(parameter.name for parameter in primitive.parameters)
            errors.append(f"{source}:{line}: `{name}({expected})` is given {count} operands")
    return errors


def lower_all(sources: dict[str, Path], errors: list[str]) -> list[CoreUnit]:
    records: dict[str, Record] = json.loads(RECORDS.read_bytes()) if RECORDS.exists() else {}
    front_end = front_end_digest()
    units = []
    for name, path in sources.items():
        text = exports.with_numbers(path.read_bytes(), name)
        unit = CoreUnit(name, autoload_names(text))
        digest = hashlib.sha256(front_end + text).hexdigest()
        if name not in records or records[name]["digest"] != digest or not unit.image_path.exists():
            try:
                records[name] = lower(unit, text, digest)
            except PyropeError as error:
                errors.append(str(error))
                continue
        units.append(unit)
        errors += misuse_of_primitives(unit.source, records[name]["primitive_calls"])
    write_if_changed(RECORDS, json.dumps(records))
    return units


def write_products(units: list[CoreUnit], output: Path) -> None:
    embedded = [Embedded(unit.image(), autoload=unit.autoload) for unit in units]
    images = output.with_suffix(".bin")
    write_if_changed(images, pack_images(embedded))
    write_if_changed(output, core_source(embedded, images))
    write_if_changed(artifacts.CORE_MANIFEST, json.dumps([asdict(unit) for unit in units], indent=1))
    for stale in set(artifacts.CORE.rglob("*.unit")) - {unit.image_path for unit in units}:
        stale.unlink()


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("output", type=Path)
    parser.add_argument("generated", type=Path, nargs="*")
    parser.add_argument("--keep-going", action="store_true")
    parser.add_argument("--count")
    options = parser.parse_args()
    errors: list[str] = []
    sources = {str(path): path for path in ordered_sources(errors)}
    sources |= {f"core/generated/{path.name}": path for path in options.generated}
    units = lower_all(sources, errors)
    if errors and not options.keep_going:
        raise PyropeError("\n".join(errors))
    for error in errors:
        print(error, file=sys.stderr)
    write_products(units, options.output)


if __name__ == "__main__":
    main()
