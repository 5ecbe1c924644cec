"""Links C extensions into a binary.

Each comes as the shared library that mkmf made, which holds the same code as an object in a section of its own
(site_ruby/pyrope/c_extensions/link.rb). Only the Init function is global in that object, and it is renamed here.
For another target see cross_extensions.py.
"""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.errors import PyropeError
from pyrope.toolchain import cross_extensions
from pyrope.toolchain.c_builder import CBuilder, CFile
from pyrope.toolchain.c_compiler import tool_output
from pyrope.toolchain.toolchains import ZigToolchain

# Every binary needs these already.
_PARTS_OF_LIBC = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|util)\.so")
# So that C can read the binary's embedded files: see capi/embedded_files.c.
_FILE_OPENERS = [{"open": "pyrope_open", "fopen": "pyrope_fopen"}, {"open64": "pyrope_open", "fopen64": "pyrope_fopen"}]


@dataclass(frozen=True)
class CExtension:
    name: str  # its path inside the binary
    library: Path
    owner: str  # what messages call it

    @property
    def init(self) -> str:
        return f"Init_{self.library.stem}"


def _section() -> str:
    return f".pyrope-{artifacts.CAPI_DIGEST.read_text()[:12]}"


def is_ours(library: Path) -> bool:
    return f"\0{_section()}\0".encode() in library.read_bytes()


def link_inputs(c_builder: CBuilder, extensions: list[CExtension], is_static: bool) -> tuple[list[Path], list[str]]:
    """The files and the flags to link with. It tells the user which shared libraries the binary will need."""
    if not extensions:
        return [], []
    if isinstance(c_builder.toolchain, ZigToolchain):
        return _cross_inputs(c_builder, extensions)
    if is_static:
        return _objects(c_builder, extensions), _static_flags(c_builder, extensions)
    libraries = _shared_libraries(extensions)
    if libraries:
        print(f"pyrope: the binary needs {', '.join(map(str, libraries))}", file=sys.stderr)
    folders = [f"-Wl,-rpath,{library.path.parent}" for library in libraries if library.is_outside_system]
    # As files they come before the runtime, whose own copy of PCRE2 must not answer for the system's.
    return [*_objects(c_builder, extensions), *(library.path for library in libraries)], folders


def _prefix(index: int) -> str:
    return f"pyrope_extension{index}_"


def _objects(c_builder: CBuilder, extensions: list[CExtension]) -> list[Path]:
    made = []
    for index, extension in enumerate(extensions):
        path = c_builder.folder / f"extension{index}.o"
        tool_output(["objcopy", f"--dump-section={_section()}={path}", str(extension.library), f"{path}.unused"])
        tool_output(["objcopy", f"--redefine-sym={extension.init}={_prefix(index)}{extension.init}", str(path)])
        for renames in _FILE_OPENERS:  # one run cannot give two symbols the same name
            tool_output(["objcopy", *(f"--redefine-sym={old}={new}" for old, new in renames.items()), str(path)])
        made.append(path)
    return [*made, _table(c_builder, extensions)]


def _cross_inputs(c_builder: CBuilder, extensions: list[CExtension]) -> tuple[list[Path], list[str]]:
    renames = {old: new for each in _FILE_OPENERS for old, new in each.items()}
    inputs = [
        word
        for index, extension in enumerate(extensions)
        for word in cross_extensions.link_inputs(c_builder, extension.library, _prefix(index), renames)
    ]
    return [_table(c_builder, extensions)], inputs


def _table(c_builder: CBuilder, extensions: list[CExtension]) -> Path:
    """The one that `Primitive.extension_linked` searches."""
    declarations, rows = [], []
    for index, extension in enumerate(extensions):
        symbol, name = _escaped(_prefix(index) + extension.init), _escaped(extension.name)
        declarations.append(f'void init{index}(void) __asm__("{symbol}");\n')
        rows.append(f'  {{"{name}", init{index}}},\n')
    table = "const struct { const char *feature; void (*init)(void); } program_extensions[] = {\n"
    return c_builder.compile(CFile("extensions", "".join([*declarations, table, *rows, "  {0},\n};\n"]), ()))


def _escaped(text: str) -> str:
    return "".join(f"\\{byte:03o}" for byte in os.fsencode(text))


def needs_shared_libraries(library: Path) -> bool:
    names = re.findall(r"\(NEEDED\).*\[(.*)\]", tool_output(["readelf", "--dynamic", str(library)]))
    return not all(map(_PARTS_OF_LIBC.match, names))


def _dependencies(extension: CExtension) -> dict[str, str]:
    """The path of each shared library that it loads, directly or not."""
    found = dict(re.findall(r"^\s*(\S+) => (.*?)(?: \(0x\w+\))?$", tool_output(["ldd", str(extension.library)]), re.M))
    if missing := [name for name, path in found.items() if path == "not found"]:
        raise PyropeError(f"{extension.owner} needs {', '.join(missing)}, which is no longer installed")
    return {name: path for name, path in found.items() if not _PARTS_OF_LIBC.match(name)}


@dataclass(frozen=True)
class SharedLibrary:
    name: str
    path: Path
    is_outside_system: bool  # so the loader must be told its folder
    owner: str

    def __str__(self) -> str:
        return f"{self.path if self.is_outside_system else self.name} ({self.owner})"


def _shared_libraries(extensions: list[CExtension]) -> list[SharedLibrary]:
    """Those that the extensions name themselves."""
    libraries: dict[str, SharedLibrary] = {}
    for extension in extensions:
        header = tool_output(["readelf", "--dynamic", str(extension.library)])
        folders = ":".join(re.findall(r"\(R(?:UN)?PATH\).*\[(.*)\]", header)).split(":")
        own_folders = [folder for folder in folders if not folder.startswith(("/usr/lib", "/lib"))]
        for name, path in _dependencies(extension).items():
            if f"[{name}]" in header:
                is_outside = os.path.dirname(path) in own_folders
                libraries.setdefault(name, SharedLibrary(name, Path(path), is_outside, extension.owner))
    return list(libraries.values())


def _static_flags(c_builder: CBuilder, extensions: list[CExtension]) -> list[str]:
    archives = []
    for extension in extensions:
        for name, path in _dependencies(extension).items():
            stem = name.partition(".so")[0]
            beside = Path(path).with_name(f"{stem}.a")
            if archive := str(beside) if beside.is_file() else c_builder.toolchain.archive(stem.removeprefix("lib")):
                archives.append(archive)
            elif stem != "libgcc_s":  # which the compiler replaces by itself
                raise PyropeError(
                    f"--static needs {stem}.a for {extension.owner}, and it was not found. "
                    "Install the library's development package, or build without --static."
                )
    return ["-Wl,--start-group", *dict.fromkeys(archives), "-Wl,--end-group"]
