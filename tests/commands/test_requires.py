"""What `pyrope build` puts into a binary. Each binary runs elsewhere, after its sources are gone."""

import shutil
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.commands.requires import Settings, collect
from tests.support import Result, assert_prints, assert_refused, execute, pyrope, text


def write(folder: Path, files: dict[str, str]) -> Path:
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(contents)
    return folder


def build_and_run(folder: Path, files: dict[str, str], *arguments: str, gem_home: str = "") -> Result:
    project = write(folder / "project", files)
    elsewhere = write(folder / "deep/elsewhere", {"unrelated": ""})
    built = pyrope("build", "-O0", *arguments, "-o", folder / "deep/tool", cwd=project, GEM_HOME=gem_home)
    assert_prints(built, "")
    assert text(built.stderr) == ""
    shutil.rmtree(project)
    assert str(folder).encode() not in (folder / "deep/tool").read_bytes()
    return execute(folder / "deep/tool", cwd=elsewhere)


def test_every_way_to_name_a_file(tmp_path: Path) -> None:
    main = """
        $LOAD_PATH.unshift File.expand_path("../../lib", __FILE__)
        require "tool"
        require "extra"
        %w[one two].each { |name| require "tool/#{name}" }
        require_relative "../lib/driver/#{ARGV[0] || "fast"}"
        Dir[File.join(__dir__, "../plugins/*.rb")].each { |path| require path }
        autoload :Late, "tool/late"
        begin
          require "not_there"
        rescue LoadError
          p Late, $0 == __FILE__, require_relative("../lib/tool"), DATA.read, DATA.tap(&:rewind).gets
        end
    """
    names = ["lib/tool", "more/extra", "lib/tool/one", "lib/tool/two", "lib/driver/fast", "plugins/a", "plugins/b"]
    files = {f"{name}.rb": "print File.basename(__FILE__), ' '" for name in names}
    files |= {"exe/tool": main + "\n__END__\nrest", "lib/tool/late.rb": "Late = 1"}
    expected = 'tool.rb extra.rb one.rb two.rb fast.rb a.rb b.rb 1\ntrue\nfalse\n"rest"\n"\\n"\n'
    assert_prints(build_and_run(tmp_path, files, "-I", "more", "exe/tool"), expected)


def test_embedded_files_and_the_standard_library(tmp_path: Path) -> None:
    main = """
        require "json"
        send(:require, "shellwords")
        folder = File.join(__dir__, "data")
        p Dir.children(folder), Dir.glob("**/*.json", base: folder), File.size("#{folder}/a.json")
        p JSON.load_file("#{folder}/a.json"), File.exist?("#{__dir__}/secret"), "a b".shellsplit
    """
    files = {"app.rb": main, "data/a.json": "[1]", "secret": "hidden"}
    result = build_and_run(tmp_path, files, "--embed", "data/*", "--include", "shellwords", "app.rb")
    assert_prints(result, '["a.json"]\n["a.json"]\n3\n[1]\nfalse\n["a", "b"]\n')


def test_a_binary_with_embedded_files_converts_what_it_is_asked_about_once(tmp_path: Path) -> None:
    main = """
        class Both
          def to_io = (print "io "; $stdin)
          def to_path = (print "path "; "/")
        end
        %i[directory? size stat symlink? lstat].each { File.send(it, Both.new) }
    """
    result = build_and_run(tmp_path, {"app.rb": main, "data": ""}, "--embed", "data", "app.rb")
    assert_prints(result, "io io path path path ")


def test_a_binary_with_embedded_files_fails_to_start_an_empty_command(tmp_path: Path) -> None:
    main = 'p system(""), $?.exitstatus, (exec(" ") rescue $!.class)'
    result = build_and_run(tmp_path, {"app.rb": main, "data": ""}, "--embed", "data", "app.rb")
    assert_prints(result, "nil\n127\nErrno::ENOENT\n")


