"""Numbers and times, with their parsers and formats."""

from tools.fuzz.grammar import Rules, calls, damaged, joined, words

_ARITHMETIC = """
    +|-|*|/|%|<=>|==|eql?|<|>=|div|divmod|fdiv|quo|remainder|coerce($number!) **($exponent!)
    round|floor|ceil|truncate($places!?) round($places?,half:$half) rationalize($real?)
    to_f|to_r|to_i|to_c|to_s|inspect|abs|abs2|polar|arg|-@|numerator|denominator|zero?|positive?|finite?|infinite?|i
"""
_TIME_TEXTS = b"""
    2001-02-03T04:05:06+07:00 | 2020-12-25 00:56:17.123456789 -09:30 | 2024-02-29 24:00:00 UTC | 20010203T040506Z |
    Sat, 3 Feb 2001 04:05:06 +0700 | Sat, 03 Feb 2001 04:05:06 GMT | Saturday, 03-Feb-01 04:05:06 GMT |
    Sat Feb  3 04:05:06 2001 | H13.02.03T04:05:06+07:00 | 2001-W05-6 | 2001-034 | --02-03 | 3rd February 2001 4pm EST |
    2/3/01 4:05 a.m. | 03.02.2001 | Feb '99 | 10:20:30.5 JST | BC 44 Mar 15 | 1582-10-10 | -0001-12-31 | 010203 |
    12h 30m 15s | Tue | 3-FEB-2001 GMT+9 | 2001
"""
_DIRECTIVES = [f"%{letter}" for letter in "aAbBcCdDeFgGhHIjklLmMnNpPQrRsStTuUvVwWxXyYzZ+%"]
_DATE_WORDS = words("""1 3 03 12 31 99 123 2001 19990523 235500 1st 22nd Feb mar. September Tue sunday T W05 h m s
    am p.m. BC b.c.e. AD Z EST gmt+9 +0900 -03:30 [+9:JST] dst H13 10:20 10:20:30 2001-02-03 東京 é""")
_FLAGS = [*"%%%%%%-0^#_:EO", "::", "3", "10", "%-", "%_", "%0", "%^", "%:", "%12", *"YzzNLdbaZsjeyCcé "]

RULES: Rules = {
    "exponent": words("$small $small $small $rational.clamp(-9,9) ($small/2.0) $odd_float Complex($small,$small)"),
    "places": words("$small $small $small 14 15 16 17 20 (-18) (-19) (-20) (-40) 320 400"),
    "half": words(':up :even :even :down nil "even" :bad'),
    "shift": words("$small 31 32 61 62 63 64 65 127 (-62) (-63) (-64) (-200)"),
    "radix": words("0 2 8 10 16 36 37 1 (-1) (-2) (-16)"),
    "numeral": joined([*"0011259__..-+eE/ xbfi@rdop\0\n", "0x", "0b", "0o", "1e3", "e-", "12345678901234567890"], 6),
    "decimal": words("""BigDecimal($small) BigDecimal($integer) BigDecimal($plain_float.to_s)
        BigDecimal("$count.5e-$count") BigDecimal($odd_float.to_s)"""),
    "operand": words("$decimal $decimal $decimal $real"),
    "modest": words("""$small $small ($small/8.0) ($small/7r) BigDecimal("$count.5e-$count") BigDecimal("-0") 1000
        BigDecimal("NaN") BigDecimal("Infinity") BigDecimal("-Infinity")"""),
    "digits": words("1 5 10 20 30"),
    "rounding": words(":up :down :half_up :half_even :half_down :ceiling :floor"),
    "offset": words('"+09:00" "-03:30" "UTC" "Z" "-00:00" "+0530" "A" "+23:59:59" 3600 (-1) 86400 (1/2r) nil nil nil'),
    "year": words("1970 2000 2024 2023 1900 1582 1 0 (-1) 99 2038 10000 (-4713) (2**40)"),
    "month": words("1 2 2 3 10 11 12 13 0 (-1)"),
    "day": words("1 4 10 15 28 29 30 31 32 0 (-1)"),
    "hour": words("0 1 2 12 23 24 25 (-1)"),
    "minute": words('0 0 30 59 60 61 (-1) 1.5 (7/3r) "08"'),
    "instant": words(
        "$small 951782400 1710054000 1730611800 (-2**31) (2**33) 1e9 1234567890.123 (10**12/7r) (-10**11)"
    ),
    "time": words("Time.at($instant,in:$offset) Time.at($instant).utc Time.at($instant+86400*$small)"),
    "start": words("Date::ITALY Date::ENGLAND Date::JULIAN Date::GREGORIAN"),
    "date": words("""Date.new($year,$count+1,$count+15,$start?) Date.jd(2299160+$small) Date.new(2024,1,31)
        DateTime.new($year,12,31,23,59,$count,"+09:00") (DateTime.new(2001,2,3)+$rational%9)"""),
    "time_format": joined([*_DIRECTIVES, *_FLAGS, *_FLAGS], 5, 1),
    "plain_time_format": joined([*_DIRECTIVES, *" " * 12, *"-:T"], 4, 1),
    "date_words": joined([*_DATE_WORDS, *" " * 20, *"--//..::,'+"], 9, 2),
    "date_digits": joined([*words("2001 01 02 03 034 6 12 59 T W - - - -- : : . , Z +09 +09:00 -0330 H")], 9, 2),
    "scan_format": joined([*_DIRECTIVES, *_DIRECTIVES, *_FLAGS], 3, 1),
    "time_text": damaged(
        [text.strip() for text in _TIME_TEXTS.split(b"|")], [bytes([c]) for c in b"0123569 -+:.,/TZW'"]
    ),
}

