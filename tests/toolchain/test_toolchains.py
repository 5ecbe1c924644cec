import shlex
import sys

import pytest

from pyrope.backend.effort import Effort
from pyrope.toolchain.toolchains import choose_toolchain
from tests.support import assert_prints, execute


@pytest.mark.parametrize("effort", Effort)
def test_clang_as_cc_takes_the_flags_of_each_effort(effort, tmp_path, monkeypatch):
    monkeypatch.setenv("CC", shlex.join([sys.executable, "-m", "ziglang", "clang"]))
    toolchain = choose_toolchain()
    (tmp_path / "one.c").write_text("int one(void) { return 1; }\n")
    flags = toolchain.compile_flags([*effort.value, *toolchain.link_time_flags])
    assert_prints(execute(*toolchain.command, *flags, "-Werror", "-c", "one.c", cwd=tmp_path), "")
