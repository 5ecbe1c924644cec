"""Writes the tables of the libraries that Pyrope supplies as a core unit. Its argument is the output file."""

import json
import sys
from pathlib import Path

from pyrope.abi import libraries


def ruby_source() -> str:
    tables = {name: table for name, table in vars(libraries).items() if name.isupper()}
    lines = "".join(f"    {name} = {json.dumps(table, separators=(', ', ' => '))}\n" for name, table in tables.items())
    return f"# autoload: Internal::Libraries\nmodule Internal\n  module Libraries\n{lines}  end\nend\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(ruby_source(), encoding="ascii")
