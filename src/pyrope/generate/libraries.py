"""Writes the tables of `pyrope.libraries` as a core unit: `python -m pyrope.generate.libraries OUTPUT`."""

import json
import sys
from pathlib import Path

from pyrope import libraries


def ruby_source() -> str:
    tables = {name: table for name, table in vars(libraries).items() if name.isupper()}
    lines = "".join(f"    {name} = {json.dumps(table, separators=(', ', ' => '))}\n" for name, table in tables.items())
    return f"# autoload: Internal::Libraries\nmodule Internal\n  module Libraries\n{lines}  end\nend\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(ruby_source(), encoding="ascii")
