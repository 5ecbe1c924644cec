"""Writes values as Ruby source, for the tables that an extension carries."""

import re
from collections.abc import Iterable
from importlib.resources import files


def resource(name: str) -> bytes:
    return files("pyrope.extension").joinpath(name).read_bytes()


def bridge_reference(bridge_name: str) -> bytes:
    return b"::PyropeExtensions::" + bridge_name.encode()


def ruby_string(text: bytes) -> bytes:
    return b'"%b"' % re.sub(rb'[^ -~]|["\\#]', lambda match: b"\\x%02x" % match[0][0], text)


def ruby_symbol(name: bytes) -> bytes:
    return b":" + ruby_string(name)


def ruby_list(items: Iterable[bytes]) -> bytes:
    return b"[%b]" % b", ".join(items)


def ruby_symbols(names: Iterable[bytes]) -> bytes:
    return ruby_list(map(ruby_symbol, names))
