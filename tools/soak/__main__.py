"""`python -m tools.soak cache|server`: loads Pyrope for some minutes, and checks every result."""

import argparse
import sys
import tempfile
from pathlib import Path
from random import Random

from tools.soak import cache, server

SOAKS = {"cache": cache.soak, "server": server.soak}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.soak", description=__doc__)
    parser.add_argument("soak", choices=SOAKS)
    parser.add_argument("-t", "--seconds", type=float, default=600)
    parser.add_argument("-s", "--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="pyrope-soak-") as folder:
        faults = SOAKS[options.soak](Path(folder), options.seconds, Random(options.seed))
    for fault in faults[:20]:
        print(fault)
    print(f"{len(faults)} faults")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
