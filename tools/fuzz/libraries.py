"""The smaller native libraries."""

from tools.fuzz.grammar import Rules, calls, damaged, joined, lines

_YAML_TEXTS = [
    b"a: 1\nb:\n  - x\n  - {c: 2.5, d: ~}\n",
    b"--- &x\n- *x\n- !ruby/symbol a\n- 'q'\n- \"\\u00e9\"\n",
    b"%YAML 1.1\n---\n? a\n: |\n  text\nb: >-\n  c\n...\n",
]

RULES: Rules = {
    "markup": joined([*"<>&\"';#x%+ 019aFé~*\udcff", "&amp;", "&lt", "&#", "&#x", "%E9", "%2", "1114112"], 7),
    "yaml_text": damaged(_YAML_TEXTS, [bytes([byte]) for byte in b":-[]{},&*!|>'\"#? \n\t\xff"]),
    "deflated": damaged([b"x\x9cKLJ\x06\x00\x02M\x01'"], [b"\x00", b"\xff", b"x"], 2),
}

TOPICS = {
    "library": calls("CGI", "escape|unescape|escapeHTML|unescapeHTML|escapeURIComponent|unescapeURIComponent($markup!)")
    + lines("""
        CGI.escapeHTML($string)
        ERB::Util.html_escape($value)
        YAML.unsafe_load($yaml_text)
        YAML.dump($tree)
        Zlib.inflate($deflated)
        Zlib.inflate(Zlib.deflate($string!,$small?))
        Zlib.crc32($string!?,$integer!?)
        Zlib::GzipReader.new(StringIO.new(Zlib.gzip($string))).then{[it.gets($separator?,$count?),it.read($small?)]}
        Random.new($integer!).then{[it.rand($range),it.bytes($small),it.rand]}
    """),
}
