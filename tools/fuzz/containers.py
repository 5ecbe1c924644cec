"""Array, Hash, Set, Range, Struct, Data, Enumerable and Enumerator."""

from tools.fuzz.grammar import Rules, calls, listed, words

_ENUMERABLE = """
    to_a|sort|min|max|minmax|sum|uniq|tally|to_h|compact|first|count|lazy|to_set|each_entry|cycle|all?|one?
    first|take|drop|min|max|each_slice|each_cons|cycle($index!) each_slice|each_cons|cycle($small,&$map)
    include?|count|find_index|sum|all?|any?|none?|one?|grep|grep_v($item!) grep|grep_v($span,&$map)
    select|reject|find|find_index|partition|take_while|drop_while|count|all?|any?|none?|one?|filter_map(&$test)
    slice_when|chunk_while|slice_before|slice_after|chunk(&$test) slice_before|slice_after($item)
    map|flat_map|group_by|sort_by|min_by|max_by|minmax_by|uniq|sum|to_h|each_with_index|reverse_each|each_entry(&$map)
    min_by|max_by($count,&$map) sort|min|max|minmax(&$order) min|max($count,&$order) each_with_object($item,&$map)
    inject($item?,&$map) inject($item?,$operator) zip|chain($sequence!,$sequence?) zip($sequence,&$map) tally($hash!)
    select|map|each_with_index|sort_by|group_by|partition|find|flat_map|reverse_each|take_while|min_by|filter_map
"""

RULES: Rules = {
    "list": [*["$array"] * 14, "$array.freeze", "List.new($array)", "cyclic($items)", "($integers*40)"],
    "operator": words(":+ :* :- :<< :coerce"),
    "stride": words("($span%$small) $span.step($small)"),
    "row": words("[$item] [$item] [$item,$item] [$item,$item,$item]"),
    "rows": listed("$row", 5),
    "sequence": words(
        "$array $array ($small..$small) $hash Rows.new(*$rows) Rows.new(*$rows) $array.each Set[*$array]"
    ),
    "enumerable": words("$array.each ($small..$small) ($hash) Rows.new(*$rows) Rows.new(*$rows) Pair.new($item,$item)"),
    "set": words("Set.new($array) Set.new($integers) Set.new($integers) Set.new($integers).freeze Set[$set,$item]"),
    "end": words("$small $small ($small/2.0) $rational $odd_float $huge nil Float::INFINITY"),
    "letter": words('"a" "e" "z" "aa" "A" "9" "10" "08" "" "é" nil'),
    "range": words("""$span ($end..$end) ($end...$end) ($letter..$letter) ($letter...$letter) (:a..:e)
        (Time.utc(2000)..Time.utc(2000)+$small)"""),
    "finite_range": words('($small..$small) ($small...$small) ($small..$small/2.0) ($small...$small/3r) ("a".."e")'),
    "member": words("$small $end $letter :c"),
    "record": words("Pair.new($item?,$item?) Named.new(a:$item) Pair.new($item,$item).freeze"),
    "field": words('$index :a :b :c "a"'),
    "lazy_step": calls(
        "",
        """map|flat_map|filter_map|uniq|with_index|each_with_index(&$map) select|reject|take_while|drop_while(&$test)
        take|drop|with_index($small!) zip($sequence!) grep|grep_v($span) compact|uniq|eager|lazy""",
    ),
}

