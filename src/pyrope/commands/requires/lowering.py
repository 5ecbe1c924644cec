"""Lowers libraries' files in bulk, in several `pyrope-ruby` processes, whose front end is native code.

The images are cached in groups, such as all of one gem's, so that a second build lowers nothing.
"""

import contextlib
import marshal
import os
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.commands.requires.gems import interpreter_environment
from pyrope.errors import PyropeError
from pyrope.toolchain.cache import cache_folder, digest, file_identity, prune, read_entry, write_entry

# Files by their names in the binary.
Group = dict[str, Path]


def lower_groups(groups: list[Group], joke: bool) -> dict[str, bytes]:
    """The image of each name. It is empty for a file with a syntax error."""
    images: dict[str, bytes] = {}
    missed: list[tuple[Path | None, Group]] = []
    for group in groups:
        entry = _cache_entry(group, joke)
        if cached := entry and read_entry(entry):
            images |= marshal.loads(cached)
        else:
            missed.append((entry, group))
    images |= _lower({name: path for _, group in missed for name, path in group.items()}, joke)
    for entry, group in missed:
        with contextlib.suppress(OSError):
            if entry:
                write_entry(entry, marshal.dumps({name: images[name] for name in group}))
    return images


def _cache_entry(group: Group, joke: bool) -> Path | None:
    try:
        folder = cache_folder("libraries")
        prune(folder)
    except OSError:
        return None
    parts = (part for name, path in sorted(group.items()) for part in (name, path.read_bytes()))
    return folder / digest(file_identity(artifacts.INTERPRETER), str(joke), *parts)


def _lower(files: Group, joke: bool) -> dict[str, bytes]:
    by_size = sorted(files, key=lambda name: -files[name].stat().st_size)
    count = min(len(os.sched_getaffinity(0)), -(-len(files) // 20))
    shares = [{name: files[name] for name in by_size[start::count]} for start in range(count)]
    with ThreadPoolExecutor(max(count, 1)) as pool:
        return {
            name: image for done in pool.map(lambda share: _run(share, joke), shares) for name, image in done.items()
        }


def _run(files: Group, joke: bool) -> dict[str, bytes]:
    request = b"".join(os.fsencode(f"{name}\0{path}\0") for name, path in files.items())
    environment = interpreter_environment() | {"PYROPE_JOKE": str(int(joke))}
    command = [str(artifacts.INTERPRETER), "--dump=images", "-"]
    done = subprocess.run(command, input=request, capture_output=True, env=environment, check=False)
    if done.returncode:
        raise PyropeError(f"cannot compile the libraries: {done.stderr.decode(errors='replace').strip()}")
    images, offset = {}, 0
    for name in files:
        (size,) = struct.unpack_from("<I", done.stdout, offset)
        images[name] = done.stdout[offset + 4 : offset + 4 + size]
        offset += 4 + size
    return images
