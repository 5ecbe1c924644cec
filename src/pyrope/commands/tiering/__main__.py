"""`python -m pyrope.commands.tiering LOCK < SNAPSHOT`: compiles a running program into the cache.

core/tiering/compile_job.rb starts it, with an alarm set and standard error going to a log.
"""

import fcntl
import os
import signal
import sys
from types import FrameType


def give_up(_signal: int, _frame: FrameType | None) -> None:
    """Stops the C compilers, which share this process's group, and unwinds so that their files are removed."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.killpg(0, signal.SIGTERM)
    sys.exit(1)


def main(lock: str) -> None:
    signal.signal(signal.SIGALRM, give_up)
    signal.signal(signal.SIGTERM, give_up)
    fcntl.flock(os.open(lock, os.O_RDWR | os.O_CREAT, 0o600), fcntl.LOCK_EX)  # one at a time, and small while it waits
    from pyrope.analysis.profile.format import decode
    from pyrope.commands.tiering.job import compile_snapshot
    from pyrope.commands.tiering.snapshot import Snapshot

    compile_snapshot(decode(sys.stdin.buffer.read(), Snapshot))


if __name__ == "__main__":
    main(sys.argv[1])
