"""The CRuby that an extension is built for."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from pyrope.errors import PyropeError

OLDEST_VERSION = (3, 1)

# The core's classes of plain values. A call by the name of one of their methods probably reaches C.
_VALUE_CLASSES = """Array Comparable Complex Data Enumerable Enumerator FalseClass Float Hash Integer MatchData Math
NilClass Numeric Proc Range Rational Regexp Set String Struct Symbol TrueClass"""

_PROBE = f"""
exit 3 unless RUBY_DESCRIPTION.start_with?("ruby ")
constants = Object.constants.reject {{ |name| Object.autoload?(name) }}
names = %i[{_VALUE_CLASSES}] & constants
classes = names.map {{ |name| Object.const_get(name) }}
methods = [*classes, Enumerator::Lazy].flat_map(&:instance_methods) - Object.instance_methods
methods += classes.flat_map {{ |each| each.singleton_methods(false) }}
require "rbconfig"
puts RUBY_VERSION, RbConfig::CONFIG.values_at("arch", "rubyhdrdir", "rubyarchhdrdir")
puts methods.join(" ")
own = [Array, Hash, String, Symbol, UnboundMethod].flat_map do |klass|
  names = klass.instance_methods - Object.instance_methods
  names.filter_map {{ |name| "#{{klass}}##{{name}}" unless klass.instance_method(name).source_location }}
end
puts own.join(" ")
"""


@dataclass(frozen=True)
class Target:
    version: str
    platform: str
    header_folders: tuple[str, ...]
    value_methods: frozenset[str]  # of the value classes, without Object's
    c_methods: tuple[str, ...]  # such as `Array#size`, of the classes that ruby/ works with

    @property
    def series(self) -> tuple[int, ...]:
        return tuple(map(int, self.version.split(".")[:2]))


def probe(ruby: str) -> Target:
    try:
        result = subprocess.run([ruby, "--disable=gems,rubyopt", "-"], input=_PROBE.encode(), capture_output=True)
    except OSError as error:
        raise PyropeError(f"cannot run `{ruby}`: {error.strerror}. Name the CRuby to build for with --ruby.") from None
    lines = result.stdout.splitlines()
    if result.returncode != 0 or len(lines) != 6:
        raise PyropeError(f"`{ruby}` is not a CRuby that works\n{result.stderr.decode(errors='replace')}".rstrip())
    version, platform, *folders = (line.decode(errors="surrogateescape") for line in lines[:4])
    if tuple(map(int, version.split(".")[:2])) < OLDEST_VERSION:
        raise PyropeError(f"`{ruby}` is Ruby {version}, and an extension needs 3.1 or newer")
    if not Path(folders[0], "ruby.h").is_file():
        raise PyropeError(
            f"the headers of Ruby {version} are not in {folders[0]}. Install them:\n"
            "  Debian, Ubuntu: sudo apt install ruby-dev\n"
            "  Fedora:         sudo dnf install ruby-devel"
        )
    return Target(
        version, platform, tuple(folders), frozenset(lines[4].decode().split()), tuple(lines[5].decode().split())
    )
