"""Copies the headers that compiled programs include into the package, with a digest of them for the object cache."""

import hashlib
import sys
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.toolchain.files import write_if_changed


def install(headers: list[Path]) -> None:
    digest = hashlib.sha256()
    installed = set()
    for header in headers:
        name = header.relative_to("runtime") if header.is_relative_to("runtime") else Path(header.name)
        content = header.read_bytes()
        write_if_changed(artifacts.INCLUDE / name, content)
        installed.add(artifacts.INCLUDE / name)
        digest.update(content)
    for stale in set(artifacts.INCLUDE.rglob("*.h")) - installed:
        stale.unlink()
    write_if_changed(artifacts.HEADERS_DIGEST, digest.hexdigest())


if __name__ == "__main__":
    install([Path(argument) for argument in sys.argv[1:]])
