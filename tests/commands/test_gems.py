"""The real RubyGems and Bundler, under `run` and as `build` asks them. Binaries run after their gems are gone."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from pyrope.abi import artifacts
from tests.commands.test_requires import write
from tests.support import assert_prints, assert_refused, execute, pyrope, text


def specification(name, version, needs=None, folder="lib", extra=""):
    dependencies = "".join(f'spec.add_dependency("{other}", "{wanted}"); ' for other, wanted in (needs or {}).items())
    fields = f'spec.summary = "A gem"; spec.authors = ["A"]; spec.require_paths = ["{folder}"]; {dependencies}{extra}'
    return f'Gem::Specification.new("{name}", "{version}") {{ |spec| {fields} }}\n'


def gem(name, version, code="", files=None, **options):
    root = f"home/gems/{name}-{version}"
    return {
        f"home/specifications/{name}-{version}.gemspec": specification(name, version, **options),
        f"{root}/{options.get('folder', 'lib')}/{name}.rb": f'{code}\nputs "{name} {version}"\n',
        **{f"{root}/{path}": content for path, content in (files or {}).items()},
    }


def lock(*gems, sources=""):
    specs = "".join(f"    {name} ({version})\n" for name, version in gems)
    return f"{sources}GEM\n  specs:\n{specs}\nPLATFORMS\n  ruby\n\nDEPENDENCIES\n" + "".join(
        f"  {name}\n" for name, _ in gems
    )


def homes(folder):
    return {"GEM_HOME": str(folder / "home"), "GEM_PATH": str(folder / "home"), "HOME": str(folder)}


def run(folder, *arguments, **environment):
    return execute(artifacts.INTERPRETER, *arguments, cwd=folder, **homes(folder) | environment)


def build(folder, *flags, **environment):
    return pyrope("build", "-O0", *flags, "app.rb", "-o", "../app", cwd=folder, **homes(folder) | environment)


def assert_runs_and_builds(tmp_path, files, expected):
    project = write(tmp_path / "project", files)
    for script in project.rglob("*.sh"):
        script.chmod(0o750)
    assert_prints(run(project, "app.rb"), expected)
    built = build(project)
    assert (built.returncode, text(built.stderr)) == (0, "")
    shutil.rmtree(project)
    assert str(project).encode() not in (tmp_path / "app").read_bytes()
    assert_prints(execute(tmp_path / "app", cwd=tmp_path), expected)


ALL_FILES = 'spec.files = Dir["lib/*"]'
WHEELS = gem("wheel", "1.4.0", folder="lib/inner") | gem("wheel", "2.0.0") | gem("wheel", "2.0.0.rc1")


@pytest.mark.parametrize(
    ("main", "expected"),
    [
        ('require "wheel"', "wheel 2.0.0\n"),
        ('gem "wheel", "~> 1.0"\nrequire "wheel"', "wheel 1.4.0\n"),
        ('require "cart"', "wheel 1.4.0\ncart 1.0\n"),
        ('require "shellwords"', "shellwords 99.0\n"),
    ],
    ids=["newest", "asked for", "constrained", "newer than the standard library's"],
)
def test_the_version_is_the_one_that_rubygems_chooses(tmp_path, main, expected):
    others = gem("cart", "1.0", 'require "wheel"', needs={"wheel": "~> 1.0"}) | gem("shellwords", "99.0")
    assert_runs_and_builds(tmp_path, {"app.rb": main, **WHEELS, **others}, expected)


def test_queries_are_answered_from_what_was_built_in(tmp_path):
    main = """
        require "wheel"
        p Gem.loaded_specs["wheel"].version, Gem::Specification.find_by_name("wheel").full_name, gem("wheel", ">= 2")
        p Gem.find_files("wheel").first.end_with?("wheel-2.0.0/lib/wheel.rb"), Gem::Platform.local.os
        begin
          gem "absent"
        rescue Gem::LoadError => error
          p error.class
        end
    """
    expected = 'wheel 2.0.0\n#<Gem::Version "2.0.0">\n"wheel-2.0.0"\nfalse\ntrue\n"linux"\nGem::MissingSpecError\n'
    assert_runs_and_builds(tmp_path, {"app.rb": main, **WHEELS}, expected)


def test_a_gem_goes_in_whole(tmp_path):
    main = """
        require "shop"
        require "fileutils"
        require "tmpdir"
        p Shop::Till, eval(File.read("#{ROOT}/lib/shop/words.rb"))
        puts Dir.chdir("#{ROOT}/config") { [File.read("default.txt"), Dir["*"], File.basename(Dir.pwd)].inspect }
        hook = "#{ROOT}/config/hook.sh"
        p File.executable?(hook), File.open(hook) { [it.stat.ino, it.mtime] } == [File.stat(hook).ino, File.mtime(hook)]
        Dir.mktmpdir do |copy|
          FileUtils.cp_r("#{ROOT}/config", copy)
          printf("%o %s\\n", File.stat("#{copy}/config/hook.sh").mode & 0o777, File.read("#{copy}/config/default.txt"))
        end
    """
    lazy = gem("lazy", "1.0", "def lazily(owner, name) = owner.autoload(name, [owner, name].join('/').downcase)")
    files = {
        "lib/shop/till.rb": 'require "shellwords"\nShop::Till = "a b".shellsplit',
        "lib/shop/words.rb": "%w[one two]",
        "config/default.txt": "default",
        "config/hook.sh": "",
    }
    code = 'require "lazy"\nROOT = File.dirname(__dir__)\nlazily(Shop = Module.new, :Till)'
    expected = (
        'lazy 1.0\nshop 1.0\n["a", "b"]\n["one", "two"]\n["default", ["default.txt", "hook.sh"], "config"]\n'
        "true\ntrue\n750 default\n"
    )
    assert_runs_and_builds(tmp_path, {"app.rb": main, **lazy, **gem("shop", "1.0", code, files)}, expected)


def test_a_bundle(tmp_path):
    revision = "a" * 40
    fork = f"home/bundler/gems/forked-{revision[:12]}"
    sources = f"GIT\n  remote: /nowhere/forked\n  revision: {revision}\n  specs:\n    forked (1.0)\n\n"
    files = {
        "app.rb": 'require "bundler/setup"\nBundler.require\np Bundler.root == Pathname(__dir__), JSON.generate([1])',
        "Gemfile": 'gem "wheel"\ngem "forked", git: "/nowhere/forked"\ngem "json"\neval_gemfile "more.rb"',
        "more.rb": 'gem "local", path: "local"\ngem "tested", group: :test\ngem "other", platforms: :jruby',
        "Gemfile.lock": lock(("json", "2.6.1"), ("tested", "1.0"), ("wheel", "1.4.0"), sources=sources) + "  forked!\n",
        "local/local.gemspec": specification("local", "0.1"),
        "local/lib/local.rb": "puts :local # private",
        f"{fork}/forked.gemspec": specification("forked", "1.0"),
        f"{fork}/lib/forked.rb": 'puts "the fork"',
    }
    gems = WHEELS | gem("forked", "1.0") | gem("tested", "1.0")
    assert_runs_and_builds(tmp_path, files | gems, 'wheel 1.4.0\nthe fork\nlocal\ntrue\n"[1]"\n')
    assert b"# private" not in (tmp_path / "app").read_bytes()


def test_an_older_rubys_gem_does_not_hide_a_file_that_has_moved(tmp_path):
    older = gem("wheel", "1.0", files={"lib/wheel/spoke.rb": "puts :old"})
    files = {path.replace("home", ".gem/ruby/3.1.0"): content for path, content in older.items()}
    files |= gem("wheel", "2.0") | gem("wheel-spoke", "1.0", files={"lib/wheel/spoke.rb": "puts :moved"})
    project = write(tmp_path / "project", files | {"app.rb": 'require "wheel"\nrequire "wheel/spoke"'})
    environment = {"GEM_PATH": f"{project}/home:"}  # the last colon adds the default homes
    assert_prints(run(project, "app.rb", **environment), "wheel 2.0\nmoved\n")
    assert_prints(build(project, **environment), "")
    assert_prints(execute(tmp_path / "app", cwd=tmp_path), "wheel 2.0\nmoved\n")


def test_an_undecided_dependency_of_a_gem_that_was_installed_for_another_ruby(tmp_path):
    files = gem("cart", "1.0", needs={"wheel": ">= 1"}, extra='spec.required_ruby_version = "< 3.5"')
    files |= gem("wheel", "1.0") | gem("wheel", "2.0")
    assert_runs_and_builds(tmp_path, files | {"app.rb": 'require "cart"'}, "cart 1.0\n")


def test_a_locked_default_gem_of_another_ruby(tmp_path):
    files = {
        "app.rb": 'require "bundler/setup"\nBundler.require\nputs Gem.loaded_specs["tsort"].version',
        "Gemfile": 'gem "tsort"\ngem "ostruct"',
        "Gemfile.lock": lock(("ostruct", "1.0"), ("tsort", "9.1")),
        ".gem/ruby/9.0/specifications/default/tsort-9.1.gemspec": specification(
            "tsort", "9.1", extra='spec.files = ["lib/tsort.rb"]'
        ),
        ".gem/9.0/tsort.rb": "puts :theirs",
        ".gem/9.0/ostruct.rb": "puts :unwanted",
    }
    assert_runs_and_builds(tmp_path, files | gem("ostruct", "1.0"), "theirs\nostruct 1.0\n9.1\n")


@pytest.mark.parametrize(
    ("gemfile", "message"), [('gem "wheel"', "Could not find wheel-1.5.0"), ("gem", "Gemfile:2: wrong number")]
)
def test_a_bundle_that_cannot_be_set_up_stops_the_build(tmp_path, gemfile, message):
    files = {"app.rb": 'require "wheel"', "Gemfile": gemfile, "Gemfile.lock": lock(("wheel", "1.5.0")), **WHEELS}
    files["Gemfile"] = f'source "https://gems.invalid"\n{gemfile}'
    files["Gemfile.lock"] = files["Gemfile.lock"].replace("GEM\n", "GEM\n  remote: https://gems.invalid/\n")
    project = write(tmp_path / "project", files)
    assert_refused(build(project), "Gemfile", message, "bundle install")
    assert_prints(build(project, BUNDLE_GEMFILE=""), "")


def test_an_absent_gem_in_a_file_that_may_never_load_is_only_a_warning(tmp_path):
    main = 'autoload :Horn, "#{__dir__}/horn"\ndef ring = require_relative("bell")\nputs :done'
    built = build(write(tmp_path / "project", {"app.rb": main, "horn.rb": 'gem "horn"', "bell.rb": 'gem "bell"'}))
    assert all(f"warning: {name}.rb:1: Could not find '{name}'" in text(built.stderr) for name in ("horn", "bell"))
    assert_prints(execute(tmp_path / "app", cwd=tmp_path), "done\n")


def test_a_gem_that_is_absent_stops_the_build(tmp_path):
    project = write(tmp_path / "project", {"app.rb": '\ngem "wheel", "> 3"', **WHEELS})
    assert_refused(build(project), "app.rb:2: Could not find 'wheel' (> 3)")


def test_what_a_gem_autoloads_may_need_absent_gems(tmp_path):
    files = {"lib/cart/browser.rb": 'gem "absent"\nrequire "absent"'}
    cart = gem("cart", "1.0", 'autoload :Browser, File.expand_path("cart/browser", __dir__)', files)
    assert_runs_and_builds(tmp_path, {"app.rb": 'require "cart"', **cart}, "cart 1.0\n")


def test_a_child_process_gets_the_embedded_files_that_it_is_given(tmp_path):
    code = '$stdout.sync = true\nsystem("cat", "#{__dir__}/a.txt")\nsystem("#{__dir__}/b.sh", "b")'
    cart = gem("cart", "1.0", code, {"lib/a.txt": "a\n", "lib/b.sh": "#!/bin/sh\necho $1"})
    assert_runs_and_builds(tmp_path, {"app.rb": 'require "cart"', **cart}, "a\nb\ncart 1.0\n")


def test_under_another_rubys_bundle_exec(tmp_path):
    files = {"Gemfile": 'gem "wheel", "~> 1.0"', "other/bundler/setup.rb": "raise", "other/bundler.rb": "raise"}
    setup = str(write(tmp_path, files | WHEELS) / "other/bundler/setup")
    outer = {"RUBYOPT": f"-r{setup}", "BUNDLER_SETUP": setup, "RUBYLIB": str(tmp_path / "other")}
    assert_prints(
        run(tmp_path, "-rwheel", "-e", 'require "bundler"', BUNDLER_VERSION="4.0.99", **outer), "wheel 1.4.0\n"
    )


def test_constants_that_need_no_require(tmp_path):
    main = 'p Gem::BUNDLED_GEMS::SINCE["csv"], DidYouMean::SpellChecker.new(dictionary: ["wheel"]).correct("whel")'
    assert_runs_and_builds(tmp_path, {"app.rb": main}, '"3.4.0"\n["wheel"]\n')


def test_loaded_features_can_be_read_unless_they_are_the_users(tmp_path):
    main = """
        require "wheel"
        require "shellwords"
        require_relative "own"
        p File.read($LOADED_FEATURES.grep(/shellwords/).first).include?("module Shellwords")
        File.read($LOADED_FEATURES.last)
    """
    assert_prints(build(write(tmp_path / "project", {"app.rb": main, "own.rb": "", **WHEELS})), "")
    result = execute(tmp_path / "app", cwd=tmp_path)
    assert text(result.stdout) == "wheel 2.0.0\ntrue\n"
    assert "own.rb (the binary has only its compiled code: add the text with --embed)" in text(result.stderr)


def test_a_gem_finds_data_by_the_script_that_calls_it(tmp_path):
    code = """
        def view
          script = File.expand_path(caller_locations[0].path)
          puts File.read("#{File.dirname(script)}/view"), File.readlines(script).last
        end
    """
    files = {"app.rb": 'require "web"\nview\n__END__\ninline', "view": "a view", **gem("web", "1.0", code)}
    assert_prints(build(write(tmp_path / "project", files), "--embed", "view"), "")
    assert_prints(execute(tmp_path / "app", cwd=Path("/")), "web 1.0\na view\ninline\n")


def test_a_missing_file_among_mocks(tmp_path):
    main = 'require "wheel"; def stub(name) = nil; public :stub; begin; require "absent"; rescue LoadError; p $!; end'
    expected = "wheel 2.0.0\n#<LoadError: cannot load such file -- absent>\n"
    assert_prints(run(write(tmp_path, WHEELS), "-e", main), expected)


def test_only_a_gem_loads_rubygems(tmp_path):
    main = 'require "json"; require "uri"; require "tempfile"; p $LOADED_FEATURES.grep(/rubygems/)'
    assert_prints(run(write(tmp_path, WHEELS), "-e", main), "[]\n")


def test_an_interpreter_without_its_library(tmp_path):
    copy = shutil.copy(artifacts.INTERPRETER, tmp_path)
    assert "cannot load such file -- uri (LoadError)" in text(execute(copy, "-ruri", "-e", "1", cwd=tmp_path).stderr)


def test_installing_a_bundle_of_local_sources(tmp_path):
    files = {
        "app.rb": 'require "bundler/setup"\nBundler.require(:default, :test)',
        "Gemfile": '\ufeffgem "near", path: "near"\r\ngem "far", git: "#{__dir__}/far", group: :test\r\n',
        **{f"{name}/lib/{name}.rb": f"puts :{name}" for name in ("near", "far")},
        **{f"{name}/{name}.gemspec": specification(name, "1.0", extra=ALL_FILES) for name in ("near", "far")},
    }
    project = write(tmp_path / "my café", files)
    for command in ("init", "add .", "-c user.name=A -c user.email=a@a.invalid commit -m First"):
        assert execute("git", *command.split(), cwd=project / "far").returncode == 0
    installed = run(project, "-S", "bundle", "install")
    assert installed.returncode == 0, text(installed.stdout + installed.stderr)
    assert_prints(build(project), "")
    assert_prints(execute(tmp_path / "app", cwd=tmp_path), "near\nfar\n")
    assert "café".encode() not in (tmp_path / "app").read_bytes()


def test_optional_gems_go_in_and_theirs_are_named(tmp_path):
    cart = gem("cart", "1.0", files={"lib/cart/fancy.rb": 'require "paint"'})
    paint = gem("paint", "1.0", files={"lib/paint/rims.rb": 'require "wheel"'})
    project = write(tmp_path / "project", {"app.rb": 'require "cart"', **cart, **paint, **WHEELS})
    assert "which are left out: wheel." in text(build(project).stderr)
    assert build(project, "--include", "wheel").stderr == b""


def test_a_gem_does_not_draw_in_the_users_files(tmp_path):
    nosy = gem("nosy", "1.0", 'def load_all = Dir["*.rb"].each { |name| require File.expand_path(name) }')
    project = write(tmp_path / "project", {"app.rb": 'require "nosy"', "private.rb": ":confidential", **nosy})
    assert_prints(build(project), "")
    assert b"confidential" not in (tmp_path / "app").read_bytes()


@pytest.fixture
def server(tmp_path):
    """A gem server on the loopback interface, with the files of a folder."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{listener.server_port}"
        listener.shutdown()


