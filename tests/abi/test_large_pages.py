"""Some arm64 kernels have pages of 64 KB, which is two of the heap's."""

from pyrope.toolchain import c_compiler
from tests.support import CHECKOUT, assert_prints, execute

PROGRAM = """
#include <stdio.h>
#include <string.h>
#include "platform/memory.h"

enum { LARGE = 1 << 16, SMALL = LARGE / 2, COUNT = 6 };
static _Alignas(LARGE) char memory[COUNT][SMALL];

int getpagesize(void) { return LARGE; }
int madvise(void *start, size_t size, int advice) {
  return (size_t)start % LARGE ? -1 : !memset(start, 0, (size + LARGE - 1) & -LARGE);
}

int main(void) {
  for (int first = 0; first < 2; first++) {
    for (int count = 1; count < 5; count++, puts("")) {
      memset(memory, 1, sizeof memory);
      memory_discard(memory[first], count * SMALL);
      for (int index = 0; index < COUNT; index++) printf("%d", memory[index][0] | memory[index][SMALL - 1]);
    }
  }
}
"""


def test_discarding_memory_spares_its_neighbours(tmp_path):
    (tmp_path / "main.c").write_text(PROGRAM)
    flags = [*c_compiler.COMPILE_FLAGS, f"-I{CHECKOUT}/runtime", "-Wl,--gc-sections"]
    sources = ["main.c", CHECKOUT / "runtime/platform/memory.c"]
    assert_prints(execute(*c_compiler.command(), *flags, *sources, cwd=tmp_path), "")
    rows = [("1" * first + "0" * count).ljust(6, "1") for first in range(2) for count in range(1, 5)]
    assert_prints(execute(tmp_path / "a.out", cwd=tmp_path), "\n".join([*rows, ""]))