TOPICS = {
    "array": calls("watch($list)", _ENUMERABLE)
    + calls(
        "watch($list)",
        """
        flatten|flatten!|transpose|compact!|uniq!|sort!|reverse|reverse!|inspect|join|pop|shift|last|clear|permutation
        last|rotate|rotate!|pop|shift|delete_at|flatten|flatten!|fetch|at|*($index!) dig($index!,$index?)
        *|join($short!)
        combination|permutation|repeated_combination|repeated_permutation($small!) []|slice!|values_at($span)
        []|slice!|values_at|fetch_values|fetch($index!,$index!) []($stride) []=($index!,$item)
        []=($index,$index!,$array!)
        []=($span,$array!) fill($item,$index!?,$index!?) fill($item,$span) fill($small?,$small?,&$map)
        insert($index!,$item?,$item?) &|¦|-|+|<=>|==|eql?|intersect?|replace($array!) push|unshift($item?,$item?)
        union|difference|intersection|concat|product($array!?,$array?) delete|index|rindex|assoc|rassoc($item)
        select!|reject!|keep_if|delete_if|rindex|rfind|bsearch|bsearch_index(&$test) bsearch(&spy{|x|$small<=>x})
        map!|sort_by!|uniq!|each_index(&$map) sort!(&$order) shuffle|shuffle!|sample(random:Random.new($count))
        sample($small!,random:Random.new($count))
        """,
    )
    + ["Array.new($small!,$item?)", "Array.new($small,&$map)", "Array($any)", "$reals.sum($number?)"]
    + ["[$item,$item].max", "[$real,$real,$real].min", "[$item,$item].include?($item)"],
    "hash": [
        *calls(
            "watch($hash)",
            """
            invert|compact|compact!|shift|inspect|to_a|to_h|rehash|compare_by_identity|flatten|keys|sort|clear|each|filter
            []|fetch|delete|key|key?|value?|assoc|rassoc|default|default=|any?($item) fetch|store|dig($item,$item)
            slice|except|values_at|fetch_values($item?,$item?) fetch|delete|fetch_values($item,&$map)
            flatten($index!)
            merge|update($hash!?,$hash?) merge|update($hash,&$map) ==|eql?|<|<=|>|>=|replace|transform_keys($hash!)
            transform_keys|transform_keys!($hash?,&$map)
            transform_values|transform_values!|to_h|each|each_key|map(&$map)
            select|select!|reject|reject!|keep_if|delete_if|any?(&$test) default_proc=($any)
            """,
        ),
        "Hash[$array!]",
        "Hash[$item,$item,$item?]",
        "Hash($any)",
        "{$string.to_sym=>1}.inspect",
    ],
    "set": calls(
        "watch($set)",
        """
        &|¦|-|^|merge|subtract|replace|intersect?|disjoint?($sequence!) &|¦|^|<|<=|>|>=|<=>|==|eql?($set!) join($short?)
        add|add?|delete|delete?|include?($item)
        flatten|flatten!|inspect|to_a|clear|reset|compare_by_identity|to_set|each
        select!|reject!|keep_if|delete_if(&$test) map!|classify|divide|each(&$map)
        divide(&proc{|x,y|x.to_s.succ==y.to_s})
        """,
    ),
    "range": calls(
        "$range",
        """
        size|first|last|inspect|to_s|each|reverse_each|step each|reverse_each(&$map) first($small!) step|%($end!)
        step($end!,&$map) step($letter,&$map) include?|cover?|===($member!) cover?|overlap?|==|eql?($range!)
        bsearch(&proc{|x|x>=$small}) bsearch(&proc{|x|$small<=>x})
        """,
    )
    + calls("$finite_range", "min|max|minmax|sum|count|to_a|to_set min|max|last|sum($small!) min|max|sum(&$order)")
    + calls("$stride", "size|first|inspect first($count) ==($stride)")
    + calls("($small..$small).step($end)", "last|to_a last($small)")
    + calls("$end", "step($end!,$end!?) step($end,$end?,&$map) step(by:$end,to:$end?) clamp($end,$end) clamp($range)")
    + ["($end..$end).max", "($end...$end).min", "Range.new($any,$any)", "$end.between?($end,$end!)"],
    "record": [
        *calls(
            "watch($record)",
            """
            to_a|to_h|inspect|members|size|each_pair []|dig|values_at($field!) []=($field!,$item) values_at($span)
            dig($field,$field) deconstruct_keys([$field,$field]) deconstruct_keys($any) ==|eql?($record!)
            to_h|each_pair(&$map)
            """,
        ),
        "Point.new($item?,$item?,$item?)",
        "Point.new(**$hash)",
        "Point.new(1,2).with($field=>1)",
        "Named.new($hash!)",
        "Struct.new(:z,$symbol!,$symbol?).new(1).to_h",
        "Data.define($symbol!,$symbol?).members",
    ],
    "enumerable": calls("$enumerable", _ENUMERABLE)
    + calls("$sequence.each", "with_index($index!?,&$map) with_object($item,&$map) +($sequence!) next|peek|next_values")
    + ["$sequence.lazy$lazy_step", "$sequence.lazy$lazy_step$lazy_step.to_a"] * 8
    + ["Enumerator.product($sequence!,$sequence?)", "Enumerator.produce($item,&$map).first($count)"],
}
