"""The system's C compiler, and the flags that the runtime and compiled programs share."""

import os
import shlex
import shutil
import subprocess

from pyrope.errors import PyropeError
from pyrope.toolchain.targets import Target

COMPILE_FLAGS = [
    "-std=gnu11",
    "-D_GNU_SOURCE",
    "-fvisibility=hidden",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fno-strict-aliasing",
    "-ffunction-sections",
    "-fdata-sections",
]

# A fixed address spares the loader every relocation of the static tables.
EXECUTABLE_FLAGS = ["-no-pie", "-Wl,--gc-sections", "-Wl,--as-needed"]
# The saved heap must hold what boot got from these: see runtime/loading/arena.h.
EXECUTABLE_FLAGS += ["-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free"]
SYSTEM_LIBRARIES = ["-l:libgmp.a", "-lm"]

INSTALL_CROSS = 'pip install ".[cross]", in a clone of Pyrope'

_INSTALL_COMPILER = f"""\
  Debian, Ubuntu: sudo apt install build-essential
  Fedora:         sudo dnf install gcc
  Anywhere:       {INSTALL_CROSS}"""

_INSTALL_GMP = """\
  Debian, Ubuntu: sudo apt install libgmp-dev
  Fedora:         sudo dnf install gmp-devel gmp-static"""


def processor_flags(target: Target) -> list[str]:
    """`char` means the same on every processor."""
    return ["-fsigned-char"] * (target.processor == "aarch64")


def command() -> list[str]:
    """`CC`, which may hold arguments, or else `cc`."""
    try:
        words = shlex.split(os.environ.get("CC", "")) or ["cc"]
    except ValueError as error:
        raise PyropeError(f"CC is not a valid command: {error}") from None
    if shutil.which(words[0]) is None:
        raise PyropeError(f"the C compiler `{words[0]}` was not found. Set CC, or install one:\n{_INSTALL_COMPILER}")
    return words


def require_gmp() -> None:
    probe = subprocess.run(
        [*command(), "-x", "c", "-", "-o", os.devnull, *SYSTEM_LIBRARIES],
        input=b"#include <gmp.h>\nint main(void) { return gmp_version == 0; }\n",
        capture_output=True,
        check=False,
    )
    if probe.returncode == 0:
        return
    if b"gmp" in probe.stderr:
        raise PyropeError(f"GMP's header and static library were not found. Install them:\n{_INSTALL_GMP}")
    details = probe.stderr.decode(errors="replace")
    raise PyropeError(f"the C compiler `{shlex.join(command())}` cannot build a program\n{details}".rstrip())


def tool_output(command: list[str]) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise PyropeError(f"could not run `{command[0]}`: {error}") from None
