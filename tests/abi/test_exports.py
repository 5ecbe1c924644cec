import pytest

from pyrope.abi import exports
from pyrope.errors import PyropeError


def test_ruby_gets_constants_and_members_as_literals():
    source = b"kind == Abi::METHOD_WRITER && flags & Abi::CONSTANT_DEPRECATED != 0 && MyAbi::X"
    assert exports.with_numbers(source, "a.rb") == b"kind == 3 && flags & 2 != 0 && MyAbi::X"


def test_an_unknown_name_is_an_error_with_its_place():
    with pytest.raises(PyropeError, match=r"core/a.rb:2: .* `METHOD_WRITTEN`"):
        exports.with_numbers(b"# one\nAbi::METHOD_WRITTEN\n", "core/a.rb")
