"""`python -m pyrope.commands.tiering FOLDER KEY RUN PROCESS SECONDS < SNAPSHOT`: compiles a program into the cache.

core/tiering/compile_job.rb starts it, with an alarm set and standard error going to a log.
"""

import fcntl
import gc
import os
import signal
import sys
from pathlib import Path
from types import FrameType

from pyrope.commands.tiering.account import Account


def give_up(_signal: int, _frame: FrameType | None) -> None:
    """Stops the C compilers, which share this process's group, and unwinds so that their files are removed."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.killpg(0, signal.SIGTERM)
    sys.exit(1)


def main(folder: str, key: str, run: str, process: str, seconds: str) -> None:
    gc.disable()  # nearly all that is made lives to the end, and looking through it would double the time
    signal.signal(signal.SIGALRM, give_up)
    signal.signal(signal.SIGTERM, give_up)
    account = Account(Path(folder, f"{key}.account"), run, int(process), float(seconds))
    try:
        if account.affords(account.price):
            # One at a time, and small while it waits.
            fcntl.flock(os.open(f"{folder}/compiler.lock", os.O_RDWR | os.O_CREAT, 0o600), fcntl.LOCK_EX)
            from pyrope.analysis.profile.format import decode
            from pyrope.commands.tiering.job import compile_snapshot
            from pyrope.commands.tiering.snapshot import Snapshot

            compile_snapshot(decode(sys.stdin.buffer.read(), Snapshot), account)
    finally:
        account.close()
        gc.freeze()


if __name__ == "__main__":
    main(*sys.argv[1:])
