"""Runs a Python module as a step of the build: `step DEPFILE OUTPUT... -- MODULE ARGUMENT...`.

Ninja learns which of the package's modules the step imported, and an output whose content is the same as before keeps
its time, so that nothing after it is redone.
"""

import os
import runpy
import sys
from importlib.util import find_spec
from pathlib import Path

from pyrope.errors import PyropeError

PACKAGE = Path(__file__).parent.parent


def imported_sources() -> list[str]:
    files = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
    return sorted(os.path.relpath(file) for file in files if file and Path(file).is_relative_to(PACKAGE))


def run_module(module: str, arguments: list[str]) -> str:
    """Returns the path of the module's source."""
    sys.argv = [module, *arguments]
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    except SystemExit as request:
        if request.code:
            raise
    except PyropeError as error:
        sys.exit(str(error))
    spec = find_spec(module)
    assert spec is not None and spec.origin is not None
    return os.path.relpath(spec.origin.replace("__init__.py", "__main__.py"))


def main() -> None:
    separator = sys.argv.index("--")
    depfile, *outputs = map(Path, sys.argv[1:separator])
    module, *arguments = sys.argv[separator + 1 :]
    before = {output: (output.read_bytes(), output.stat().st_mtime_ns) for output in outputs if output.is_file()}
    source = run_module(module, arguments)
    for output in outputs:
        if output.suffix == ".stamp":
            output.touch()
        elif output in before and output.read_bytes() == before[output][0]:
            os.utime(output, ns=(before[output][1], before[output][1]))
    depfile.write_text(f"{outputs[0]}: {' '.join([source, *imported_sources()])}\n")


if __name__ == "__main__":
    main()
