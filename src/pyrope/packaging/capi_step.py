"""Builds what the C API generates: `capi_step declarations` for its headers and C, `capi_step ruby` for its images."""

import hashlib
import sys
from collections import Counter
from pathlib import Path

from pyrope.abi import artifacts, exports
from pyrope.errors import PyropeError
from pyrope.packaging.capi_table import Export, exports_of
from pyrope.packaging.primitive_step import GENERATED
from pyrope.toolchain.embedding import Embedded, core_source, pack_images
from pyrope.toolchain.files import write_if_changed

SOURCES = Path("capi")
HEADERS = SOURCES / "include"
FORWARDERS = GENERATED / "capi_forwarders.c"
NAMES = GENERATED / "capi_names.c"
UNITS = GENERATED / "capi_units.c"


def sources(suffix: str) -> list[Path]:
    return sorted(SOURCES.rglob(f"*{suffix}"))


def areas() -> list[str]:
    """Each folder is named for the header that declares its functions."""
    return sorted({path.parent.name for path in [*sources(".c"), *sources(".rb")] if path.parent != SOURCES})


def installed_headers() -> list[Path]:
    written = [artifacts.CAPI_INCLUDE / path.relative_to(HEADERS) for path in HEADERS.rglob("*.h")]
    return sorted([*written, *map(_declarations_path, areas())])


def _declarations_path(area: str) -> Path:
    return artifacts.CAPI_INCLUDE / f"ruby/declarations/{area}.h"


def _declarations(area: str, exported: list[Export]) -> bytes:
    lines = [f"/* Generated from capi/{area}/. */", "struct OnigEncodingTypeST;", "RUBY_SYMBOL_EXPORT_BEGIN"]
    return "\n".join([*lines, *(f"{each.declaration};" for each in exported), "RUBY_SYMBOL_EXPORT_END\n"]).encode()


def _install(headers: dict[Path, bytes]) -> None:
    written = b"".join(headers[path] for path in sorted(headers) if path.parent.name != "declarations")
    digest = hashlib.sha256(written + artifacts.CAPI_SYMBOLS.read_bytes()).hexdigest()
    write_if_changed(artifacts.CAPI_DIGEST, digest)
    # By this, `require` tells a library that was compiled with these headers from any other.
    headers[_declarations_path("ruby")] += f'__asm__(".ident \\"pyrope-{digest[:12]}\\"");\n'.encode()
    for path, content in headers.items():
        write_if_changed(path, content)
    for stale in set(artifacts.CAPI_INCLUDE.rglob("*.h")) - headers.keys():
        stale.unlink()


def _forwarders(exported: list[Export]) -> str:
    generated = [each for each in exported if each.definition]
    variables = [f'  {{"{each.name}", &{each.name}}},' for each in generated if each.is_variable]
    declaring = [path for path in sorted(HEADERS.rglob("*.h")) if '"ruby/declarations/' in path.read_text("utf-8")]
    includes = ['#include "boundary.h"', *(f'#include "{path.relative_to(HEADERS)}"' for path in declaring)]
    lines = [*includes, "#pragma GCC visibility push(default)", *(each.definition for each in generated)]
    return "\n".join(
        [*lines, "#pragma GCC visibility pop", "const Variable capi_variables[] = {", *variables, "  {0}};\n"]
    )


def write_declarations() -> None:
    by_area = {
        area: [each for path in sorted((SOURCES / area).iterdir()) for each in exports_of(path)] for area in areas()
    }
    exported = [each for area in by_area.values() for each in area]
    names = Counter(each.name for each in exported)
    if repeated := [name for name, count in names.items() if count > 1]:
        raise PyropeError(f"capi/ defines these more than once: {', '.join(repeated)}")
    write_if_changed(artifacts.CAPI_SYMBOLS, "".join(f"{name}\n" for name in sorted(names)))
    write_if_changed(NAMES, "".join(f"void {name}(void) {{}}\n" for name in sorted(names)))
    write_if_changed(FORWARDERS, _forwarders(exported))
    headers = {artifacts.CAPI_INCLUDE / path.relative_to(HEADERS): path.read_bytes() for path in HEADERS.rglob("*.h")}
    _install(headers | {_declarations_path(area): _declarations(area, each) for area, each in by_area.items()})


def write_units() -> None:
    from pyrope.frontend.units import lower_core
    from pyrope.packaging.core_step import misuse_of_primitives
    from pyrope.vm.instructions.reader import Unit
    from pyrope.vm.primitives.calls import primitive_calls

    units, errors = [], []
    for path in sources(".rb"):
        image = lower_core(exports.with_numbers(path.read_bytes(), str(path)), str(path))
        calls = [(call.name, len(call.arguments), call.line) for call in primitive_calls(Unit(image))]
        errors += misuse_of_primitives(str(path), calls)
        units.append(Embedded(image))
    if errors:
        raise PyropeError("\n".join(errors))
    images = UNITS.with_suffix(".bin")
    write_if_changed(images, pack_images(units))
    write_if_changed(UNITS, core_source(units, images).replace("core_unit", "capi_unit"))


if __name__ == "__main__":
    {"declarations": write_declarations, "ruby": write_units}[sys.argv[1]]()
