"""The commands and their options. Each imports its work only when it runs."""

import signal
import sys
from typing import Any

import click

from pyrope.commands.cli.main import run as run_interpreter
from pyrope.errors import PyropeError, SourceError

debug_option = click.option(
    "-g", "debug", is_flag=True, help="Keep symbols and line numbers, for debuggers and profilers."
)
library_option = click.option("-l", "libraries", metavar="NAME", multiple=True, help="Link a C library, for inline C.")
library_path_option = click.option(
    "-L", "library_path", metavar="DIR", multiple=True, help="Look in DIR for C libraries."
)
profile_option = click.option(
    "--profile", "profiles", metavar="FILE", multiple=True, help="Use what `run --record-profile FILE` saw."
)
joke_option = click.option("--joke", is_flag=True, envvar="PYROPE_JOKE", help="Enable the joke instructions.")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="pyrope", message="pyrope %(version)s")
def pyrope() -> None:
    """Compile Ruby to a native binary, or run it at once."""


@pyrope.command()
@click.argument("source")
@click.option("-o", "--output", metavar="FILE", help="Where to write. The default is SOURCE's name without .rb.")
@click.option(
    "-O",
    "level",
    type=click.IntRange(0, 3),
    default=2,
    metavar="LEVEL",
    help="0: bytecode only. 2 (the default): native code for what can be hot. 3: for every method.",
)
@click.option("-I", "load_path", metavar="DIR", multiple=True, help="Look in DIR for required files.")
@click.option("--include", "includes", metavar="GLOB", multiple=True, help="Also build in these Ruby files.")
@click.option("--embed", "embeds", metavar="GLOB", multiple=True, help="Build in these data files.")
@library_option
@library_path_option
@profile_option
@click.option(
    "--train", "training_runs", metavar="ARGS", multiple=True, help="Run SOURCE with ARGS first, and use what that saw."
)
@click.option("-S", "print_c", is_flag=True, help="Print the generated C, and build nothing.")
@click.option("--dump", type=click.Choice(["insns", "ssa"]), help="Print the bytecode or the SSA, and build nothing.")
@debug_option
@click.option("--static", is_flag=True, help="Link the C library statically too.")
@click.option("--target", metavar="TARGET", help="Build for another kind of Linux, such as aarch64-linux-musl.")
@joke_option
def build(**options: Any) -> None:
    """Compile SOURCE, and what it requires, to a standalone binary."""
    from pyrope.commands.cli.build import BuildOptions, build_program

    build_program(BuildOptions(**options))


@pyrope.command()
@click.argument("source")
@click.option("-o", "--output", metavar="DIR", help="Where to write. The default is beside SOURCE.")
@click.option(
    "--ruby", metavar="PATH", default="ruby", help="The CRuby to build for. The default is the one on the PATH."
)
@click.option(
    "--gem", metavar="DIR", help="Write a gem that falls back on the source where the extension does not fit."
)
@click.option(
    "-O",
    "level",
    type=click.IntRange(2, 3),
    default=2,
    metavar="LEVEL",
    help="2 (the default): compile the methods that should gain. 3: every method that can be compiled.",
)
@profile_option
@click.option("--record-profile", metavar="FILE", help="Make one that writes a profile when its application exits.")
@library_option
@library_path_option
@click.option("-S", "print_c", is_flag=True, help="Print the C, and build nothing.")
@debug_option
@joke_option
def ext(**options: Any) -> None:
    """Compile SOURCE to an extension that CRuby loads in its place."""
    from pyrope.commands.cli.ext import ExtensionOptions, build_extension

    build_extension(ExtensionOptions(**options))


@pyrope.command()
@click.argument("source")
@click.option("--html", metavar="FILE", help="Write a page of annotated source in place of the text.")
@click.option("-O", "level", type=click.IntRange(1, 3), default=2, metavar="LEVEL", help="As for `build`.")
@click.option("-I", "load_path", metavar="DIR", multiple=True, help="Look in DIR for required files.")
@profile_option
@joke_option
def explain(html: str | None, **options: Any) -> None:
    """Show what `build` predicts, inlines and leaves dynamic in SOURCE."""
    from pyrope.commands.cli.build import BuildOptions
    from pyrope.commands.cli.explain import explain_program

    explain_program(BuildOptions(**options), html)


@pyrope.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(arguments: tuple[str, ...]) -> None:
    """Run a program at once, and compile it if it gets hot. Takes the same arguments as ruby."""
    run_interpreter(list(arguments))


@pyrope.group()
def cache() -> None:
    """Manage the cache of compiled code."""


@cache.command()
def clean() -> None:
    """Empty the cache."""
    import shutil

    from pyrope.toolchain.cache import cache_root

    for folder in cache_root().glob("*/"):
        shutil.rmtree(folder)


@click.command()
@click.option("--dump", type=click.Choice(["insns"]), expose_value=False)
@click.option("-e", "lines", multiple=True)
@joke_option
@click.argument("arguments", nargs=-1)
def run_dump(arguments: tuple[str, ...], lines: tuple[str, ...], joke: bool) -> None:
    from pyrope.commands.cli.dump import dump_instructions

    dump_instructions(arguments[0] if arguments else None, lines, joke)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    try:
        if sys.argv[1:2] == ["run"]:
            run_dump(sys.argv[2:], prog_name="pyrope run")
        pyrope(prog_name="pyrope")
    except SourceError as error:
        sys.exit(str(error))
    except PyropeError as error:
        sys.exit(f"pyrope: {error}")
    except OSError as error:
        sys.exit(f"pyrope: {error.filename}: {error.strerror}" if error.filename else f"pyrope: {error.strerror}")
