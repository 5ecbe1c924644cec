"""A C compiler for testing the optimizer: it is quick, and its programs can be made to take any exit."""

from pathlib import Path

from pyrope.toolchain import c_compiler

PROVOKING_SEED = "PROVOKE_SEED"


def probing_compiler() -> list[str]:
    """For `CC`. Its flags go last, since the last `-O` is the one that counts."""
    header = Path(__file__).resolve().with_name("provoke.h")
    return ["sh", "-c", 'exec "$@" -O0 -include "$0"', str(header), *c_compiler.command()]
