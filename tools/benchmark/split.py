"""Where a run's CPU time goes, from perf's samples and the object file that defines each sampled function."""

import functools
import re
import subprocess
from collections import Counter
from pathlib import Path

OBJECTS = Path(__file__).parents[2] / "build" / "objects"
PARTS = ["VM", "native", "core", "collector", "loading", "system"]

# The first match decides. Any other object of the runtime is the core's: primitives, its native code, PCRE2.
# Ruby that runs as bytecode counts for the VM, even if it is the core's or a class body.
_PART_OF_OBJECT = [
    ("heap-", "collector"),
    ("prism-|loading-|generated-prism|vendor-wasm|vm-(boot|linker|units|decoding)|native-(assum|progr)", "loading"),
    ("vm-|object-|profile-|tiering-|native-exit", "VM"),
    ("native-", "native"),
]


@functools.cache
def _part_of_function() -> dict[str, str]:
    listing = subprocess.run(["nm", "-A", "--defined-only", *OBJECTS.glob("*.o")], capture_output=True, text=True)
    parts = {}
    for name, function in re.findall(r"([^/]+):\w+ [tT] (\S+)", listing.stdout):
        part = next((part for pattern, part in _PART_OF_OBJECT if re.match(pattern, name)), "core")
        parts[function] = "loading" if "FrontEnd" in function else part
    return parts


def _part(library: str, function: str) -> str:
    if re.match(r"\[kernel|\[unknown|\[vdso|ld-", library):
        return "system"
    if "prism" in library:
        return "loading"
    if re.match(r"lib|\[JIT", library) or function.startswith(("__gmp", "yaml_", "deflate", "inflate", "crc32")):
        return "core"  # memcpy, zlib and their like; and compiled regexps
    return _part_of_function().get(function, "native")


def shares(command: list[str], environment: dict[str, str], folder: Path) -> dict[str, float]:
    samples = folder / "perf.data"
    record = ["perf", "record", "--quiet", "--no-inherit", "--no-buildid", "-F", "2000", "-o", str(samples), "--"]
    subprocess.run([*record, *command], stdin=subprocess.DEVNULL, capture_output=True, env=environment, check=True)
    report = ["perf", "report", "--quiet", "--stdio", "-i", str(samples), "-F", "sample,dso,sym", "-t", "\t"]
    counts: Counter[str] = Counter()
    for line in subprocess.run(report, capture_output=True, text=True, check=True).stdout.splitlines():
        if line.strip():
            count, library, function = (field.strip() for field in line.split("\t"))
            counts[_part(library, function.split()[-1])] += int(count)
    return {part: counts[part] / max(counts.total(), 1) for part in PARTS}
