"""Containers that share their storage or change while a method is at work on them, and calls with any arguments."""

from tools.fuzz.grammar import Rules, calls, listed, words

RULES: Rules = {
    "length": words("0 1 7 8 9 13 14 50 96 97 255 256 257 600"),
    "place": words("$small $length (-$length)"),
    "either": words("a b"),
    "filler": words('1 1.5 "s" nil (2**64)'),
    "long_array": words("Array.new($length){it} Array.new($length){it/2.0} Array.new($length){it.to_s}"),
    "array_copy": calls("a", "dup|to_a|reverse|sort|flatten drop|take|last|first($length) slice($length,$length)"),
    "array_change": calls(
        "$either",
        """
        clear|shift|pop|reverse!|compact!|uniq!|rotate!|freeze shift|pop|delete_at|rotate!($length)
        slice!($place,$length) push|unshift|fill|delete($filler) insert|[]=($place,$filler)
        fill($filler,$place,$length) replace|unshift($either) concat|replace($long_array) map!{$filler} reject!{it==1}
        []=($place,$length,$either.reverse) tap{it[$place,$length]=it} tap{it.concat(it)}
        """,
    ),
    "long_text": words('("ab"*$length) ("aé"*$length) ("é"+"a"*$length) ("日\\xFF"*$length)'),
    "text_copy": calls("a", "dup|b|to_s|chomp|strip|-@ slice|byteslice($length,$length) slice($count..)"),
    "text_change": calls(
        "$either",
        """
        clear|chop!|reverse!|succ!|upcase!|squeeze!|scrub!|strip!|size|hash|valid_encoding? index("a",$place)
        slice|slice!($place,$length?) <<|prepend|replace|append_as_bytes|delete_prefix!($either)
        <<|prepend|replace($long_text) insert|[]=($place,$short) []=|bytesplice($place,$length,$either)
        setbyte($place,$integer) force_encoding($encoding) tr!|sub!|gsub!("a","é")
        """,
    ),
    "long_hash": words("$length.times.to_h{[it,it]} $length.times.to_h{[it.to_s,it]} $length.times.to_h{[[it],it]}"),
    "key": words("$length $length.to_s [$length]"),
    "hash_change": calls(
        "$either",
        """clear|shift|rehash|compact!|compare_by_identity delete|[]($key) store($key,$filler) update|replace($either)
        update|replace($long_hash) reject!{_2.to_i.odd?} transform_values!{$filler} transform_keys!(&:to_s)""",
    ),
    "array_changes": listed("steps(0,->(_){$array_change.class})", 6),
    "text_changes": listed("steps(0,->(_){$text_change.then{String===it ? 0 : it.class}})", 6),
    "hash_changes": listed("steps(0,->(_){$hash_change.class})", 6),
    "hostile": [*["$small"] * 4, *words("$huge (-2**31) (2**31) (2**40) $string $short $any $any $integers $span :U8")],
    "pick": lambda grower: str(grower.random.randrange(1, 1 << 16)),
    "anything": words("""
        $text $text $symbol $list $list $hash $set $finite_range $number $time $date $decimal $regexp $record
        "ab1".match(/(?<x>b)(c)?/) StringIO.new($string.dup) StringScanner.new($string.dup).tap(&:getch) $integers.each
        1.step(9,2) Random.new(1) Encoding::Converter.new("EUC-JP","UTF-8").tap{it.primitive_convert(+"\\xA1d",+"")}
        IO::Buffer.new(16) IO::Buffer.for($string).slice Zlib::Deflate.new Zlib::Inflate.new Zlib Math JSON::State.new
        Zlib::GzipReader.new(StringIO.new(Zlib.gzip($string))) Zlib::GzipWriter.new(StringIO.new) String Array Hash
        Integer Regexp Time Date Complex Encoding Random IO::Buffer Marshal $integers.lazy
    """),
    "array_meddler": ["Meddler.new($place){$array_change}"],
    "text_meddler": ["Meddler.new($place){$text_change}"],
    "hash_meddler": ["Meddler.new(1){$hash_change}"],
}

# CRuby leaves the result of most of these open, so they are only asked to survive.
_MEDDLING = [
    *calls(
        "a=$long_array;b=a.dup;a",
        """
        each|map|map!|select|select!|reject!|sort_by|sort_by!|uniq|uniq!|sum|index|rindex|min|max|minmax|sort|sort!|count|
        fill|reverse_each|each_index|bsearch|take_while|to_h|flat_map|inject|group_by(&once(->{$array_change}){|x|x})
        each_slice|each_cons|cycle|combination|permutation|min|max_by(2,&once(->{$array_change}){|x|x})
        zip|product(b,&once(->{$array_change}){|x|x})
        []|first|last|pop|shift|rotate|rotate!|delete_at|delete|include?|index|count|join|*|fetch|dig|sample|values_at|
        flatten|take|drop|min|sum($array_meddler)
        slice|slice!|[]=|insert|fill|values_at($array_meddler,$array_meddler) []=|fill($place,$array_meddler,$either)
        """,
    ),
    *calls(
        "a=$long_array;b=a.dup;a.insert($count.clamp(..a.size),$array_meddler)",
        'sort|sort!|uniq|uniq!|hash|sum|min|max|join|tally|to_set|flatten pack("q*") &|¦|-|==|<=>|eql?|intersect?(b)',
    ),
    *calls(
        "a=$long_text;b=a.dup;a",
        """
        each_char|each_byte|each_line|each_codepoint|each_grapheme_cluster|scrub|scrub!(&once(->{$text_change}){"x"})
        gsub|gsub!|sub|sub!|scan|split($pattern,&once(->{$text_change}){"x"}) unpack("C*",&once(->{$text_change}){})
        []|slice!|byteslice|getbyte|*|<<|+|index|rindex|split|count|chomp!|center|delete!|delete_suffix!|%($text_meddler)
        []|[]=|slice!|byteslice|setbyte|insert|index|rindex|byteindex|center|tr!|sub!|gsub!|
        split($text_meddler,$text_meddler)
        []=|bytesplice($place,$text_meddler,$text_meddler) []=($regexp,$text_meddler)
        """,
    ),
    *calls(
        "a=$long_hash;b=a.dup;a",
        """
        each|select!|reject!|transform_values!|transform_keys!|map|any?|to_h|sort_by(&once(->{$hash_change}){|x|x})
        update|merge(b,&once(->{$hash_change}){|x|x}) []|delete|key?|value?|key|assoc|slice|except($hash_meddler)
        store($hash_meddler,1) update({$hash_meddler=>1})
        """,
    ),
]

TOPICS = {
    "sharing": [
        "a=$long_array;b=$array_copy||[];[$array_changes,*[a,b].map{Zlib.crc32(it.inspect)}]",
        'a=$long_text;b=+($text_copy||"");[$text_changes,*[a,b].map{[Zlib.crc32(it),it.encoding]},a[-3..],b[-3..]]',
        "a=$long_hash;b=a.dup;[$hash_changes,*[a,b].map{Zlib.crc32(it.inspect)}]",
    ],
    "any_method": [f"survive($anything,$pick,$hostile?,$hostile?,$hostile?{block})" for block in ("", "", ",&$map")],
    "meddling": [
        f"steps(0,->(_){{{call};[a,b].inspect;GC.start(full_mark:false)}});@calls.clear" for call in _MEDDLING
    ],
}
