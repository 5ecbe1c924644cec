"""Only runtime/collection/array* knows how an Array stores its items. All other C, generated C too, uses accessors."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
STORAGE = re.compile(r"(?<!vector)(?<!insn)->(items|inline_items)\b")


def test_items_are_reached_only_through_accessors() -> None:
    sources = [
        path
        for pattern in ("runtime/**/*.[ch]", "src/pyrope/backend/**/*.py", "src/pyrope/vm/**/*.py")
        for path in sorted(ROOT.glob(pattern))
        if not path.match("runtime/collection/array*")
    ]
    assert len(sources) > 100
    assert [str(path.relative_to(ROOT)) for path in sources if STORAGE.search(path.read_text())] == []
