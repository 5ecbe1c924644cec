"""Writes `abi/endless_code.py` as lines for runtime/vm/interrupt.c to include."""

import json
import sys
from pathlib import Path

from pyrope.abi import endless_code

if __name__ == "__main__":
    Path(sys.argv[1]).write_text(
        "".join(
            f"ENDLESS_CODE({json.dumps(path)}, {json.dumps(name) if name else 'NULL'})\n"
            for path, name in endless_code.PATTERNS
        )
    )
