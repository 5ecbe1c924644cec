"""The C API, through sample.c. Each `.out` is CRuby's, with that file compiled for it."""

import shutil
from pathlib import Path

import pytest

from pyrope.abi import artifacts
from pyrope.errors import PyropeError
from pyrope.packaging.capi_table import exports_of
from pyrope.toolchain import c_compiler
from tests.support import assert_matches_recorded, build, each_in_each_mode, execute, interpret, programs_in, text

HERE = Path(__file__).parent
STRICT_FLAGS = ("-Wall", "-Werror", f"-I{artifacts.CAPI_INCLUDE}")


def compile_c(*arguments: str | Path) -> None:
    result = execute(*c_compiler.command(), *STRICT_FLAGS, *arguments, cwd=HERE)
    assert result.returncode == 0, text(result.stderr)


@pytest.fixture(scope="module")
def library_folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("sample")
    compile_c("-O2", "-shared", "-fPIC", "sample.c", "-o", folder / "sample.so")
    return folder


@each_in_each_mode(programs_in(HERE), ["run", "run+gc", "run+tiers"])
def test_program(program: Path, mode: str, library_folder: Path, tmp_path: Path) -> None:
    stress = mode.partition("+")[2]
    environment = {"RUBYLIB": str(library_folder), **({"PYROPE_STRESS": stress} if stress else {})}
    if stress == "tiers":
        environment |= {"PYROPE_DISABLE_JIT": "0", "XDG_CACHE_HOME": str(tmp_path)}
    assert_matches_recorded(interpret(program, **environment), program)


@pytest.mark.parametrize("language", [("c", "-std=c99"), ("c++", "-std=c++11")])
def test_all_headers_compile(language: tuple[str, str], tmp_path: Path) -> None:
    if language[0] == "c++" and not shutil.which("c++"):
        pytest.skip("needs a C++ compiler")
    headers = sorted(path.relative_to(artifacts.CAPI_INCLUDE) for path in artifacts.CAPI_INCLUDE.glob("ruby/*.h"))
    source = tmp_path / "all.c"
    source.write_text("".join(f'#include "{name}"\n' for name in [*headers, HERE / "sample.c"]))
    compile_c("-fsyntax-only", "-x", *language, source)


def test_interpreter_exports_all_that_is_declared() -> None:
    exported = text(execute("nm", "-D", "--defined-only", artifacts.INTERPRETER, cwd=HERE).stdout).split()
    assert set(artifacts.CAPI_SYMBOLS.read_text().split()) - set(exported) == set()


def test_binary_with_no_extension_has_none_of_the_api(tmp_path: Path) -> None:
    program = tmp_path / "app.rb"
    program.write_text("puts 1\n")
    assert b"rb_ary_join" not in build(program, tmp_path, "-O0", "-g").read_bytes()


def test_ruby_with_the_wrong_types_is_refused(tmp_path: Path) -> None:
    source = tmp_path / "arrays.rb"
    source.write_text("#: (VALUE, long) -> void\ndef self.rb_ary_drop(array) = nil\n")
    with pytest.raises(PyropeError, match="rb_ary_drop"):
        exports_of(source)