TOPICS = {
    "integer": calls("$integer", _ARITHMETIC)
    + calls(
        "$integer",
        """&|¦|^|gcd|lcm|gcdlcm|ceildiv|allbits?|nobits?($integer!) <<|>>|[]($shift!) []($shift,$shift) []($span)
        pow($integer!,$integer!) digits|to_s($radix!?) digits($integer) bit_length|size|~|pred|succ|even?
        upto|downto($real!)""",
    )
    + ["Integer.sqrt($integer!)", "Random.new($integer).rand($real!)", "Random.new(1).rand($real..$real)"],
    "float": calls("$float", _ARITHMETIC + " next_float|prev_float")
    + calls("Math", "sqrt|cbrt|log|log2|log10|log1p|exp|gamma|lgamma|frexp|atanh|acos($real!) ldexp($float,$shift!)")
    + calls("Math", "log|atan2|hypot($real,$real)"),
    "rational": [*calls("$rational", _ARITHMETIC), *["Rational($number!,$number!?)"] * 4],
    "complex": calls("$complex", _ARITHMETIC) + calls("Complex", "polar|rect($number!,$number?)"),
    "numeral": calls("$numeral", "to_i($radix!?) to_f|to_r|to_c|hex|oct|to_d")
    + [f"{name}($numeral!,exception:$flag?)" for name in words("Integer Float Rational Complex BigDecimal")]
    + ["Integer($numeral!,$radix)", "Rational($numeral,$numeral)", "Complex($number!,$number!)", "Float($string)"],
    "bigdecimal": [
        *calls(
            "$decimal",
            """
            +|-|*|/|%|<=>|==|<|div|divmod|quo|remainder|coerce($operand!) add|sub|mult|div($operand,$count!) **($small)
            round|floor|ceil|truncate($small!?) round($small,$rounding) sqrt($count) power($small,$count)
            to_f|to_r|to_i|to_s|inspect|abs|fix|frac|sign|exponent|precision|scale|n_significant_digits|split
            _dump|to_digits to_s("F") to_s("+3F") to_s("\\x202E") to_s($count)
            """,
        ),
        "BigDecimal($real!,$small?)",
        "$real.to_d($count?)",
        "$real+$decimal",
        "$real/$decimal",
    ],
    "time": calls(
        "$time",
        """
        +|-($real!) -|<=>|==|eql?($time!) round|floor|ceil|xmlschema($small!?) getlocal|localtime($offset!?)
        to_a|to_f|to_r|to_s|subsec|nsec|yday|ctime|getutc|httpdate|rfc2822|to_date|to_datetime deconstruct_keys(nil)
        """,
    )
    + calls("Time", "utc|local|new($year!,$month!?,$day!?,$hour!?,$minute!?,$minute!?) at($real!,$real!?)")
    + ["Time.new($year,$month,$day,$hour,$minute,$minute,$offset!)", "Time.at($instant,$real,:nsec,in:$offset)"],
    "date": calls(
        "$date",
        """
        +|-|>>|<<|next_day|prev_month|next_year($small!) +|-($rational) -|<=>|===|eql?($date!) new_start($start)
        jd|ajd|mjd|ld|yday|wday|cweek|cwyear|leap?|julian?|day_fraction|to_time|to_date|to_datetime|to_s|succ|ctime
        iso8601|rfc3339|rfc2822|httpdate|jisx0301|marshal_dump step($date,$small) deconstruct_keys(nil)
        """,
    )
    + calls("Date", "new|valid_civil?|commercial|valid_commercial?($year!,$month!,$day!,$start?) ordinal($year,$day!)")
    + ["DateTime.new($year,$month,$day,$hour!,$minute!,$minute!,$offset?)", "DateTime.jd($real!)"],
    "strftime": ["$time.strftime($time_format)", "$date.strftime($time_format)"],
    "time_parsing": calls("Date", "_parse|parse|_iso8601|_rfc3339|_xmlschema|_rfc2822|_httpdate|_jisx0301($time_text)")
    + calls("Time", "new|iso8601($time_text) parse($time_text,Time.utc(2000))")
    + ["Date._parse($time_text)", "Date._strptime($time_text,$plain_time_format)"]
    + ["$plain_time_format.then{Date._strptime($time.strftime(it),it)}"] * 2
    + ['("%Y "+$plain_time_format).then{DateTime.strptime($time.strftime(it),it)}'],
    "date_parsing": [
        *["Date._parse($date_words)"] * 4,
        "DateTime.parse($date_words)",
        "Date._parse($date_digits)",
        *calls("Date", "_iso8601|_xmlschema|_jisx0301($date_digits) _strptime($date_digits,$scan_format)"),
        "Date.strptime($date_digits,$scan_format)",
        "$plain_time_format.then{DateTime.strptime($date.strftime(it),it)}",
        "$scan_format.then{Date._strptime($date.strftime(it),it)}",
    ],
    "bigmath": calls(
        "BigMath",
        """sqrt|cbrt|exp|expm1|log|log2|log10|log1p|sin|cos|tan|asin|acos|atan|sinh|cosh|tanh($modest,$digits)
        asinh|acosh|atanh|erf|erfc|gamma|lgamma($modest,$digits) atan2|hypot($modest,$modest,$digits) PI|E($digits)
        frexp($modest) ldexp($modest,$small)""",
    )
    + calls("BigDecimal($modest,9)", "**($modest) power($modest,$digits)"),
}
