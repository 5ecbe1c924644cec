"""The bytecode of what the standard library evaluates as it loads. The build may run that code, as it is ours."""

import contextlib
import marshal
import subprocess
import tempfile
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.commands.requires.names import Names
from pyrope.commands.requires.search import STANDARD_LIBRARY
from pyrope.toolchain.cache import cache_folder, digest, package_fingerprint, read_entry, write_entry

# Those that evaluate much. Each takes several milliseconds less to load.
_FEATURES = ("fileutils", "tempfile", "psych")


def standard_images(linked: set[Path], names: Names, joke: bool) -> dict[str, bytes]:
    """By their names in the archive."""
    used = [feature for feature in _FEATURES if STANDARD_LIBRARY / f"{feature}.rb" in linked]
    if not used:
        return {}
    entry = None
    with contextlib.suppress(OSError):
        entry = cache_folder("libraries") / digest(package_fingerprint(), "evaluated", str(joke), *used)
        if cached := read_entry(entry):
            return dict(marshal.loads(cached))
    images = _record(used, names, joke)
    with contextlib.suppress(OSError):
        if entry:
            write_entry(entry, marshal.dumps(images))
    return images


def _record(features: list[str], names: Names, joke: bool) -> dict[str, bytes]:
    from pyrope.commands.requires.evaluations import library_texts, lower_all

    with tempfile.TemporaryDirectory() as folder:
        profile = f"{folder}/profile"
        options = ["--disable-gems", "--record-profile", profile, *(f"-r{feature}" for feature in features)]
        done = subprocess.run([artifacts.INTERPRETER, *options, "-e", ""], env={}, capture_output=True, check=False)
        return {} if done.returncode else lower_all(library_texts((profile,), names, joke), joke)
