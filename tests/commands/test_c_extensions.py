"""Gems with C extensions: compiled by `run`, `build` and `gem install`, and linked into binaries."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.commands import test_gems
from tests.commands.test_gems import gem, specification
from tests.commands.test_requires import write
from tests.support import assert_prints, assert_refused, execute, text

RECIPE = 'spec.extensions = ["ext/extconf.rb"]'
# Each gem has a global function and an Init function of the same names.
SOURCE = """
    #include <ruby.h>
    %s
    long answer(void) { return %s; }
    static VALUE ask(VALUE self) { return LONG2NUM(answer()); }
    void Init_native(void) { rb_define_global_function("%s", ask, 0); }
"""


def extension(name, answer="42", checks="", preamble=""):
    note = 'File.write(ENV["COMPILED"], "x", mode: "a")'
    return {
        "ext/extconf.rb": f'require "mkmf"\n{note}\n{checks}\ncreate_makefile("{name}/native")\n',
        "ext/native.c": SOURCE % (preamble, answer, name),
    }


def c_gem(name, code="", **details):
    """As CRuby installs it, with a shared library that must never be loaded."""
    files = extension(name, **details) | {f"lib/{name}/native.so": "CRuby's Init_native", "ext/native.o": "CRuby's"}
    return gem(name, "1.0", code or f'require "{name}/native"', files, extra=RECIPE)


def places(folder):
    return {"XDG_CACHE_HOME": str(folder.parent / "cache"), "COMPILED": str(folder.parent / "compiled")}


def run(folder, *arguments):
    return test_gems.run(folder, *arguments, **places(folder))


def build(folder, *flags):
    return test_gems.build(folder, *flags, **places(folder))


def compilations(folder):
    return len((folder.parent / "compiled").read_text())


def test_gems_that_cruby_installed_are_compiled_once_and_linked_apart(tmp_path):
    gems = c_gem("one", answer="1") | c_gem("two", 'require_relative "two/native"', answer="2")
    main = 'require "bundler/setup"\nBundler.require\np one, two, require("one/native.so")'
    project = write(tmp_path / "project", {"app.rb": main, "Gemfile": 'gem "one"\ngem "two"', **gems})
    expected = "one 1.0\ntwo 1.0\n1\n2\nfalse\n"
    assert run(project, "-S", "bundle", "lock").returncode == 0
    with ThreadPoolExecutor() as pool:
        for result in pool.map(lambda _: run(project, "app.rb"), range(2)):
            assert_prints(result, expected)
    assert build(project).stderr == b""
    assert compilations(project) == 2
    shutil.rmtree(project)
    shutil.rmtree(tmp_path / "cache")
    assert str(tmp_path).encode() not in (tmp_path / "app").read_bytes()
    assert_prints(execute(tmp_path / "app", cwd=tmp_path), expected)


def test_what_an_extension_was_built_from_stays_out(tmp_path):
    leftovers = ["ports/archives/library.tar.gz", "ports/host/bin/tool", "ext/tmp/library/README", "ext/mkmf.log"]
    files = extension("spin") | dict.fromkeys([*leftovers, "ext/words.txt", "ports/host/share/table"], "")
    code = 'Dir.chdir("#{__dir__}/..") { puts Dir["{ext,ports}/**/*"].select { File.file?(it) } }'
    project = write(tmp_path / "project", {"app.rb": 'require "spin"', **gem("spin", "1.0", code, files, extra=RECIPE)})
    build(project)
    expected = "ext/extconf.rb\next/words.txt\nports/host/share/table\nspin 1.0\n"
    assert_prints(execute(tmp_path / "app", cwd=tmp_path), expected)


def test_a_gem_is_installed_with_its_objects_apart(tmp_path):
    checks = 'have_func("rb_ary_push") && !have_func("rb_absent") or abort'
    made = 'File.write("made.rb", "puts :made"); $INSTALLFILES = { "./made.rb" => "$(RUBYLIBDIR)" }'
    files = extension("spin", checks=f"{checks}\n{made}")
    files["spin.gemspec"] = specification("spin", "1.0", extra=f'{RECIPE}; spec.files = Dir["ext/*"]')
    project = write(tmp_path / "project", files)
    assert run(project, "-S", "gem", "build", "spin.gemspec").returncode == 0
    installed = run(project, "-S", "gem", "install", "--local", "-N", "spin-1.0.gem")
    assert installed.returncode == 0, text(installed.stdout + installed.stderr)
    (library,) = (project / "home").rglob("*.so")
    assert "4.0.0-pyrope-" in str(library)
    assert_prints(run(project, "-e", 'require "spin/native"; require "spin/made"; p spin'), "made\n42\n")
    assert compilations(project) == 1


def test_a_dependency_whose_version_is_not_yet_chosen(tmp_path):
    older = gem("one", "0.9", extra=RECIPE)
    cart = gem("cart", "1.0", 'require "one"', needs={"one": ">= 0"})
    project = write(tmp_path / "project", {**c_gem("one"), **older, **cart})
    assert_prints(run(project, "-e", 'require "cart"; p one'), "one 1.0\ncart 1.0\n42\n")


def test_an_edit_to_a_local_gem_is_compiled(tmp_path):
    files = {f"near/{path}": content for path, content in extension("near").items()}
    files |= {"near/near.gemspec": specification("near", "1.0", extra=RECIPE), "Gemfile": 'gem "near", path: "near"'}
    project = write(tmp_path / "project", {"app.rb": 'require "bundler/setup"\nrequire "near/native"\np near', **files})
    assert_prints(run(project, "app.rb"), "42\n")
    write(project / "near", extension("near", answer="7"))
    assert build(project).stderr == b""
    assert_prints(execute(tmp_path / "app", cwd=tmp_path), "7\n")


def test_the_users_own_extension_and_what_its_c_requires(tmp_path):
    answer = '(rb_require("shellwords"), 5)'
    files = {"app.rb": 'require_relative "ext/native"\np own, "a b".shellsplit', **extension("own", answer)}
    project = write(tmp_path / "project", files)
    assert run(project, "-C", "ext", "extconf.rb").returncode == 0
    assert execute("make", cwd=project / "ext").returncode == 0
    assert_prints(run(project, "app.rb"), '5\n["a", "b"]\n')
    assert build(project).stderr == b""
    (project / "ext/native.so").write_text("CRuby's")
    assert "native.so was compiled for another Ruby" in text(run(project, "app.rb").stderr)
    assert_prints(execute(tmp_path / "app", cwd=tmp_path), '5\n["a", "b"]\n')


def test_c_reads_embedded_files(tmp_path):
    answer = 'fgetc(fopen(getenv("DATA"), "r")) + lseek(open(getenv("DATA"), O_RDONLY), 0, SEEK_END)'
    files = {"app.rb": 'require "peek"\nENV["DATA"] = "#{__dir__}/data"\np peek', "data": "abc"}
    project = write(tmp_path / "project", files | c_gem("peek", answer=answer, preamble="#include <fcntl.h>"))
    assert build(project, "--embed", "data").stderr == b""
    assert_prints(execute(tmp_path / "app", cwd=tmp_path), "peek 1.0\n100\n")


def test_a_system_library_is_listed_or_taken_in(tmp_path):
    details = {"answer": "compressBound(0) > 0", "checks": 'have_library("z")', "preamble": "#include <zlib.h>"}
    project = write(tmp_path / "project", {"app.rb": 'require "zip"\np zip', **c_gem("zip", **details)})
    for flags, message in ([], "pyrope: the binary needs libz.so.1 (zip)\n"), (["--static"], ""):
        assert text(build(project, *flags).stderr) == message
        assert_prints(execute(tmp_path / "app", cwd=tmp_path), "zip 1.0\n1\n")
    assert "no dynamic section" in text(execute("readelf", "--dynamic", "app", cwd=tmp_path).stdout)


def test_an_optional_gem_adds_no_system_library(tmp_path):
    details = {"answer": "compressBound(0) > 0", "checks": 'have_library("z")', "preamble": "#include <zlib.h>"}
    gems = c_gem("zip", **details) | gem("packer", "1.0", 'def pack = require("zip")')
    project = write(tmp_path / "project", {"app.rb": 'require "packer"', **gems})
    assert "zip's C extension is left out" in text(build(project).stderr)
    assert "libz" not in text(execute("readelf", "--dynamic", "app", cwd=tmp_path).stdout)
    assert text(build(project, "--include", "zip").stderr) == "pyrope: the binary needs libz.so.1 (zip)\n"


@pytest.mark.parametrize(
    ("details", "message"),
    [
        ({"answer": "rb_absent()"}, "uses parts of CRuby's C API that Pyrope lacks: rb_absent"),
        ({"answer": "rb_hidden()", "preamble": "long rb_hidden(void);"}, "that Pyrope lacks: rb_hidden"),
        ({"answer": "mistake"}, "mistake"),
        ({"checks": 'have_library("absent") or abort "libabsent is missing"'}, "  libabsent is missing\n"),
    ],
    ids=["undeclared API", "unlinked API", "compiler error", "system library"],
)
def test_a_failure_names_the_gem_the_cause_and_the_log(tmp_path, details, message):
    project = write(tmp_path / "project", {"app.rb": '\nrequire "bad"', **c_gem("bad", **details)})
    result = build(project)
    assert_refused(result, "the C extension of bad-1.0", message, "required from app.rb:2")
    assert Path(text(result.stderr).partition("The log is ")[2].splitlines()[0]).is_file()
    assert_refused(run(project, "app.rb"), "the C extension of bad-1.0", message, "LoadError")


def test_a_gem_with_no_folder_does_not_disturb_other_requires(tmp_path):
    main = 'begin\n  require "absent"\nrescue LoadError => error\n  puts error.message\nend'
    files = {"app.rb": main, "home/specifications/bare-1.0.gemspec": specification("bare", "1.0", extra=RECIPE)}
    assert_prints(run(write(tmp_path / "project", files), "app.rb"), "cannot load such file -- absent\n")


def test_a_gem_may_do_without_its_extension(tmp_path):
    able = c_gem("able", 'begin; require "able/native"; rescue LoadError; end', answer="rb_absent()")
    late = c_gem("late", 'autoload :Core, "late/core"', answer="rb_absent()")
    late["home/gems/late-1.0/lib/late/core.rb"] = 'require "late/native"'
    project = write(tmp_path / "project", {"app.rb": 'require "able"\nrequire "late"\nCore', **able, **late})
    warning = text(build(project).stderr)
    assert "warning: the C extension of late-1.0" in warning
    assert "able" not in warning.replace(str(tmp_path), "")
    result = execute(tmp_path / "app", cwd=tmp_path)
    assert text(result.stdout) == "able 1.0\nlate 1.0\n"
    assert "late/native (it is a C extension of the gem late-1.0" in text(result.stderr)


def test_a_precompiled_gem_needs_its_source(tmp_path):
    full_name = f"fat-1.0-{text(run(tmp_path, '-e', 'print Gem::Platform.local').stdout)}"
    files = {
        "app.rb": 'require "fat"\np fat',
        f"home/specifications/{full_name}.gemspec": specification("fat", "1.0", extra="spec.platform = 'current'"),
        f"home/gems/{full_name}/lib/fat.rb": 'require "fat/4.0/native"',
        f"home/gems/{full_name}/lib/fat/4.0/native.so": "CRuby's Init_native",
    }
    project = write(tmp_path / "project", files)
    for result in run(project, "app.rb"), build(project):
        assert_refused(result, full_name, "pyrope-ruby -S gem install fat -v 1.0 --platform ruby")
    write(project, c_gem("fat"))
    assert_prints(run(project, "app.rb"), "42\n")
    assert build(project).stderr == b""
    assert_prints(execute(tmp_path / "app", cwd=tmp_path), "42\n")


def test_calls_that_give_up_the_lock(tmp_path):
    project = shutil.copytree(Path(__file__).with_name("blocking"), tmp_path / "project")
    expected = (project / "app.out").read_text()
    assert run(project, "extconf.rb").returncode == 0
    assert execute("make", cwd=project).returncode == 0
    assert_prints(run(project, "app.rb"), expected)
    assert build(project).stderr == b""
    assert_prints(execute(tmp_path / "app", cwd=tmp_path, PYROPE_STRESS="gc"), expected)