def test_a_binary_says_why_it_loads_no_extension_from_the_disk(tmp_path: Path) -> None:
    main = """
        File.write("late.so", "")
        begin
          require File.expand_path("etal".reverse)
        rescue LoadError => error
          p error.path, error.message.include?("late.so is a C extension, and a binary can load only")
        end
    """
    result = build_and_run(tmp_path, {"app.rb": main, "data": ""}, "--embed", "data", "app.rb")
    assert_prints(result, "nil\ntrue\n")


def test_libraries_that_read_themselves_or_name_folders(tmp_path: Path) -> None:
    main = f'require "logger"; require "tmpdir"; require "time"; "{artifacts.BUILT.parent}".size; p Logger::WARN'
    assert_prints(build_and_run(tmp_path, {"app.rb": main}, "app.rb"), "2\n")
    assert str(artifacts.BUILT).encode() not in (tmp_path / "deep/tool").read_bytes()


def test_static_binary_opens_no_library(tmp_path: Path) -> None:
    main = """
        %w[yaml zlib digest].each { require it }
        p YAML.load([1].to_yaml), Zlib.gunzip(Zlib.gzip("a")), Digest::MD5.hexdigest("a")
        p File.read("/proc/self/maps").include?(".so")
    """
    expected = '[1]\n"a"\n"0cc175b9c0f1b6a831c399e269772661"\nfalse\n'
    assert_prints(build_and_run(tmp_path, {"app.rb": main}, "--static", "app.rb"), expected)


def test_gem_checkout_beside_a_linked_folder(tmp_path: Path) -> None:
    files = {
        "tool.gemspec": 'Gem::Specification.new("tool", "1.0") { |spec| spec.files = Dir["lib/*.rb", "templates/*"]; '
        'spec.summary = "A tool"; spec.authors = ["A"] }',
        "Gemfile": "gemspec",
        "exe/tool": 'require "bundler/setup"; require "tool"',
        "lib/tool.rb": 'print File.read(File.expand_path("../templates/greeting", __dir__))',
        "templates/greeting": "hello",
    }
    (tmp_path / "lib").symlink_to(write(tmp_path / "other", {"unrelated": ""}))
    assert_prints(build_and_run(tmp_path, files, "exe/tool"), "hello")


def test_only_sources_that_read_themselves_keep_their_text(tmp_path: Path) -> None:
    files = {
        "app.rb": 'require_relative "reader"; require_relative "read"; puts File.read(__FILE__)[-3..] # one',
        "reader.rb": "def ending(path) = File.read(path)[-3..]; __FILE__.size; p File.extname(__FILE__) # private",
        "read.rb": "puts ending(__FILE__) # two",
    }
    assert_prints(build_and_run(tmp_path, files, "app.rb"), '".rb"\ntwo\none\n')
    assert b"# private" not in (tmp_path / "deep/tool").read_bytes()


def test_unresolved_requires_are_reported(tmp_path: Path) -> None:
    main = write(tmp_path, {"app.rb": 'require "set"\nrequire "absent"\nrequire ARGV[0]\n'}) / "app.rb"
    first, second = collect(main, Settings()).warnings
    assert first.endswith("app.rb:2: cannot find absent to require")
    assert "app.rb:3: cannot tell which file" in second


def test_a_computed_name_does_not_draw_in_an_unrelated_current_folder(tmp_path: Path, monkeypatch) -> None:
    write(tmp_path, {"app/app.rb": 'require "./#{ARGV[0]}"', "app/own.rb": "", "elsewhere/private.rb": ""})
    for folder, expected in ("app", {"app.rb", "own.rb"}), ("elsewhere", {"app.rb"}):
        monkeypatch.chdir(tmp_path / folder)
        assert {path.name for path, _ in collect(tmp_path / "app/app.rb", Settings()).sources} == expected


def test_syntax_error_names_the_required_file(tmp_path: Path) -> None:
    write(tmp_path, {"app.rb": 'require_relative "lib/bad"', "lib/bad.rb": "\n1 1"})
    assert_refused(pyrope("build", "app.rb", cwd=tmp_path), "lib/bad.rb:2: syntax error")


