"""The docs' links lead somewhere, and their walk through the compiler shows what it really prints."""

import re
from pathlib import Path

import pytest

from tests.support import CHECKOUT, pyrope, text

PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")])


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page: Path) -> None:
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_one_method_from_ruby_to_c(tmp_path: Path) -> None:
    section = (CHECKOUT / "docs/architecture.md").read_text().split("## One method")[1].split("\n## ")[0]
    source, *listings = re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)
    (tmp_path / "triangle.rb").write_text(source)
    for flag, listing in zip(["--dump=insns", "--dump=ssa", "-S"], listings, strict=True):
        printed = text(pyrope("build", flag, "triangle.rb", cwd=tmp_path).stdout)
        for part in listing.split("  ...\n"):
            assert part in printed
            printed = printed.partition(part)[2]
