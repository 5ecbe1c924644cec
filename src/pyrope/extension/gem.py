"""A gem around an extension, which loads the plain source where the extension does not fit."""

from pathlib import Path

from pyrope.extension.target import Target


def gem_files(name: str, source: bytes, extension: bytes, target: Target) -> dict[Path, bytes]:
    """`name` has only letters, digits, `_` and `-`."""
    series = ".".join(target.version.split(".")[:2])
    loader = f"""\
# Written by `pyrope ext --gem`.
fits = RUBY_DESCRIPTION.start_with?("ruby ") && RUBY_VERSION.start_with?("{series}.") &&
       RbConfig::CONFIG["arch"] == "{target.platform}"
begin
  require_relative fits ? "{name}/{name}.so" : "{name}/{name}.rb"
rescue LoadError => error
  raise unless fits && error.message.include?("{name}.so")

  require_relative "{name}/{name}.rb"
end
"""
    return {
        Path(f"lib/{name}.rb"): loader.replace("fits =", 'require "rbconfig"\n\nfits =', 1).encode(),
        Path(f"lib/{name}/{name}.rb"): source,
        Path(f"lib/{name}/{name}.so"): extension,
    }


def gemspec(name: str) -> bytes:
    return f"""\
Gem::Specification.new do |spec|
  spec.name = "{name}"
  spec.version = "0.1.0"
  spec.summary = "{name}.rb, compiled by Pyrope"
  spec.authors = ["Unknown"]
  spec.files = Dir["lib/**/*", base: __dir__].reject {{ |path| File.directory?(File.join(__dir__, path)) }}
end
""".encode()