def test_the_current_folder_stays_the_users(tmp_path: Path) -> None:
    main = """
        require "./helper"
        p File.read(File.expand_path("../unrelated", __FILE__)), File.read("unrelated"), File.read("only_embedded")
        p Dir.children("."), $0 == __FILE__
    """
    files = {"app.rb": main, "helper.rb": "", "unrelated": "own", "only_embedded": "1"}
    result = build_and_run(tmp_path, files, "--embed", "*ed", "app.rb")
    assert_prints(result, '"own"\n""\n"1"\n["unrelated"]\ntrue\n')


def test_links_cycles_and_odd_names(tmp_path: Path) -> None:
    odd = 'caf\udce9 #{1} "x"'
    main = 'puts $0 == __FILE__; require_relative "link"; require_relative "shared/real"'
    real = 'require_relative "../app"; require_relative "caf\\xE9 \\#{1} \\"x\\""'
    project = write(tmp_path / "project", {"app.rb": main, "shared/real.rb": real, f"shared/{odd}.rb": "puts :odd"})
    (project / "link.rb").symlink_to("shared/real.rb")
    assert_prints(build_and_run(tmp_path, {}, "app.rb"), "true\nfalse\nodd\n")


def test_absolute_path_outlives_its_file(tmp_path: Path) -> None:
    project = write(tmp_path / "project", {"app.rb": f'$: << "{tmp_path}/project/lib"; require "a"', "lib/a.rb": "p 1"})
    binary = write(tmp_path / "far/away", {"unrelated": ""}) / "app"
    assert_prints(pyrope("build", "-O0", "app.rb", "-o", binary, cwd=project), "")
    shutil.rmtree(project)
    assert_prints(execute(binary, cwd=tmp_path), "1\n")


def test_what_the_core_requires_on_first_use_is_built_in(tmp_path: Path) -> None:
    main = r"""
        p "e\u0301".unicode_normalize.codepoints, ["\u00e9"].map(&:unicode_normalized?)
        [[1]].each(&method(:pp))
    """
    assert_prints(build_and_run(tmp_path, {"main.rb": main}, "main.rb"), "[233]\n[true]\n[1]\n")


def test_a_binary_with_files_converts_each_path_once(tmp_path: Path) -> None:
    main = """
        Named = Struct.new(:path, :calls) { def to_path = (self.calls += 1; path) }
        asked = [[File, :exist?], [File, :stat], [File, :readable?], [File, :realpath]]
        asked += [[Dir, :children], [Dir, :entries]]
        p(asked.map { |owner, name| Named.new("/", 0).tap { owner.send(name, it) }.calls })
        p File.exist?(Struct.new(:to_io).new($stdout))
    """
    result = build_and_run(tmp_path, {"app.rb": main, "data": ""}, "--embed", "data", "app.rb")
    assert_prints(result, "[1, 1, 1, 1, 1, 1]\ntrue\n")


def test_ruby_half_of_a_preloaded_library(tmp_path: Path) -> None:
    (tmp_path / "app.rb").write_text('require "pathname"\nputs Pathname("app.rb").find.to_a\n')
    assert_prints(pyrope("build", "-O0", "app.rb", cwd=tmp_path), "")
    assert_prints(execute(tmp_path / "app", cwd=tmp_path), "app.rb\n")


def test_binary_does_not_pass_for_an_interpreter(tmp_path: Path) -> None:
    assert_prints(build_and_run(tmp_path, {"app.rb": 'require "rbconfig"\nputs RbConfig.ruby\n'}, "app.rb"), "ruby\n")


