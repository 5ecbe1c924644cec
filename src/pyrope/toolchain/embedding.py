"""C that puts unit images into a binary. The images themselves are in a file that the assembler includes."""

from dataclasses import dataclass
from pathlib import Path

from pyrope.abi.native_manifest import NativeEntry

ALIGNMENT = 8
# Of the unit that a binary runs first, for the switches on the script's `#!` line.
PRELUDE_PATH = "<#! line>"


@dataclass(frozen=True, slots=True)
class Embedded:
    image: bytes  # empty for a unit of the core that is left out
    autoload: tuple[str, ...] = ()

    @property
    def padded_size(self) -> int:
        return -(-len(self.image) // ALIGNMENT) * ALIGNMENT


def _packing_order(units: list[Embedded]) -> list[int]:
    """The units that run at every start lie together, so that the others' pages stay out of memory."""
    return sorted(range(len(units)), key=lambda number: bool(units[number].autoload))


def pack_images(units: list[Embedded]) -> bytes:
    return b"".join(units[number].image.ljust(units[number].padded_size, b"\0") for number in _packing_order(units))


def core_source(units: list[Embedded], images: Path) -> str:
    return _units_source("core_units", units, images) + f"const int core_unit_count = {len(units)};\n"


def program_source(
    units: list[Embedded], images: Path, has_archive: bool, has_native_code: bool, switches: dict[str, bool]
) -> str:
    """The archive follows the images in their file. `switches` are more fields of Program, in vm/program.h."""
    fields = [".units = program_units", f".unit_count = {len(units)}"]
    fields += [f".{name} = {int(is_on)}" for name, is_on in switches.items()]
    source = _units_source("program_units", units, images)
    if has_archive:
        fields.append(f".archive = program_units_images + {sum(unit.padded_size for unit in units)}")
    if has_native_code:
        source += "extern const NativeProgram native_program;\n"
        fields.append(".native = &native_program")
    return source + f"const Program program = {{{', '.join(fields)}}};\n"


def interpreter_source() -> str:
    return '#include "vm/program.h"\n\nconst Program program;\n'


def entries_source(entries: list[NativeEntry]) -> str:
    """The linker drops the core's native code that these do not lead to."""
    lines = ['#include "loading/linked_core.h"', ""]
    if not entries:
        return "\n".join([*lines, "const CoreNativeCode core_native_code;\n"])
    tables = max((each.tables for each in entries), key=len)  # the wider tier goes on from the other
    return "\n".join(
        [
            *lines,
            f"extern const NativeProgram {tables};",
            *(f"void {each.function}(void);" for each in entries),
            "static const NativeEntry entries[] = {",
            *(f"  {{{{{each.unit}, {each.code}}}, {each.instruction}, {each.function}}}," for each in entries),
            "};",
            f"const CoreNativeCode core_native_code = {{&{tables}, entries, {len(entries)}}};\n",
        ]
    )


def _units_source(name: str, units: list[Embedded], images: Path) -> str:
    symbol = f"{name}_images"
    assembly = f'.pushsection .rodata; .balign {ALIGNMENT}; {symbol}: .incbin \\"{images}\\"; .popsection'
    lines = [
        '#include "vm/program.h"',
        "",
        f'__asm__("{assembly}");',
        f'extern const uint8_t {symbol}[] __attribute__((visibility("hidden")));',
        "",
        f"const EmbeddedUnit {name}[] = {{",
    ]
    offsets, offset = {}, 0
    for number in _packing_order(units):
        offsets[number] = offset
        offset += units[number].padded_size
    for number, unit in enumerate(units):
        autoloads = '"' + "".join(f"{constant} " for constant in unit.autoload) + '"' if unit.autoload else "NULL"
        image = f"{symbol} + {offsets[number]}" if unit.image else "NULL"
        lines.append(f"  {{{image}, {autoloads}}},")
    return "\n".join([*lines, "};\n"])
