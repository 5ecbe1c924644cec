"""The parsers of `format`, `pack`, regexps, Marshal and JSON."""

from tools.fuzz.grammar import Grower, Rules, damaged, joined, lines, listed, quote, words

_PACK_LETTERS = [*"aAZbBhHuMmUwcCsSiIlLqQjJnNvVdDfFeEgGxX@"]
_REGEXP_ATOMS = words(r"""a a a b b c A é ß k . . \d \w \W \s \h \b \B ^ $ \A \z \Z \G \K \R \X \n \1 \2 \k<n> \g<1>
    [ab] [^a] [a-c] [^\W] [[:alpha:]] [[:^upper:]] [a-z&&[^b]] [\d-] []a] [é-ü] \p{L} \p{^Lower} \P{Alpha} \x61 \u00e9
    \u{61} \141 \0 \cA \e \. \- { } ] (?i) (?#c) \x20""")
_REGEXP_GROUPS = words("( ( ( (?: (?: (?<n> (?= (?! (?<= (?<! (?> (?i: (?m: (?x: (?-i: (?a: (?u: (?~ (?(1)")
_REGEXP_REPEATS = words("* + ? *? +? ?? *+ ++ {2} {1,2} {,2} {2,} {1,2}? {2}? {2}+ {0} {2,1} **")
_REGEXP_NOISE = words(
    r"( ) [ ] [^ \ - & && { } , ? * + | < > ' : = ! # ^ 1 9 a k g p u x c C- M- (? [: :] \k \p{ \u{ é"
)
_JSON_TEXTS = [
    b'{"a": [1, -2.5e3, true, false, null], "b": {"c": "d"}}',
    b'["\\u00e9\\ud83d\\ude00\\n\\"\\/", "\xc3\xa9", 0, -0, -0.0, 1E+2, 12345678901234567890123]',
    b"/* c */ [NaN, Infinity, -Infinity] // d\n",
    b'\n{\n"a":1,\n"a":[[[]]],"":{}}',
    b'"text"',
    b"12.5",
]
_MARSHALLED = [
    b"[\ni\x06i\x02\xe8\x03i\xfaTF",
    b'[\x08I"\x06a\x06:\x06ETI"\x06b\x06;\x00F@\x06',
    b"}\x06:\x06af\x081.5i\x06",
    b"l+\n\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00",
    b"S:\tPair\x07:\x06ai\x06:\x06b0",
    b"S:\nPoint\x07:\x06xi\x06:\x06y0",
    b"o:\nRange\x08:\texclF:\nbegini\x06:\x08endi\x07",
    b"U:\rRational[\x07i\x06i\x07",
    b"U:\x0cComplex[\x07i\x06i\x07",
    b"I/\x06a\x01\x06:\x06EF",
    b"e:\x0bMarkedC:\tList[\x06c\tText",
    b'I"\x06a\x06:\rencoding"\x0bEUC-JP',
    b'Iu:\tTime\r \x00\x19\xc0\x00\x00\x00\x00\x06:\tzoneI"\x08UTC\x06:\x06EF',
    b"[\x07m\x0bMarkedC:\tHash{\x00",
]


def _regexp(grower: Grower, depth: int) -> str:
    random = grower.random
    parts = []
    for _ in range(random.randint(1, 3)):
        is_group = depth > 0 and random.random() < 0.35
        part = f"{random.choice(_REGEXP_GROUPS)}{_regexp(grower, depth - 1)})" if is_group else ""
        parts.append(part or random.choice(_REGEXP_ATOMS))
        parts.append(random.choice([random.choice(_REGEXP_REPEATS), random.choice(["|", "", ""]), "", ""]))
    return "".join(parts)


def _directive(grower: Grower, letters: str) -> str:
    random = grower.random
    flags = "".join(random.choices("-+0# ", k=random.choice([0, 0, 1, 1, 2, 3])))
    width, precision = random.choice(["", "", "1", "8", "25"]), random.choice(["", "", ".", ".0", ".2", ".17", ".30"])
    return quote(f"%{flags}{width}{precision}{random.choice(letters)}".encode())


def _bytes(grower: Grower) -> str:
    random = grower.random
    data = bytes(
        random.choice([0, 1, 32, 65, 127, 128, 255, random.randrange(256)]) for _ in range(random.randint(0, 18))
    )
    return f"{quote(data)}.b"


