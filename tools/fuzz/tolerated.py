"""Differences that are not reported. Each pattern is searched for in `CASE => CRUBY'S OUTCOME <> PYROPE'S`."""

import re

# CRuby's answer is corrupt data, so Pyrope gives the one that CRuby documents.
_FAULTS_OF_CRUBY = [
    r"^\(-\d{19,}\)\.truncate",  # changes a negative bignum that has no digits to drop
    r"\.grapheme_clusters => .* <> .*\\x",  # drops an unfinished character
    r'\.tr(_s)?!?\("\^.*,".*[^ -~]',  # writes one byte of a multibyte character
    r"\.coerce\(Complex.* => \[\(\(",  # makes a Rational whose numerator is a Rational
    r"\(2\*\*63-1\)\)\) => ",  # overflows at a Range's end
    r"\(2\*\*62-1\)\)?\.step.* => .*-46116860184273879\d\d",  # wraps round to negative numbers
    r"\.cycle\(.*2\*\*6[23].* => .*> of -\d",  # gives a negative size
    r'Integer\(".{12,}\\x00.* => :?-?\d{19,} <> ',  # ignores all after a NUL, if the number is a bignum
    # A UTF-32 unit of 2**31 or more passes for a character.
    r'encoded\("(?:(?:\\x..|\\.|[^\\"]){4})*\\x[89A-F].[^"]*", "UTF-32BE"',
    r'encoded\("(?:(?:\\x..|\\.|[^\\"]){4})*(?:\\x..|\\.|[^\\"]){3}\\x[89A-F].[^"]*", "UTF-32LE"',
    # `each_byte` forgets to flush a write, so it reads stale bytes and the data lands at another offset.
    r"^with_file.*x\.(write|print|puts|putc|printf|<<)\(.*x\.each_byte",
    # A line outgrows its limit, if that is shorter than the separator and falls on the separator's last byte.
    r'^with_file.*x\.(gets|readlines?|each_line)\("[^"]{2,}",\(?[12]\)?[,)]',
    # Single bytes of text that was converted to a dummy encoding pass for its characters.
    r'^with_file.*set_encoding\("[^"]*","UTF-(16|32)"\).*x\.(each_char|getc|readchar)',
]

# CRuby's answer depends on state that the program cannot see, and Pyrope gives the other of its two answers.
_HIDDEN_STATE = [
    # With nothing to replace, it checks the replacement only if it has not yet scanned the text.
    r"\.scrub!?\(.* => !Encoding::Compat[^\t]*\tthen \[(?P<kept>.*?)( frozen)?\] <> (?P=kept)( frozen)?\t",
    # An interrupted `sort!` leaves an Array partly sorted only if its items lie outside the object.
    r"\.sort!\(&spy.* => !IOError: enough\tthen .* <> !IOError: enough\tthen ",
]

# The outcome depends on how much memory there is, or differs only in wording.
_KNOWN_LIMITS = [
    r'_message.* => (?P<text>".*")(US-ASCII|ASCII-8BIT) <> (?P=text)[\w-]*$',
    r"(2(\.0)?\*\*6\d|1e15|1e16|1e23).*( => !(Range|Index|NoMemory)Error| => .*array size too big| <> !NoMemoryError)",
]

_PATTERN = re.compile("|".join(_FAULTS_OF_CRUBY + _HIDDEN_STATE + _KNOWN_LIMITS))


def is_tolerated(source: str, expected: str, actual: str) -> bool:
    return bool(_PATTERN.search(f"{source} => {expected} <> {actual}"))
