"""Differences that are not reported. Each pattern is searched for in `CASE => CRUBY'S OUTCOME <> PYROPE'S`."""

import re

# Pyrope gives the answer that CRuby documents.
_FAULTS_OF_CRUBY = [
    r"^\(-\d{19,}\)\.truncate",  # moves a step towards zero
    r"^\(\S+\.\.\S+\)\.sum\(",  # makes a Float of any initial value but an Integer
    r"\.step\(.* => .*\d\.\d.* <> [^.]*(\d{19}|\d/\d)",  # counts in Floats where a bignum or a Rational is exact
    r'@"\) => !ArgumentError: @ outside',  # takes a last "@" as "@1"
    r"^watch\(encoded.*\.scrub!?\(.* => !",  # checks the replacement only until it knows the text to be valid
    r"ungetc\(\(-[12]\)\)",  # takes these for bytes
    r"\.grapheme_clusters => .* <> .*\\x",  # drops an unfinished character
    r"^Math\.log\(.*,\(?1(\.0)?\)",  # NaN
    r'^Time\.new\(.*"(UTC|Z|-00:00)"\) => ',  # keeps February 30
    r"\.lazy.*each_with_index\(&",  # loses the items
    r"^BigDecimal.*(\.round\(.*:up\) => -?0\.0 |\.to_digits => \"0\.)",  # drops a small number, or its sign
    r'\.tr(_s)?!?\("\^.*,".*[^ -~]',  # writes one byte of a multibyte character
    r"\.coerce\(Complex.* => \[\(\(",  # nests Rationals
    r"\(2\*\*63-1\)\)\) => ",  # overflows at a Range's end
    r"\{[^{}]*=>\(-\d\).*\.tally|\.tally\(.*=>\(-\d\)",  # refuses a negative count
]

# docs/compatibility.md lists these.
_KNOWN_LIMITS = [
    r"invalid pattern in look-behind|never ending recursion|\(\?~|is not allowed in lookarounds",
    r":(filter|collect)!?> of ",
    r'[aA]",5e-324',
    r'_message.* => (?P<text>".*")(US-ASCII|ASCII-8BIT) <> (?P=text)[\w-]*$',
    r'^Pathname\.new\("//|^File\.absolute_path\(("//|.*,"/"\+"/)',
    r"character buffered IO",
    r"(2(\.0)?\*\*6\d|1e15|1e16|1e23).*( => !(Range|Index|NoMemory)Error| => .*array size too big| <> !NoMemoryError)",
]

_PATTERN = re.compile("|".join(_FAULTS_OF_CRUBY + _KNOWN_LIMITS))


def is_tolerated(source: str, expected: str, actual: str) -> bool:
    return bool(_PATTERN.search(f"{source} => {expected} <> {actual}"))
