"""`python -m pyrope.tiering < SNAPSHOT`: compiles a running program into the cache.

core/tiering/compile_job.rb starts it, holding the cache's lock, with an alarm set and standard error going to a log.
"""

import os
import signal
import sys
from types import FrameType

from pyrope.profile.format import decode
from pyrope.tiering.job import compile_snapshot
from pyrope.tiering.snapshot import Snapshot


def give_up(_signal: int, _frame: FrameType | None) -> None:
    """Stops the C compilers, which share this process's group, and unwinds so that their files are removed."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.killpg(0, signal.SIGTERM)
    sys.exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGALRM, give_up)
    signal.signal(signal.SIGTERM, give_up)
    compile_snapshot(decode(sys.stdin.buffer.read(), Snapshot))
