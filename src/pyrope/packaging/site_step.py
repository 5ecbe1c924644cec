"""Completes the standard library with site_ruby/, the commands of `pyrope-ruby -S`, and missing gem specifications."""

import sys
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.toolchain.files import write_if_changed

SOURCES = Path("site_ruby")
_SITE = artifacts.LIBRARY / "ruby/site_ruby/4.0.0"
_SPECIFICATIONS = artifacts.LIBRARY / "ruby/gems/4.0.0/specifications/default"

# CRuby's WebAssembly build leaves these gems out. Pyrope has them, and other gems depend on them.
_NATIVE_GEMS = {"bigdecimal": "4.0.1", "io-console": "0.8.2", "io-nonblock": "0.3.2", "io-wait": "0.4.0"}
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


def install(sources: list[Path]) -> None:
    installed = {_SITE / source.relative_to(SOURCES): source for source in sources}
    for target, source in installed.items():
        write_if_changed(target, source.read_bytes())
    for stale in set(_SITE.rglob("*.rb")) - installed.keys():
        stale.unlink()
    for name, version in _NATIVE_GEMS.items():
        specification = _SPECIFICATION.format(name=name, version=version)
        write_if_changed(_SPECIFICATIONS / f"{name}-{version}.gemspec", specification)
    _install_commands()


if __name__ == "__main__":
    install([Path(argument) for argument in sys.argv[1:]])
