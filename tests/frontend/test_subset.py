"""The translator keeps Python's meaning within the subset, and refuses the rest by file and line."""

import re
from pathlib import Path

import pytest

from pyrope.frontend.selfhost.program import Program, UntranslatableError
from pyrope.frontend.selfhost.translator import translate


def translated(folder: Path, source: str) -> str:
    (folder / "sample.py").write_text(source)
    return translate(Program(folder, "sample", external=set()))


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("if items: pass", "a condition of type list"),
        ("while count: pass", "a condition of type int"),
        ("value = data or data", "a condition of type bytes"),
        ("value = 'text'", "a str literal"),
        ("value = 1.5", "a float literal"),
        ("value = count / 2", "this operator"),
        ("value = count + (count > 1)", "this operator on int and bool"),
        ("value = data < data", "an ordering"),
        ("value = items[::2]", "a slice with a step"),
        ("value = b'%5d' % count", "the format %5"),
        ("value = sorted(items)", "this call of sorted"),
        ("items.sort()", "the method sort"),
        ("value = data.index(data)", "the method index on bytes"),
        ("yield count", "a Yield expression"),
        ("with data: pass", "this With statement"),
        ("global other", "this Global statement"),
        ("def inner(*rest: int) -> None: pass", "`*` and `**` parameters"),
        ("def inner(rest: list[int] = []) -> None: pass", "a default that is not a constant"),
        ("sample(data=data, count=count, items=items)", "keyword arguments that are not in the order"),
    ],
)
def test_refuses_statement(tmp_path: Path, statement: str, reason: str) -> None:
    source = f"def sample(count: int, data: bytes, items: list[int]) -> None:\n    pass\n    {statement}\n"
    with pytest.raises(UntranslatableError, match=rf"sample\.py:3: cannot translate .*{re.escape(reason)}"):
        translated(tmp_path, source)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import os", "this statement at the top level"),
        ("from os import path", "an import from os"),
        ("COUNT = 1", "this statement at the top level"),
        ("class Sample(list): pass", "the base class list"),
        ("class Sample: count = 1", "this member of a class"),
    ],
)
def test_refuses_definition(tmp_path: Path, source: str, reason: str) -> None:
    with pytest.raises(UntranslatableError, match=rf"sample\.py:1: cannot translate {reason}"):
        translated(tmp_path, source)


def test_types_choose_the_operation(tmp_path: Path) -> None:
    source = "def first(data: bytes, rows: list[bytes]) -> int:\n    return data[0] + len(rows[0]) + len(rows)\n"
    assert "return ((data.getbyte(0) + rows[0].bytesize) + rows.size)" in translated(tmp_path, source)


def test_long_match_uses_a_table(tmp_path: Path) -> None:
    cases = "".join(f"        case {number}:\n            return {number}\n" for number in range(10, 18))
    ruby = translated(tmp_path, f"def pick(key: int) -> int:\n    match key:\n{cases}    return 0\n")
    assert "CASES_0 = {10 => 0, 11 => 1," in ruby
    assert "same_scalar?" not in ruby
