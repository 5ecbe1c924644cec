"""The entry point. `pyrope run` goes straight to the interpreter, without waiting for any import."""

import io
import os
import signal
import sys


def main() -> None:
    if sys.argv[1:2] == ["run"] and not asks_for_listing(sys.argv[2:]):
        run(sys.argv[2:])
    if sys.stdout is None:
        sys.stdout = open(os.open(os.devnull, os.O_RDONLY), "w")  # noqa: SIM115 - writing fails, as it should
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the locale may lack the characters in a user's source
    if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)  # so that temporary files are removed
    try:
        from pyrope.commands.cli.commands import main as dispatch

        dispatch()
    except KeyboardInterrupt:
        sys.exit("Aborted!")
    except MemoryError:
        os.write(2, b"pyrope: out of memory\n")
        os._exit(1)  # Python's own way out would need memory too
    finally:
        try:
            sys.stdout.flush()
        except OSError:  # it has been reported, and Python would try again
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def asks_for_listing(arguments: list[str]) -> bool:
    """The arguments after the script are the script's own."""
    for previous, argument in zip(["", *arguments], arguments, strict=False):
        if previous == "-e":
            continue
        if argument == "--dump=insns":
            return True
        if argument in ("-", "--") or not argument.startswith("-"):
            break
    return False


def run(arguments: list[str]) -> None:
    """Replaces this process with the interpreter."""
    interpreter = os.path.join(__file__.rsplit(os.sep, 3)[0], "_built", "pyrope-ruby")
    # Python ignores these, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    try:
        os.execv(interpreter, [interpreter, *arguments])
    except OSError as error:
        sys.exit(f"pyrope: cannot run {interpreter}: {error.strerror}\nBuild it with `python -m pyrope.packaging`.")
