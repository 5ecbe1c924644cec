"""`python -m tools.sanitize [COMMAND...]`: runs the test programs, or a command, under AddressSanitizer and UBSan.

The checkout is copied to build/sanitized and built there, so the ordinary build stays as it is.
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from pyrope.toolchain import c_compiler
from pyrope.toolchain.files import write_if_changed

CHECKOUT = Path(__file__).resolve().parents[2]
COPY = CHECKOUT / "build/sanitized"
# The instrumented frames are too large for the room that is kept at the bottom of a stack.
SELECTION = "not benchmark and not stack_bottom"
TEST_PROGRAMS = [sys.executable, "-m", "pytest", "--quiet", "tests/test_programs.py", "-k", SELECTION]
# The collector must find the locals on the real stack, and a Ruby program may ask for more memory than there is.
ASAN_OPTIONS = "detect_leaks=0:detect_stack_use_after_return=0:allocator_may_return_null=1:abort_on_error=1"


def sources_in(folder: Path) -> set[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout.split(b"\0")
    return {path for name in names if (folder / (path := Path(os.fsdecode(name)))).is_file()}


def copy_checkout() -> None:
    # As a repository of its own, the copy can tell its sources from its products.
    subprocess.run(["git", "init", "--quiet", COPY], check=True)
    sources = sources_in(CHECKOUT)
    for path in sources_in(COPY) - sources:
        (COPY / path).unlink()
    for path in sources:
        write_if_changed(COPY / path, (CHECKOUT / path).read_bytes())
        (COPY / path).chmod((CHECKOUT / path).stat().st_mode)


def main() -> int:
    copy_checkout()
    environment = {
        **os.environ,
        "ASAN_OPTIONS": ASAN_OPTIONS,
        "CC": shlex.quote(str(COPY / "tools/sanitize/cc")),
        "PYTHONPATH": str(COPY / "src"),
        "UBSAN_OPTIONS": "print_stacktrace=1:abort_on_error=1",
        "UNSANITIZED_CC": " ".join(c_compiler.command()),
    }
    for command in [sys.executable, "-m", "pyrope.packaging"], sys.argv[1:] or TEST_PROGRAMS:
        if status := subprocess.run(command, cwd=COPY, env=environment, check=False).returncode:
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main())
