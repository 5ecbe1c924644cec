"""What a binary holds besides code, written as a Ruby literal. core/loading/embedded.rb reads it."""

import os
from dataclasses import asdict, dataclass, field

from pyrope.commands.requires.gems import Dependency

NAME = "<manifest>"

_ESCAPES = [chr(byte) if 32 <= byte < 127 and byte not in b'"#\\' else f"\\x{byte:02X}" for byte in range(256)]


@dataclass
class Manifest:
    load_path: list[str] = field(default_factory=list)
    # Whether `File` and `Dir` must see the embedded files.
    shows_files: bool = False
    # The roots of the gems that are built in, by their full names.
    gems: dict[str, str] = field(default_factory=dict)
    # C extensions. "linked" has their paths by feature, and "absent" the gems of the others by base name.
    extensions: dict[str, dict[str, str]] = field(default_factory=dict)
    # If Bundler is built in: the Gemfile's name, and each of its gems with its groups and what to require.
    gemfile: str | None = None
    dependencies: list[Dependency] = field(default_factory=list)
    # Other names of source files: symbolic links, and absolute paths that the program spells out.
    links: dict[str, str] = field(default_factory=dict)
    # Only if the program may name its files from there.
    build_folder: str | None = None
    # Whether the main script finds other files by `__FILE__` or `$0`.
    locates_itself: bool = False
    # Only for a script with DATA, which can be rewound.
    main_source: bytes | None = None

    def source(self) -> bytes:
        fields = {name: value for name, value in asdict(self).items() if value or name == "load_path"}
        entries = ", ".join(f"{name}: {_value(value)}" for name, value in fields.items())
        return f"# frozen_string_literal: true\n{{{entries}}}\n".encode()


def _value(value: object) -> str:
    match value:
        case str() | bytes():
            return ruby_literal(value)
        case list():
            return f"[{', '.join(map(_value, value))}]"
        case dict():
            return f"{{{', '.join(f'{_value(key)} => {_value(each)}' for key, each in value.items())}}}"
    return "nil" if value is None else str(value).lower()


def ruby_literal(text: str | bytes) -> str:
    return f'"{"".join(map(_ESCAPES.__getitem__, os.fsencode(text)))}"'