INDEX = """
    require "rubygems/package"
    spec = Gem::Package.new("served/gems/spin-1.0.gem").spec
    File.binwrite("served/quick/Marshal.4.8/spin-1.0.gemspec.rz", Gem.deflate(Marshal.dump(spec)))
    { "specs" => [spec], "latest_specs" => [spec], "prerelease_specs" => [] }.each do |name, specs|
      Zlib::GzipWriter.open("served/#{name}.4.8.gz") { it << Marshal.dump(specs.map { |each| each.name_tuple.to_a }) }
    end
"""


def test_building_installing_and_running_a_gem(tmp_path: Path, server):
    extra = 'spec.files = Dir["**/*"]; spec.executables = ["spin"]'
    files = {
        "spin/spin.gemspec": specification("spin", "1.0", extra=extra),
        "spin/bin/spin": "#!/usr/bin/env ruby\nputs RUBY_DESCRIPTION[/\\w+/]",
        "Gemfile": f'source "{server}"\ngem "spin"',
        "served/gems/.keep": "",
        "served/quick/Marshal.4.8/.keep": "",
    }
    write(tmp_path, files)

    def succeeds(*arguments):
        result = run(tmp_path, *arguments, no_proxy="127.0.0.1")
        assert result.returncode == 0, text(result.stdout + result.stderr)
        return text(result.stdout)

    succeeds("-C", "spin", "-S", "gem", "build", "spin.gemspec", "-o", "../served/gems/spin-1.0.gem")
    succeeds("-e", INDEX)
    assert "Installing spin 1.0" in succeeds("-S", "bundle", "install")
    assert succeeds("-S", "bundle", "exec", "spin") == "pyrope\n"
    assert succeeds("-S", "bundle", "exec", "ruby", "-e", "p Gem.loaded_specs.key?('spin')") == "true\n"
    shutil.rmtree(tmp_path / "home")
    assert "1 gem installed" in succeeds("-S", "gem", "install", "--clear-sources", "--source", server, "-N", "spin")
    assert succeeds("home/bin/spin") == "pyrope\n"


