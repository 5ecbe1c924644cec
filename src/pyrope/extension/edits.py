"""Changes to source text."""

# From one offset to another, and what replaces that.
Edit = tuple[int, int, bytes]


def edited(text: bytes, edits: list[Edit]) -> bytes:
    """Insertions at one offset keep their order."""
    parts, position = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        parts += [text[position:start], replacement]
        position = end
    return b"".join([*parts, text[position:]])
