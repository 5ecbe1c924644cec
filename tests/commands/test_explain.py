"""`pyrope explain`."""

from html.parser import HTMLParser
from pathlib import Path

import pytest

from tests.support import pyrope, text

SOURCE = """\
def square(x) = x * x

def total(count)
  sum = 0.0
  count.times { |i| sum += square(i) }
  sum
end

def measure(things)
  things.each { |thing| Marshal.load(thing).extent }
end

def peek(n)
  binding.local_variable_get(:n) # </code><script>alert(1)</script> & \x1b[2J
end

def unused = 1

total(1000)
1000.times { measure(ARGV) }
1000.times { peek(it) }
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("explain")
    (path / "app.rb").write_text(SOURCE)
    return path


@pytest.fixture(scope="module")
def sections(folder: Path) -> list[str]:
    result = pyrope("explain", "app.rb", cwd=folder)
    assert result.returncode == 0, text(result.stderr)
    return text(result.stdout).split("\n\n")


def section_of(sections: list[str], method: str) -> str:
    return next(section for section in sections if section.startswith((f"Object#{method}", method)))


def test_tells_what_is_predicted_inlined_and_unboxed(sections: list[str]) -> None:
    section = section_of(sections, "total")
    assert section.startswith("Object#total(count: Integer) -> Float  app.rb:3, native")
    assert "inlined    Integer#times, Object#square" in section
    assert "sum" in section.splitlines()[1].removeprefix("  unboxed: ").split(", ")


def test_tells_why_code_is_slow(sections: list[str]) -> None:
    assert "extent: the receiver's class is not predicted" in section_of(sections, "measure")
    assert "`binding` at line 14 needs its frame" in section_of(sections, "peek")
    assert "peek: Object#peek stays on the VM" in section_of(sections, "<main>")
    assert "no call of it is seen" in section_of(sections, "unused")


def test_puts_the_worst_first(sections: list[str]) -> None:
    order = [sections.index(section_of(sections, method)) for method in ["measure", "peek", "square"]]
    assert order == sorted(order)


def test_keeps_control_characters_from_the_terminal(sections: list[str]) -> None:
    assert "</script> & ?[2J" in section_of(sections, "peek")


class Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self.texts: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.add(tag)

    def handle_data(self, data: str) -> None:
        self.texts.append(data)


def test_page_keeps_the_source_as_text(folder: Path) -> None:
    assert pyrope("explain", "app.rb", "--html", "app.html", cwd=folder).returncode == 0
    page = Page()
    page.feed((folder / "app.html").read_text())
    assert "script" not in page.tags
    assert set(filter(None, SOURCE.split("\n"))) <= {each.removesuffix("\n") for each in page.texts}


def test_page_does_not_replace_the_source(folder: Path) -> None:
    result = pyrope("explain", "app.rb", "--html", "app.rb", cwd=folder)
    assert (result.returncode, (folder / "app.rb").read_text()) == (1, SOURCE)
    assert "the program's source" in text(result.stderr)
