"""`pyrope build --train`: runs the program on the VM, and records the profiles that the build then uses."""

import shlex
import subprocess
import sys
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.commands.requires.gems import Gems, interpreter_environment
from pyrope.errors import PyropeError


def record_profiles(
    source: str, runs: tuple[str, ...], flags: list[str], libraries: list[str], folder: Path
) -> list[str]:
    """Each of `runs` holds one run's arguments, quoted as for a shell.

    `flags` are for the interpreter, and `libraries` are the flags for linking inline C.
    """
    argument_lists = [_split(run) for run in runs]
    environment = interpreter_environment()
    if libraries:
        environment["LDFLAGS"] = shlex.join(libraries)
    # The profile must be of the gems that the binary will hold.
    if (gems := Gems(Path(source).absolute())).is_bundle:
        environment["BUNDLE_GEMFILE"] = str(gems.project)
        flags = [*flags, "-rbundler/setup"]
    profiles = []
    for number, arguments in enumerate(argument_lists):
        profile = folder / f"{number}.profile"
        command = [str(artifacts.INTERPRETER), "--record-profile", str(profile), *flags, "--", source, *arguments]
        # Standard output may be wanted for a listing.
        status = subprocess.run(command, stdout=sys.stderr, env=environment, check=False).returncode
        _check_ending(shlex.join([source, *arguments]), status, profile.exists())
        profiles.append(str(profile))
    return profiles


def _split(run: str) -> list[str]:
    try:
        return shlex.split(run)
    except ValueError as error:
        raise PyropeError(f"cannot split --train {run!r} into arguments: {str(error).lower()}") from None


def _check_ending(command: str, status: int, has_profile: bool) -> None:
    """A status alone is no failure: a linter gives one when it finds something. Ctrl-C stops the build itself."""
    ending = f"status {status}" if status >= 0 else f"signal {-status}"
    if not has_profile:
        raise PyropeError(f"the training run `{command}` ended with {ending} and left no profile")
    if status:
        print(f"pyrope: warning: the training run `{command}` ended with {ending}", file=sys.stderr)
