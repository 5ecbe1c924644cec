"""RubyGems' answers from earlier runs spare a script loading it, and never outlast what they depend on."""

import shutil
import time

import pytest

from tests.commands.test_gems import gem, run
from tests.commands.test_image_cache import SETTLING_SECONDS
from tests.commands.test_requires import write
from tests.support import assert_prints

APP = """
gem "wheel", "1.0" if ARGV.include?("pin")
require "cart"
begin; require "horn"; rescue LoadError => error; puts error.message; end
require "wheel"
puts $LOAD_PATH.grep(/home/).map { File.basename(File.dirname(it)) }.join(" ")
puts $LOADED_FEATURES.grep(/rubygems.rb/).empty? ? "remembered" : "asked"
require "bell" if ARGV.include?("bell")
p Gem.loaded_specs.values.map(&:full_name), $LOAD_PATH.grep(/home/).size if ARGV.include?("name")
"""
CASES = ["plain", "named", "pinned", "installed", "removed", "added", "odd"]


def printed(how, wheel="2.0", horn="cannot load such file -- horn"):
    return f"cart 1.0\n{horn}\nwheel {wheel}\ncart-1.0 wheel-{wheel}\n{how}\n"


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    """One for each case, made together so that they wait only once."""
    files = {"app.rb": APP, **gem("cart", "1.0", needs={"wheel": ">= 1"}), **gem("bell", "1.0")}
    files |= gem("wheel", "1.0") | gem("wheel", "2.0")
    made = {case: write(tmp_path_factory.mktemp(case), files) for case in CASES}
    time.sleep(SETTLING_SECONDS)
    return made


def start(folder, *arguments):
    return run(folder, "app.rb", *arguments, XDG_CACHE_HOME=str(folder / "cache"))


def warmed(folder):
    assert_prints(start(folder), printed("asked"))
    assert_prints(start(folder), printed("remembered"))
    return folder


def test_a_new_question_goes_to_rubygems(projects):
    assert_prints(start(warmed(projects["plain"]), "bell"), printed("remembered") + "bell 1.0\n")


def test_rubygems_has_the_gems_active_once_it_is_named(projects):
    assert_prints(start(warmed(projects["named"]), "name"), printed("remembered") + '["cart-1.0", "wheel-2.0"]\n2\n')


def test_a_version_that_one_run_pins_does_not_bind_the_next(projects):
    folder = warmed(projects["pinned"])
    assert b"wheel 1.0\n" in start(folder, "pin").stdout
    assert_prints(start(folder), printed("remembered"))


def test_a_newer_version_is_seen(projects):
    folder = write(warmed(projects["installed"]), gem("wheel", "3.0"))
    assert_prints(start(folder), printed("asked", wheel="3.0"))


def test_a_removed_version_is_not(projects):
    folder = warmed(projects["removed"])
    (folder / "home/specifications/wheel-2.0.gemspec").unlink()
    shutil.rmtree(folder / "home/gems/wheel-2.0")
    assert b"wheel 1.0\n" in start(folder).stdout


def test_a_file_that_is_added_to_a_gem_is_seen(projects):
    folder = write(warmed(projects["added"]), {"home/gems/bell-1.0/lib/horn.rb": 'puts "toot"'})
    assert b"toot\n" in start(folder).stdout


def test_a_program_may_put_anything_among_the_loaded_gems(projects):
    folder = write(projects["odd"], {"app.rb": 'require "bell"\nGem.loaded_specs["rake"] = nil\nrequire "stringio"'})
    assert_prints(start(folder), "bell 1.0\n")