def test_only_the_newest_copy_of_a_gem_has_its_plugin_loaded(tmp_path):
    newer = {f"other/{path}": content for path, content in gem("wheel", "2.0").items()}
    plugins = {"home/plugins/wheel_plugin.rb": "puts 1\n", "other/home/plugins/wheel_plugin.rb": "puts 2\n"}
    project = write(tmp_path, gem("wheel", "1.0") | newer | plugins)
    assert_prints(run(project, "-e", "Gem.load_plugins", GEM_PATH=str(project / "other/home")), "2\n")


def test_a_trained_binary_holds_what_its_gems_evaluate_but_no_secret(tmp_path):
    code = """
        %w[front rear].each { |side| Object.class_eval("def #{side}_axle = [__FILE__, '#{side} axle']", __FILE__, 1) }
        eval "KEY = '#{ENV["KEY"]}'", nil, __FILE__
    """
    app = 'require "cart"\np rear_axle, KEY'
    project = write(tmp_path / "project", {"app.rb": app, **gem("cart", "1.0", code)})
    assert build(project, "-O1", "--train", "", KEY="hunter2correct").returncode == 0
    content = (tmp_path / "app").read_bytes()
    assert b"rear_axle" in content
    assert b"hunter2" not in content
    expected = 'cart 1.0\n["/<pyrope>/gems/cart-1.0/lib/cart.rb", "rear axle"]\n"other"\n'
    assert_prints(execute(tmp_path / "app", cwd=tmp_path, KEY="other"), expected)
