"""Reads every primitive of the runtime, and writes the table and the VM's wrappers."""

from pathlib import Path

from pyrope.errors import PyropeError
from pyrope.primitives import declarations, wrappers
from pyrope.primitives.table import Primitive, to_json
from pyrope.toolchain import layout
from pyrope.toolchain.files import write_if_changed

RUNTIME = Path("runtime")
GENERATED = Path("build/generated")
PRIMITIVE_TABLE = GENERATED / "primitive_table.c"


def runtime_files() -> list[Path]:
    return sorted(path for path in RUNTIME.rglob("*") if path.suffix in (".c", ".h"))


def wrapper_of(source: Path) -> Path:
    """The generated file that includes `source` and adds the VM's wrappers of its primitives."""
    return GENERATED / "wrappers" / f"{source.relative_to(RUNTIME)}.c"


def main() -> None:
    by_name: dict[str, Primitive] = {}
    for path in runtime_files():
        file = str(path.relative_to(RUNTIME))
        primitives = declarations.parse(path.read_text("utf-8"), file)
        for primitive in primitives:
            other = by_name.setdefault(primitive.name, primitive)
            if other is not primitive:
                place = f"{RUNTIME / other.file}:{other.line}"
                raise PyropeError(f"{path}:{primitive.line}: `{primitive.name}` is already a primitive, at {place}")
        if primitives:
            write_if_changed(wrapper_of(path), wrappers.file_source(file, primitives))
    ordered = [by_name[name] for name in sorted(by_name)]
    write_if_changed(PRIMITIVE_TABLE, wrappers.table_source(ordered))
    write_if_changed(layout.PRIMITIVES, to_json(ordered))


if __name__ == "__main__":
    main()
