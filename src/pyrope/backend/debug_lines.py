"""Rewrites `#line` directives so that every line of C maps to its Ruby line, for debuggers and profilers."""


def pin_lines(source: str) -> str:
    """A `#line` numbers only the next line of C, so this repeats it down to the end of its function."""
    pinned: list[str] = []
    directive = None
    for line in source.split("\n"):
        if line.startswith("#line "):
            directive = f"#line {line.split()[1]}"
        elif directive and not pinned[-1].startswith("#line "):
            pinned.append(directive)
        pinned.append(line)
        if line == "}":
            directive = None
    return "\n".join(pinned)
