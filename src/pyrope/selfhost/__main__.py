"""Writes the front end as Ruby: `python -m pyrope.selfhost OUTPUT`."""

import sys
from pathlib import Path

from pyrope.selfhost import entry
from pyrope.selfhost.program import Program
from pyrope.selfhost.translator import translate

program = Program(Path(__file__).parents[2], entry.__name__, external={"pyrope.syntax.prism"})
Path(sys.argv[1]).write_text(translate(program), encoding="ascii")
