"""Writes values as Ruby source, for the tables that an extension carries."""

import re
from importlib.resources import files

from pyrope.analysis.program.classes import Symbol


def resource(name: str) -> bytes:
    return files("pyrope.extension").joinpath(name).read_bytes()


def bridge_reference(bridge_name: str) -> bytes:
    return b"::PyropeExtensions::" + bridge_name.encode()


def ruby_string(text: bytes) -> bytes:
    return b'"%b"' % re.sub(rb'[^ -~]|["\\#]', lambda match: b"\\x%02x" % match[0][0], text)


def ruby_symbol(name: bytes) -> bytes:
    return b":" + ruby_string(name)


def ruby_value(value: object) -> bytes:
    match value:
        case None:
            return b"nil"
        case int():
            return str(value).lower().encode()
        case str():
            return ruby_string(value.encode(errors="surrogateescape"))
        case bytes():
            return ruby_string(value) + b".b"
        case Symbol():
            return b":" + ruby_value(value.name)
        case dict():
            return ruby_value(list(value.items())) + b".to_h"
    assert isinstance(value, list | tuple)
    return b"[%b]" % b", ".join(map(ruby_value, value))
