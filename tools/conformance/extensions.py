"""Compiles the C extensions of ruby/spec's optional/capi, which the specs would otherwise write into their checkout."""

import hashlib
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pyrope.toolchain import c_compiler

FOLDER = "optional/capi/"
_HEADER_FOLDERS = 'puts RbConfig::CONFIG.values_at("rubyhdrdir", "rubyarchhdrdir")'


def compile_for(ruby: Path, spec: Path) -> Path:
    """Gives the folder of the shared objects. The specs may run as another user, so it is not in the cache."""
    folders = subprocess.run([ruby, "-rrbconfig", "-e", _HEADER_FOLDERS], capture_output=True, check=True, text=True)
    headers = [Path(line) for line in folders.stdout.splitlines()]
    target = Path(tempfile.gettempdir(), f"pyrope-capi-{os.getuid()}-{hashlib.sha256(bytes(ruby)).hexdigest()[:12]}")
    target.mkdir(exist_ok=True)
    if target.stat().st_uid != os.getuid():
        sys.exit(f"{target} belongs to another user")
    newest = max(path.stat().st_mtime for folder in headers for path in folder.rglob("*.h"))

    def compile_one(source: Path) -> None:
        library = target / f"{source.stem}.so"
        if library.exists() and library.stat().st_mtime > max(newest, source.stat().st_mtime):
            return
        library.unlink(missing_ok=True)
        flags = ["-shared", "-fPIC", "-O1", "-Werror=implicit-function-declaration", *(f"-I{each}" for each in headers)]
        subprocess.run([*c_compiler.command(), *flags, source, "-o", library], check=False)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(compile_one, sorted((spec / FOLDER / "ext").glob("*.c"))))
    return target
