"""Writes the front end as Ruby: `python -m pyrope.frontend.selfhost OUTPUT`."""

import sys
from pathlib import Path

from pyrope.frontend.selfhost import entry
from pyrope.frontend.selfhost.program import Program
from pyrope.frontend.selfhost.translator import translate

program = Program(Path(__file__).parents[3], entry.__name__, external={"pyrope.frontend.syntax.prism"})
Path(sys.argv[1]).write_text(translate(program), encoding="ascii")
