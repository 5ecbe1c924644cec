"""The bytecode of the texts that libraries evaluated in a training run, so that the binary need not compile them.

Each goes by the checksum of all that it was made from. `Compiler.text_code` puts that key together in the same way.
"""

import contextlib
import marshal
import re
import struct
from pathlib import Path

from pyrope.analysis.profile import format as profile_format
from pyrope.analysis.profile.format import Evaluated, ProfileError, encoded
from pyrope.analysis.profile.guidance import lower_evaluated, relocated
from pyrope.commands.requires.names import Names
from pyrope.commands.tiering.secrets import Vocabulary
from pyrope.toolchain.cache import cache_folder, digest, package_fingerprint, read_entry, write_entry
from pyrope.vm.instructions.reader import Unit

# No path starts so.
_PREFIX = "%evaluated/"
_PLACE = re.compile(r"(\(eval at )?(/.*?)(:\d+\))?", re.DOTALL)

# By their names in the archive, each with the path that the binary will give it.
Texts = dict[str, tuple[Evaluated, str]]


def evaluated_images(profiles: tuple[str, ...], images: list[bytes], names: Names, joke: bool) -> dict[str, bytes]:
    """By their names in the archive. `images` are the binary's units."""
    texts = library_texts(profiles, names, joke)
    entry = None
    with contextlib.suppress(OSError):
        entry = cache_folder("libraries") / digest(package_fingerprint(), *texts, *images)
        if cached := read_entry(entry):
            return dict(marshal.loads(cached))
    vocabulary = Vocabulary([Unit(image) for image in images])
    public = {name: each for name, each in texts.items() if vocabulary.has_words(encoded(each[0].source))}
    lowered = lower_all(public, joke)
    with contextlib.suppress(OSError):
        if entry:
            write_entry(entry, marshal.dumps(lowered))
    return lowered


def lower_all(texts: Texts, joke: bool) -> dict[str, bytes]:
    return {name: image for name, (text, path) in texts.items() if (image := lower_evaluated(text, path, joke))}


def library_texts(profiles: tuple[str, ...], names: Names, joke: bool) -> Texts:
    texts = {}
    for profile in profiles:
        with contextlib.suppress(ProfileError):  # which is reported elsewhere
            for unit in profile_format.read(Path(profile).read_bytes()).units:
                place = _PLACE.fullmatch(unit.path)
                text = relocated(unit.evaluated, names.relocated) if unit.evaluated else None
                if text and place and (name := names.of_library(Path(place[2]))):
                    path = f"{place[1] or ''}{name}{place[3] or ''}"
                    texts[_name(text, path, joke)] = text, path
    return texts


def _name(text: Evaluated, path: str, joke: bool) -> str:
    source, place = encoded(text.source), encoded(path)
    setting = f"{text.encoding} {text.frozen_string_literal} {str(joke).lower()} {text.line} {len(place)} {len(source)}"
    outline = b"".join(
        struct.pack("<10i", scope.kind, scope.flags, *scope.counts, len(scope.names))
        + b"".join(encoded(name) + b"\0" for name in scope.names)
        for scope in text.outer
    )
    key = b"\0".join([encoded(setting), place, source, outline])
    return f"{_PREFIX}{profile_format.checksum(key)}"
