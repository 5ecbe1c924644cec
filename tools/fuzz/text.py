"""Strings, Symbols, encodings, StringIO and StringScanner."""

from tools.fuzz.grammar import Rules, calls, joined, steps, words

_SCANNER_STEPS = """
    scan|scan_until|skip|skip_until|match?|check|check_until|exist?($pattern!) getch|get_byte|scan_byte|peek_byte
    scan_full|search_full($pattern,$flag,$flag) peek|pos=($index!) []($group!) values_at($group,$group) <<($short!)
    unscan|rest|rest_size|eos?|bol?|charpos|pre_match|post_match|matched_size|captures|named_captures|size|inspect
    reset|terminate|scan_integer scan_integer(base:16) string=($string!)
"""
_IO_STEPS = """
    read($index!?) read($small,+"x") gets|readline|readlines($separator!?,$small?,chomp:$flag?) gets($index)
    each_line($separator?,$count?,&$map) getc|getbyte|readchar|readbyte|eof?|rewind|size|close_read|close_write
    write|print|puts|<<|putc|ungetc|ungetbyte($short!) putc|ungetc|ungetbyte($integer) pos=|truncate|lineno=($small!)
    seek($small!,$count?) sysread|readpartial|read_nonblock($small!) pread($small!,$small!) set_encoding($encoding)
    each_char|each_byte|each_codepoint(&$map) external_encoding|binmode|set_encoding_by_bom reopen|string=($string.dup)
"""


RULES: Rules = {
    "text": [*["$string"] * 16, "$string.freeze", "Text.new($string)", "($string*40)"],
    "selector": joined([*"abz09-^\\éあ\n", "a-z", "z-a", "0-9", "b-é", "^"], 4),
    "selection": words("$selector $selector $selector $short"),
    "replacement": joined([*"aé\\", "\\0", "\\1", "\\2", "\\&", "\\`", "\\'", "\\+", "\\\\", "\\k<x>", "\\k<"], 3),
    "casing": words(":ascii :turkic :lithuanian :fold :bad"),
    "separator": words('$short $short "" nil "\\n" "ab"'),
    "group": words('$small $count "x" :x :y'),
    "counter": joined([*"azAZ09-. éあ\udcff", "99", "zz"], 5),
    "dumped": joined([*'a"\\é', "\\n", "\\x", "\\xE9", "\\u00e9", "\\u{", "61", " ", "}", "\\#", "\\0", "\\e"], 5),
    "transcoding": [
        "invalid: :replace",
        "invalid: :replace, undef: :replace",
        "undef: :replace, replace: $short",
        "xml: :text",
        "xml: :attr",
        "universal_newline: true",
        "crlf_newline: true",
        'fallback: {"é" => "e"}',
    ],
    "scanner_step": steps(_SCANNER_STEPS),
    "io_step": steps(_IO_STEPS),
    "io_mode": words('"r" "r+" "r+" "r+" "w" "w+" "a" "a+" "rb"'),
}

TOPICS = {
    "string": calls(
        "watch($text)",
        """
        succ|succ!|strip|strip!|lstrip|lstrip!|rstrip|rstrip!|chop|chop!|reverse|reverse!|dump|inspect|to_sym|ord|chr|b
        chars|bytes|codepoints|grapheme_clusters|size|clear|-@|+@|scrub|unicode_normalize|hex|oct|each_char
        upcase|downcase|swapcase|capitalize|upcase!|downcase!|swapcase!|capitalize!($casing?,$casing?)
        strip|lstrip|rstrip!($selection!) chomp|chomp!($separator!?) lines|each_line($separator!?,chomp:$flag?)
        split($pattern!?,$index!?) split("\\x20",$small?) split($pattern,&$map) sum($small!)
        partition|rpartition|scan|match|match?|=~|[]|slice!|start_with?($pattern!) match|match?($regexp,$index!)
        index|rindex|byteindex|byterindex($pattern!,$index!?)
        count|delete|delete!|squeeze|squeeze!($selection!?,$selection?)
        casecmp|casecmp?|<=>|==|eql?|+|<<|include?|end_with?|replace|scrub|scrub!($short!) <<|append_as_bytes($integer)
        delete_prefix|delete_suffix|delete_prefix!|delete_suffix!($short!)
        concat|prepend|append_as_bytes($short!,$short?)
        tr|tr!|tr_s|tr_s!($selection!,$selection!) sub|sub!|gsub|gsub!($pattern!,$replacement!)
        sub|gsub($pattern,$short)
        sub|gsub|gsub!|scan($pattern,&$map) sub|gsub($pattern,{"a"=>$item,"b"=>$short}) gsub($pattern)
        scrub(&spy{$short})
        center|ljust|rjust($index!,$short!?) insert|[]=($index!,$short!) []=($index,$index!,$short) []=($span,$short!)
        []=($pattern,$short) []=($regexp,$group,$short) []|slice!($regexp,$group!) []|slice!|byteslice($index!,$index!?)
        []|slice!|byteslice($span) getbyte|*($index!) setbyte($index!,$integer!) bytesplice($index!,$index!,$short!)
        bytesplice($span,$short,$span?) bytesplice($small,$count,$string,$small,$count) force_encoding($encoding!)
        """,
    )
    + calls("$counter", "succ succ.succ upto($counter!,$flag?,&$map)")
    + calls("$string.to_sym", "inspect|succ|size|upcase|to_proc.arity|name <=>|casecmp?($symbol!) []($index!)")
    + ["$string.dump.undump", "[34.chr,$dumped,34.chr].join.undump", "$integer.chr($encoding?)"],
    "encoding": calls("watch($string)", "encode|encode!($encoding!,$encoding?) encode($encoding,$transcoding)")
    + calls("$string", "encode($transcoding) encode($encoding,$encoding,$transcoding) unicode_normalize(:nfkd)")
    + [
        "Encoding.compatible?($short!,$short!)",
        '"#{$short}#{$short}"',
        "Encoding::Converter.new($encoding,$encoding).then{[it.convert($string),it.finish]}",
        'Encoding::Converter.new($encoding,$encoding).then{[it.primitive_convert(watch($string),watch(+"")),'
        "it.primitive_errinfo]}",
    ],
    "strscan": [
        f"steps(watch(StringScanner.new($string,fixed_anchor:$flag)),{call},$scanner_step,$scanner_step)"
        for call in steps("scan_until($pattern) getch pos=($count)")
    ],
    "stringio": [
        f"steps(watch(StringIO.new($string.dup,$io_mode?)).tap{{it.pos=$count}},{call})" for call in steps(_IO_STEPS)
    ]
    + ["steps(watch(StringIO.new($string.dup,$io_mode?)),$io_step,$io_step,$io_step)"] * 10,
}