RULES: Rules = {
    "integer_format": lambda grower: _directive(grower, "diuxXobB"),
    "float_format": lambda grower: _directive(grower, "ffeEgGaA"),
    "text_format": lambda grower: _directive(grower, "sspc"),
    "wild_format": joined([*"%%%%%-+0# *.15dsfxcé\n\0", "1$", "2$", "<a>", "{a}", "<", "{", "%%", "9999999999"], 6),
    "pack_directive": lambda grower: quote(
        (
            grower.random.choice(_PACK_LETTERS) + grower.random.choice(["", "", "*", "*", "0", "1", "2", "3", "9"])
        ).encode()
    ),
    "pack_template": joined([*_PACK_LETTERS, *"**0123<>!_ \n#%y\0", "s>", "l!<", "99999999999999999999"], 4),
    "bytes": _bytes,
    "armoured": joined([*"AQaz09+/= \n#M`!", "==", "=\n", "=41", "=\r\n", "YWJj", "é"], 8),
    "regexp_source": lambda grower: quote(_regexp(grower, 2).encode()),
    "wild_regexp_source": joined(_REGEXP_NOISE, 6, 1),
    "regexp_options": words("0 0 0 0 1 1 2 4 16 32"),
    "subject": joined([*"aaaabbbcAB1 \néÉßkK-", "ab", "ss"], 7),
    "tree": words("$leaf $leaf $branch $fork"),
    "branch": listed("$tree", 2),
    "fork": listed("$leaf=>$tree", 2, "{}"),
    "leaf": words("$integer $float $string $string $symbol nil true"),
    "dumpable": lines("""
        $tree
        $number
        $range
        $time
        $date
        $decimal
        $regexp
        $hash
        $set
        $record
        Point.new($leaf,$leaf)
        marked(Text.new($string))
        marked($array).extend(Marked)
        cyclic($items)
        $leaf.then{[it,it,{it=>1},{it=>2}]}
        [{"a"=>1},{+"a"=>2},$dumpable,$dumpable]
        $hash.compare_by_identity
        ArgumentError.new($short)
        [Text,Marked]
    """),
    "marshalled": damaged(
        _MARSHALLED, [bytes([byte]) for byte in b'\x00\x01\x02\x06\x07\x08\xfa\xff0Ti:;"I[{@flouUSCe/c']
    ),
    "json_text": damaged(_JSON_TEXTS, [*(bytes([byte]) for byte in b'[]{},:"\\/*-+.eE019 \n\tu\x00\xff'), b"\\ud800"]),
    "json_reading": words("""symbolize_names:true allow_nan:true max_nesting:2 freeze:true decimal_class:BigDecimal
        allow_trailing_comma:true object_class:Table array_class:List allow_duplicate_key:false"""),
    "json_writing": words("""allow_nan:true max_nesting:1 script_safe:true ascii_only:true strict:true indent:"\\t"
        space:"_" space_before:"_" object_nl:"\\n" array_nl:"\\n" depth:2"""),
}

TOPICS = {
    "format": lines("""
        format($integer_format,$integer!)
        format($integer_format,$real)
        format($float_format,$float!)
        format($float_format,$real)
        format($text_format,$string!)
        format($text_format,$integer)
        format($short+$text_format,$short)
        format($wild_format,$item?,$item?,$item?)
        format($wild_format,a:$item)
    """),
    "pack": lines("""
        [$integer!,$integer?,$integer?].pack($pack_directive)
        [$string!].pack($pack_directive)
        [$float].pack($pack_directive)
        [$leaf,$leaf,$leaf].pack($pack_directive+$pack_directive,buffer:$short!?)
        [$small,$small,$short].pack($pack_template)
        $bytes.unpack($pack_directive+$pack_directive)
        $bytes.unpack($pack_template,offset:$index!?)
        $string.unpack1($pack_directive)
        $armoured.unpack(%w[m m0 M u].fetch($count%4))
    """),
    "regexp": lines("""
        Regexp.new($regexp_source,$regexp_options).match($subject)
        Regexp.new($regexp_source,$regexp_options).then{|r|[$subject,$subject,$subject].map{it.scan(r)}}
        Regexp.new($regexp_source,$regexp_options).then{[it.inspect,it.to_s,it.names]}
        Regexp.new($wild_regexp_source,$regexp_options).match($subject)
        Regexp.new($string).match($string)
        Regexp.union($pattern!,$pattern?)
        Regexp.escape($string!)
        $regexp.match($string)&.then{[it.offset($group),it.values_at($group,$span),it[$index,$index],it.inspect]}
    """),
    "marshal": lines("""
        Marshal.dump($dumpable)
        Marshal.load(Marshal.dump($dumpable),freeze:$flag?)
        Marshal.load("\\4\\b"+$marshalled)
    """),
    "json": lines("""
        JSON.parse($json_text)
        JSON.parse($json_text,$json_reading)
        JSON.parse($string!)
        JSON.generate($tree,$json_writing,$json_writing?)
        JSON.pretty_generate($tree)
        JSON.generate([$plain_float,$plain_float,$plain_float])
        $dumpable.to_json
    """),
}
