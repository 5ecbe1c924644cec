"""Reads every primitive of the runtime, and writes the table and the VM's wrappers."""

from collections import defaultdict
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.toolchain.files import write_if_changed
from pyrope.vm.primitives import declarations, wrappers
from pyrope.vm.primitives.table import Primitive, to_json

RUNTIME = Path("runtime")
GENERATED = Path("build/generated")
PRIMITIVE_TABLE = GENERATED / "primitive_table.c"


def wrapper_of(source: Path) -> Path:
    """The generated file that includes `source` and adds the VM's wrappers of its primitives."""
    return GENERATED / "wrappers" / f"{source.relative_to(RUNTIME)}.c"


def main() -> None:
    by_name = declarations.scan(RUNTIME)
    by_file: dict[str, list[Primitive]] = defaultdict(list)
    for primitive in by_name.values():
        by_file[primitive.file].append(primitive)
    for file, primitives in by_file.items():
        write_if_changed(wrapper_of(RUNTIME / file), wrappers.file_source(file, primitives))
    ordered = [by_name[name] for name in sorted(by_name)]
    write_if_changed(
        PRIMITIVE_TABLE, wrappers.table_source({each.name: wrappers.wrapper_name(each) for each in ordered})
    )
    write_if_changed(artifacts.PRIMITIVES, to_json(ordered))


if __name__ == "__main__":
    main()
