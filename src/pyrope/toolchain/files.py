"""Writing files without disturbing the build steps that depend on them."""

from pathlib import Path


def write_if_changed(path: Path, content: bytes | str) -> None:
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
