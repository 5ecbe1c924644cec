"""Numbers that Ruby or Python repeats from the runtime's C, under a comment "As in runtime/FILE", agree with it."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MIRROR = re.compile(r'As in (runtime/[\w/]+\.[ch])\.(?:""")?\n\n?((?: *[A-Z_\d]+ = \d+\n)+)')
MIRRORS = {
    f"{path.relative_to(ROOT)} {original}": (ROOT / original, re.findall(r"(\w+) = (\d+)", block))
    for pattern in ("core/**/*.rb", "lib/**/*.rb", "src/pyrope/**/*.py")
    for path in sorted(ROOT.glob(pattern))
    for original, block in MIRROR.findall(path.read_text())
}


def numbers_in(path: Path) -> dict[str, int]:
    text = re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)
    numbers = {name: int(value) for name, value in re.findall(r"#define (\w+) (\d+)\n", text)}
    for body in re.findall(r"\benum\b[\w ]*\{(.*?)\}", text, re.DOTALL):
        value = -1
        for name, given, shift in re.findall(r"([A-Z]\w*)(?: = (\d\w*)(?: << (\d+))?)?", body):
            numbers[name] = value = int(given, 0) << int(shift or 0) if given else value + 1
    return numbers


@pytest.mark.parametrize(("original", "copies"), MIRRORS.values(), ids=MIRRORS)
def test_copy_agrees(original: Path, copies: list[tuple[str, str]]) -> None:
    numbers = numbers_in(original)
    for name, value in copies:
        assert int(value) in [number for each, number in numbers.items() if f"_{each}".endswith(f"_{name}")], name
