"""Completes the standard library with site_ruby/, parts cut from other libraries, commands and gem specifications."""

import re
import sys
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.toolchain.files import write_if_changed

SOURCES = Path("site_ruby")
_SITE = artifacts.LIBRARY / "ruby/site_ruby/4.0.0"
_SPECIFICATIONS = artifacts.LIBRARY / "ruby/gems/4.0.0/specifications/default"

# CRuby's WebAssembly build leaves these gems out. Pyrope has them, and other gems depend on them.
_NATIVE_GEMS = {
    "bigdecimal": "4.0.1",
    "io-console": "0.8.2",
    "io-nonblock": "0.3.2",
    "io-wait": "0.4.0",
    "racc": "1.8.1",
}
_SPECIFICATION = """# -*- encoding: utf-8 -*-
# stub: {name} {version} ruby lib

Gem::Specification.new("{name}", "{version}") {{ |spec| spec.summary = "Part of Pyrope" }}
"""

_GEM_OF_COMMAND = {
    **dict.fromkeys(("bundle", "bundler"), "bundler"),
    **dict.fromkeys(("rdoc", "ri"), "rdoc"),
    **{name: name for name in ("erb", "irb", "rake")},
}
_SHEBANG = "#!/usr/bin/env ruby\n"
_GEM_COMMAND = 'require "rubygems/gem_runner"\nGem::GemRunner.new.run(ARGV.dup)\n'
# So that `bundle exec rake` and `bundle exec ruby` stay on Pyrope.
_OWN_COMMANDS_FIRST = 'ENV["PATH"] = [__dir__, *ENV["PATH"]].join(":")\n'


def _install_commands() -> None:
    commands = {"ruby": '#!/bin/sh\nexec "${0%/*}/../pyrope-ruby" "$@"\n', "gem": _SHEBANG + _GEM_COMMAND}
    for name, gem in _GEM_OF_COMMAND.items():
        start = f'Gem.use_gemdeps\nload Gem.activate_bin_path("{gem}", "{name}", ">= 0.a")\n'
        commands[name] = _SHEBANG + _OWN_COMMANDS_FIRST * (gem == "bundler") + start
    for name, text in commands.items():
        write_if_changed(artifacts.COMMANDS / name, text)
        (artifacts.COMMANDS / name).chmod(0o755)


def _racc_runtime() -> dict[Path, bytes]:
    """Racc can copy its runtime into a parser that it generates, and RDoc's parsers have such a copy."""
    (parser,) = artifacts.LIBRARY.glob("ruby/gems/4.0.0/gems/rdoc-*/lib/rdoc/rd/block_parser.rb")
    guard = r'unless \$"[^\n]*\n\$"\.push [^\n]*\n'
    layout = rf"racc/parser\.rb begin\n{guard}(.*?){guard}(.*?\nend\n)\s*end\n(.*)end\n#+ racc/parser\.rb end"
    copy = re.search(layout, parser.read_text("utf-8"), re.DOTALL)
    if not copy or f"'{_NATIVE_GEMS['racc']}'" not in copy[2]:
        raise SystemExit(f"{parser} does not hold the runtime of Racc {_NATIVE_GEMS['racc']}")
    notice, info, runtime = copy.groups()
    return {
        _SITE / "racc/info.rb": (notice + info).encode(),
        _SITE / "racc/parser.rb": f'{notice}require "racc/info"\n{runtime}'.encode(),
    }


def _ripper_tables() -> dict[Path, bytes]:
    """The files of Prism that have these tables cannot load until Ripper has."""
    homes = {
        "PARSER_EVENT_TABLE": "translation/ripper.rb",
        "SCANNER_EVENT_TABLE": "translation/ripper.rb",
        "RIPPER": "lex_compat.rb",
    }
    tables = []
    for name, home in homes.items():
        text = (artifacts.LIBRARY / "ruby/4.0.0/prism" / home).read_text("utf-8")
        (table,) = re.findall(rf"^ *{name} = {{.*?}}", text, re.DOTALL | re.MULTILINE)
        tables.append(table)
    return {
        _SITE / "pyrope/prism_ripper/tables.rb": "\n".join(["class Pyrope::PrismRipper", *tables, "end\n"]).encode()
    }


def install(sources: list[Path]) -> None:
    installed = {_SITE / source.relative_to(SOURCES): source.read_bytes() for source in sources}
    installed |= _racc_runtime() | _ripper_tables()
    for target, text in installed.items():
        write_if_changed(target, text)
    for stale in set(_SITE.rglob("*.rb")) - installed.keys():
        stale.unlink()
    for name, version in _NATIVE_GEMS.items():
        specification = _SPECIFICATION.format(name=name, version=version)
        write_if_changed(_SPECIFICATIONS / f"{name}-{version}.gemspec", specification)
    _install_commands()


if __name__ == "__main__":
    install([Path(argument) for argument in sys.argv[1:]])
