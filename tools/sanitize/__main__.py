"""`python -m tools.sanitize [COMMAND...]`: runs the test programs, or a command, under AddressSanitizer and UBSan.

The checkout is copied to build/sanitized and built there, so the ordinary build stays as it is.
"""

import os
import shlex
import subprocess
import sys

from pyrope.toolchain import c_compiler
from tools.checkout import CHECKOUT, copy_checkout

COPY = CHECKOUT / "build/sanitized"
# The instrumented frames are too large for the room that is kept at the bottom of a stack.
SELECTION = "not benchmark and not stack_bottom"
TEST_PROGRAMS = [sys.executable, "-m", "pytest", "--quiet", "tests/test_programs.py", "-k", SELECTION]
# The collector must find the locals on the real stack, and a Ruby program may ask for more memory than there is.
ASAN_OPTIONS = "detect_leaks=0:detect_stack_use_after_return=0:allocator_may_return_null=1:abort_on_error=1"


def main() -> int:
    copy_checkout(COPY)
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