def test_a_binarys_bindir_has_the_ruby_on_the_path(tmp_path: Path) -> None:
    main = 'require "rbconfig"\nsystem(File.join(*RbConfig::CONFIG.values_at("bindir", "ruby_install_name")), "-v")\n'
    write(tmp_path, {"app.rb": main, "tools/ruby": '#!/bin/sh\necho started "$@"\n'})
    (tmp_path / "tools/ruby").chmod(0o755)
    assert_prints(pyrope("build", "-O0", "app.rb", cwd=tmp_path), "")
    assert_prints(execute(tmp_path / "app", cwd=tmp_path, PATH=f"/nowhere:{tmp_path}/tools"), "started -v\n")


def test_an_embedded_folder_keeps_empty_folders_and_reports_hidden_files(tmp_path: Path) -> None:
    main = 'p Dir.glob("**/*", File::FNM_DOTMATCH, base: "#{__dir__}/data")'
    files = {"app.rb": main, "data/a": "", "data/.env": "", "data/.git/config": "", "data/empty/.keep": ""}
    files |= {"data/.named": "", "data/.manifest.json": ""}
    project = write(tmp_path / "project", files)
    built = pyrope("build", "-O0", "--embed", "data", "--embed", "**/.named", "app.rb", "-o", "../app", cwd=project)
    assert text(built.stderr).endswith("hidden files unless it names them: data/.env, data/.git\n")
    listed = '[".", ".manifest.json", ".named", "a", "empty", "empty/.keep"]\n'
    assert_prints(execute(tmp_path / "app", cwd=tmp_path), listed)


def test_the_folders_of_autoloaders(tmp_path: Path) -> None:
    application = """
        class Application < Rails::Application
          config.autoload_paths << "#{root}/extras"
          config.eager_load_paths += [Rails.root.join("jobs")]
        end
        loader.push_dir("#{__dir__}/../tools")
        loader.push_dir(ARGV[0])
    """
    code = ["config.ru", "app/models/item.rb", "config/routes.rb", "config/initializers/a.rb"]
    code += ["Rakefile", "lib/tasks/a.rake", "db/migrate/1_a.rb"]
    code += ["extras/a.rb", "jobs/a.rb", "tools/deep/a.rb"]
    files = {"app.rb": 'APP_PATH = "#{__dir__}/config/application"', "config/application.rb": application}
    project = write(tmp_path, files | dict.fromkeys([*code, "test/a.rb", "app/views/a.erb", "config/a.yml"], ""))
    graph = collect(project / "app.rb", Settings(embeds=["config/*.yml"]))
    assert {path for path, _ in graph.sources} == {project / name for name in [*files, *code]}
    computed, data = graph.warnings
    assert "application.rb:7: cannot tell which file" in computed
    assert data.endswith(f"unless --embed names them: {project}/app/views, {project}/config.ru")


def test_coverage_measures_the_files_whose_text_is_embedded(tmp_path: Path) -> None:
    main = 'require "coverage"\nCoverage.start\nrequire_relative "a"\nrequire_relative "b"\np Coverage.result.values'
    project = write(tmp_path / "project", {"app.rb": main, "a.rb": "2.times do\n  $a = 1\nend\n", "b.rb": "$b = 1\n"})
    assert_prints(pyrope("build", "-O0", "--embed", "a.rb", "app.rb", "-o", "../app", cwd=project), "")
    result = execute(tmp_path / "app", cwd=tmp_path)
    assert text(result.stdout) == "[[1, 2, nil]]\n"
    assert "Coverage cannot measure" in text(result.stderr)


def test_what_the_standard_library_evaluates_is_compiled_already(tmp_path: Path) -> None:
    main = 'require "tempfile"\nFileUtils::Verbose.mkdir("made", noop: true)\np Tempfile.new.size'
    project = write(tmp_path / "project", {"app.rb": main})
    assert_prints(pyrope("build", "-O0", "app.rb", "-o", "../app", cwd=project), "")
    assert_prints(execute(tmp_path / "app", cwd=tmp_path), "mkdir made\n0\n")
    assert str(artifacts.BUILT).encode() not in (tmp_path / "app").read_bytes()
    assert b"%evaluated/" in (tmp_path / "app").read_bytes()
