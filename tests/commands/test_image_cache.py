"""The bytecode that `pyrope-ruby` keeps between runs: never stale, and never a secret."""

import os
import time
from pathlib import Path

from pyrope.abi import artifacts
from tests.commands.test_requires import write
from tests.support import assert_prints, execute

SETTLING_SECONDS = 3.1


def run(folder: Path, **environment: str):
    return execute(artifacts.INTERPRETER, "app.rb", cwd=folder, XDG_CACHE_HOME=str(folder / "cache"), **environment)


def cached_bytes(folder: Path) -> bytes:
    return b"".join(each.read_bytes() for each in (folder / "cache/pyrope/images").iterdir())


def test_an_edit_shows_though_it_keeps_the_size_and_the_time(tmp_path):
    write(tmp_path, {"app.rb": 'require_relative "part"', "part.rb": "p 1 # a comment"})
    part = tmp_path / "part.rb"
    status = part.stat()
    assert_prints(run(tmp_path), "1\n")
    time.sleep(SETTLING_SECONDS)
    assert_prints(run(tmp_path), "1\n")
    assert_prints(run(tmp_path), "1\n")
    for number in (2, 3):
        part.write_text(f"p {number} # a comment")
        os.utime(part, ns=(status.st_atime_ns, status.st_mtime_ns))
        assert_prints(run(tmp_path), f"{number}\n")


def test_only_evaluated_text_of_known_words_is_stored(tmp_path):
    part = """
        %w[left right].each { |side| Object.class_eval "def #{side}_side = :#{side}" }
        eval "KEY = '#{ENV["KEY"]}'"
        eval "CARD = #{ENV["CARD"]}"
    """
    app = 'require_relative "part"; p left_side, KEY, CARD, eval(ENV["LATER"])'
    write(tmp_path, {"app.rb": app, "part.rb": part})
    for key in ("hunter2correct", "a8f3c1d9e2"):
        result = run(tmp_path, KEY=key, CARD="4111111111", LATER="'left right left'")
        assert_prints(result, f':left\n"{key}"\n4111111111\n"left right left"\n')
        stored = cached_bytes(tmp_path)
        assert b"def left_side" in stored
        assert [each for each in (key, "4111111111", "left right left") if each.encode() in stored] == []


def test_the_same_text_means_something_else_among_other_variables(tmp_path):
    part = """
        def name = :method
        def plain = eval("name", nil, "text", 1)
        def first(name, other) = eval("name", nil, "text", 1)
        def second(other, name) = eval("name", nil, "text", 1)
        p plain, first(1, 2), second(1, 2), (1..2).map { eval("[__FILE__, __LINE__]", nil, "f#{it}", it) }
    """
    write(tmp_path, {"app.rb": 'require_relative "part"', "part.rb": part})
    for _ in range(2):
        assert_prints(run(tmp_path), ':method\n1\n2\n[["f1", 1], ["f2", 2]]\n')


def test_a_file_that_is_added_to_an_installed_gem_is_found(tmp_path):
    app = """
        $LOAD_PATH << File.expand_path("home/gems/a-1/lib")
        require "a"
        File.write("home/gems/a-1/lib/b.rb", "p :b")
        require "b"
    """
    write(tmp_path, {"app.rb": app, "home/gems/a-1/lib/a.rb": "p :a", "home/specifications/a-1.gemspec": ""})
    assert_prints(run(tmp_path), ":a\n:b\n")


def test_a_file_that_is_loaded_again_and_again_leaves_no_classes(tmp_path):
    app = 'class Base; end\n200.times { load "./part.rb", true }\nGC.start\np Base.subclasses.size < 50'
    write(tmp_path, {"app.rb": app, "part.rb": "class Part < Base; def size = 1; end"})
    assert_prints(run(tmp_path), "true\n")
