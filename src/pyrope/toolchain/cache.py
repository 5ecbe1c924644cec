"""The user's cache. Everything in it is named by a digest of what it was made from, so deleting it is safe."""

import os
from pathlib import Path


def cache_folder(name: str) -> Path:
    """Raises OSError if it cannot be made."""
    configured = os.environ.get("XDG_CACHE_HOME", "")
    base = Path(configured if os.path.isabs(configured) else os.path.expanduser("~/.cache"))
    folder = base / "pyrope" / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
