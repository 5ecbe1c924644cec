"""The rules that topics share: values near the edges."""

from tools.fuzz.grammar import Grower, Rules, joined, lines, listed, quote, words

_ASCII = [*"aabbzZA90 1-._^\\\n\t\0", "ab", "\r\n", "\n\n", "  ", "a-z"]
_CHARACTERS = [*_ASCII, *_ASCII, *"ééßİǅ日あ😀ΣЯ\u0301\u00a0\u200d"]
_STRAY_BYTES = [b"\xff", b"\x80", b"\xe3\x81", b"\xc3", b"\xf0\x9f", b"\xd8", b"\xed\xa0\x80"]
_CODECS = {
    "BINARY": "utf-8",
    "US-ASCII": "ascii",
    "ISO-8859-1": "latin-1",
    "Windows-1251": "cp1251",
    "Shift_JIS": "shift_jis",
    "EUC-JP": "euc_jp",
    "UTF-16LE": "utf-16-le",
    "UTF-32BE": "utf-32-be",
}


def _text(grower: Grower, most: int, codec: str, breakage: float) -> str:
    random = grower.random
    pieces = [piece.encode(codec, "ignore") for piece in random.choices(_CHARACTERS, k=random.randint(0, most))]
    if random.random() < breakage:
        pieces.insert(random.randint(0, len(pieces)), random.choice(_STRAY_BYTES))
    return quote(b"".join(pieces))


def _string(grower: Grower, most: int) -> str:
    if grower.random.random() < 0.8:
        return _text(grower, most, "utf-8", 0.06)
    encoding, codec = grower.random.choice(list(_CODECS.items()))
    return f'encoded({_text(grower, most, codec, 0.1)}, "{encoding}")'


def _integer(grower: Grower) -> str:
    random = grower.random
    bits = random.choice([3, 3, 10, 31, 32, 53, 62, 63, 64, 100, 200])
    magnitude = random.choice([random.getrandbits(bits), 2**bits + random.randint(-1, 1), 5 * 10 ** (bits // 3)])
    return str(magnitude) if random.random() < 0.6 else f"({-magnitude})"


def _float(grower: Grower) -> str:
    random = grower.random
    scaled = random.random() * 10.0 ** random.randint(-20, 20)
    extreme = random.random() * 10.0 ** random.randint(-320, 308)
    magnitude = random.choice([scaled, scaled, extreme, random.randrange(1000) / 8, random.randrange(100000) / 1000])
    return repr(magnitude) if random.random() < 0.6 else f"({-magnitude!r})"


RULES: Rules = {
    "small": [f"({number})" if number < 0 else str(number) for number in [*range(-7, 10), 0, 1, 1, 2, 2, 3, -1]],
    "count": words("0 1 1 2 2 3 4 7"),
    "huge": words("(2**62-1) (2**62) (-2**62) (2**63-1) (2**63) (-2**63) (2**64) (-2**64)"),
    "index": [*["$small"] * 20, "$huge", "1.9", "like(:to_int,$small)"],
    "bound": [*["$small"] * 12, "nil", "nil", "nil", "$huge"],
    "span": words("($bound..$bound) ($bound...$bound)"),
    "flag": words("true false nil"),
    "plain_integer": _integer,
    "integer": words("$small $plain_integer $plain_integer"),
    "plain_float": _float,
    "odd_float": words("""0.0 (-0.0) 1.0 (-1.0) 0.5 2.5 0.1 Float::NAN Float::INFINITY (-Float::INFINITY) Float::MAX
        Float::MIN 5e-324 (2.0**53) (2.0**62) (2.0**63) (-2.0**63) 1e15 1e16 1e23"""),
    "float": words("$plain_float $plain_float $odd_float"),
    "rational": words("Rational($small,3) Rational($small,2) Rational($small) Rational($integer,$integer.abs+1)"),
    "real": words("$integer $float $rational"),
    "complex": words("Complex($real,$real) Complex($small,$small) Complex($real,0) Complex($small,$float)"),
    "number": words("$integer $integer $float $float $rational $complex"),
    "string": lambda grower: _string(grower, 8),
    "short": lambda grower: _string(grower, 2),
    "ascii": joined(_ASCII, 6),
    "symbol": words(':a :b :c :"+" :"a=" :"a\\x20b" :é :""'),
    "encoding": [f'"{name}"' for name in ["UTF-8", "UTF-8", "UTF-16BE", "UTF-16", "UTF-7", *_CODECS]],
    "regexp": words(r"""/a/ /\b/ /./m /(\w)(\d)?/ // /\s+/ /^/ /$/ /[[:alpha:]]+/i /(?<x>b|z)/ /é/ /\G./ /a*/ /(?=a)/
        /(?<=a)./ /\xFF/n /(a)|(b)/ /\z/ /.\K./ /\X/"""),
    "pattern": words("$regexp $short"),
    "item": [*["$small"] * 6, *words('1.0 2.5 nil "a" "b" :a [$small,$small] [] [[$small]] true 2r (2**64)')],
    "items": listed("$item", 6),
    "integers": listed("$small", 8),
    "reals": listed("$real", 5),
    "strings": listed("$short", 4),
    "pairs": listed("[$item,$item]", 4),
    "array": words("$items $items $integers $integers $integers $reals $strings $pairs"),
    "plain_hash": listed("$item=>$item", 5, "{}"),
    "hash": [*["$plain_hash"] * 6, "Hash.new(7).update($plain_hash)", "Table[$plain_hash]", "{a:1,b:2}"],
    "any": lines("""
        nil
        true
        $small
        $huge
        $odd_float
        $rational
        Complex(1,0)
        $short
        $symbol
        $integers
        ({a: 1})
        $span
        /a/
        Integer
        like(:to_int,$item)
        like(:to_str,$item)
        like(:to_ary,$item)
        like(:to_f,1.5)
    """),
    "test": words("spy{true} spy{nil} spy{|x|x.to_s<'3'} spy{|x|x.to_s.size.odd?} spy{|_,y|y} ->(_,y){y} ->(x){x}"),
    "map": words("spy{|x|x} spy{|x|x.to_s} spy{|x|x.to_s.size} spy{|*x|x} spy{|x,y|[y,x]} spy{$item} ->(x,y){[y,x]}"),
    "order": words("spy{|x,y|y<=>x} spy{|x,y|x.to_s<=>y.to_s} spy{$item}"),
}
