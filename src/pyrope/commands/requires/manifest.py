"""What a binary holds besides code, written as a Ruby literal. core/loading/embedded.rb reads it."""

import os
from dataclasses import dataclass, field

NAME = "<manifest>"

_ESCAPES = [chr(byte) if 32 <= byte < 127 and byte not in b'"#\\' else f"\\x{byte:02X}" for byte in range(256)]


@dataclass
class Manifest:
    load_path: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    # Whether `File` and `Dir` must see the source files too.
    shows_sources: bool = False
    # Other names of source files: symbolic links, and absolute paths that the program spells out.
    links: dict[str, str] = field(default_factory=dict)
    # Only if the program may name its files from there.
    build_folder: str | None = None
    # Whether the main script finds other files by `__FILE__` or `$0`.
    locates_itself: bool = False
    # Only for a script with DATA, which can be rewound.
    main_source: bytes | None = None

    def source(self) -> bytes:
        entries = [f"load_path: [{', '.join(_literal(os.fsencode(folder)) for folder in self.load_path)}]"]
        if self.files or self.shows_sources:
            pairs = [f"{_literal(os.fsencode(name))} => {_literal(text)}" for name, text in self.files.items()]
            entries.append(f"files: {{{', '.join(pairs)}}}")
        if self.links:
            pairs = [f"{_literal(os.fsencode(name))} => {_literal(os.fsencode(to))}" for name, to in self.links.items()]
            entries.append(f"links: {{{', '.join(pairs)}}}")
        if self.build_folder:
            entries.append(f"build_folder: {_literal(os.fsencode(self.build_folder))}")
        if self.locates_itself:
            entries.append("locates_itself: true")
        if self.main_source:
            entries.append(f"main_source: {_literal(self.main_source)}")
        return f"# frozen_string_literal: true\n{{{', '.join(entries)}}}\n".encode()


def _literal(text: bytes) -> str:
    return f'"{"".join(map(_ESCAPES.__getitem__, text))}"'
