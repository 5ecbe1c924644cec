"""A binary's `$0` is the name that it was started by."""

from pathlib import Path

import pytest

from tests.commands.test_requires import write
from tests.support import assert_prints, execute, pyrope

NAMES = "p [$0, $PROGRAM_NAME, Process.argv0, __FILE__, caller_locations(0)[0].path].uniq\n"


def built(folder: Path, main: str, *flags: str) -> Path:
    write(folder, {"source/app.rb": main, "source/data": "embedded", "bin/other": ""})
    assert_prints(pyrope("build", "-O0", *flags, "app.rb", "-o", "../bin/tool", cwd=folder / "source"), "")
    return folder / "bin/tool"


def test_it_can_start_itself_again(tmp_path):
    binary = built(tmp_path, NAMES + 'system($0, "again", exception: true) if ARGV.empty?')
    assert_prints(execute("bin/tool", cwd=tmp_path), '["bin/tool"]\n' * 2)
    assert_prints(execute("tool", cwd=tmp_path, PATH=str(binary.parent)), '["tool"]\n' * 2)


def test_a_library_sees_the_name_too(tmp_path):
    binary = built(tmp_path, 'require "optparse"\nputs OptionParser.new.banner')
    assert_prints(execute(binary, cwd=tmp_path), "Usage: tool [options]\n")


def test_one_that_finds_files_by_its_name_gets_its_real_path(tmp_path):
    binary = built(tmp_path, NAMES + 'puts File.read(File.expand_path("../data", __FILE__))', "--embed", "data")
    (tmp_path / "link").symlink_to(binary)
    assert_prints(execute("./link", cwd=tmp_path), f'["{binary}"]\nembedded\n')


@pytest.mark.parametrize(
    "main",
    [
        "puts caller(0)[0][0, 6]",
        "puts File.basename($0) if File.read(__FILE__).start_with?('puts') && $0 == __FILE__",
    ],
)
def test_one_that_never_asks_or_that_reads_itself_keeps_the_name_of_its_source(tmp_path, main):
    assert_prints(execute(built(tmp_path, main), cwd=tmp_path), "app.rb\n")
