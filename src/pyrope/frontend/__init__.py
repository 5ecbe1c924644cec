"""The front end: from Ruby source to bytecode.

    source ─ syntax/ ─ syntax tree ─ bytecode/ ─ unit image

A *unit* is one source file or one `eval` text, and its *image* is its bytecode as a block of bytes. A *code* is one
method, block, class body or top level in it. `selfhost/` translates the two stages to Ruby, so that a binary can
compile without Python. See docs/front-end.md.
"""
