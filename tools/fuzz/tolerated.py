"""Differences that are not reported. Each pattern is searched for in `CASE => CRUBY'S OUTCOME <> PYROPE'S`."""

import re

# CRuby's answer is corrupt data, so Pyrope gives the one that CRuby documents.
_FAULTS_OF_CRUBY = [
    r"^\(-\d{19,}\)\.truncate",  # changes a negative bignum that has no digits to drop
    r"\.grapheme_clusters => .* <> .*\\x",  # drops an unfinished character
    r'\.tr(_s)?!?\("\^.*,".*[^ -~]',  # writes one byte of a multibyte character
    r"\.coerce\(Complex.* => \[\(\(",  # makes a Rational whose numerator is a Rational
    r"\(2\*\*63-1\)\)\) => ",  # overflows at a Range's end
]

# The outcome depends on how much memory there is, or differs only in wording.
_KNOWN_LIMITS = [
    r'_message.* => (?P<text>".*")(US-ASCII|ASCII-8BIT) <> (?P=text)[\w-]*$',
    r"(2(\.0)?\*\*6\d|1e15|1e16|1e23).*( => !(Range|Index|NoMemory)Error| => .*array size too big| <> !NoMemoryError)",
]

_PATTERN = re.compile("|".join(_FAULTS_OF_CRUBY + _KNOWN_LIMITS))


def is_tolerated(source: str, expected: str, actual: str) -> bool:
    return bool(_PATTERN.search(f"{source} => {expected} <> {actual}"))
