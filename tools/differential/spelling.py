"""Strings in several encodings, some of them broken, frozen or one and the same, that are read and edited in loops.

It aims at Strings' fast paths, and at what a String remembers of its length and validity.
"""

from tools.differential.grammar import Grammar, Rule

_PRELUDE = r"""$VERBOSE = nil
def text(round)
  case round % 12
  in 0 | 1 | 2 then "ab cd#{round}"
  in 3 then "abcdefghijklmnopqrstuvw" + "x" * (round % 5)
  in 4 then +"aé b€c"
  in 5 then +""
  in 6 then "ab\xFFc".b
  in 7 then +"ab\xC3"
  in 8 then "abc".encode("US-ASCII")
  in 9 then "aéb".encode("ISO-8859-1")
  in 10 then "ab c".encode("UTF-16LE")
  in 11 then "ab cd".freeze
  end
end

def show(value) = String === value ? [value.b, value.encoding, value.size, value.valid_encoding?] : value
"""

# It may call itself, so it is compiled on its own.
_CASE = """\
def case#K(a, b, round)
  return case#K(a, b, -round) if round < 0
  c = +"ab"
  total = 0
  3.times { |i| M }
  [c, total]
end
16.times do |round|
  a = text(round)
  b = round % 3 == 0 ? a : text(round / 2 * 3)
  results = (case#K(a, b, round) rescue [$!.class])
  puts "#K #{round} #{[a, b, *results].map { show(it) }}"
end
"""

_TEXTS = [
    *["(T + T)", '"#{T}#{I}"', '"#{T}é#{T}"', '"#{T}"', "(T[I] || c)", "(T[I, 2] || c)", "(T[I..] || c)", "T.dup"],
    *["(T.byteslice(I, 2) || c)", "I.to_s", "(I & 255).chr", "T.upcase", "T.reverse", "(T * 2)", "T.b", "(+T)"],
    *[
        "[T, T].join",
        "[T, I].join(T)",
        "T.to_s",
        "T.strip",
        "T.ljust(I & 7)",
        "(S; T)",
        "(C ? T : T)",
        "T.chr",
    ],
    *["T.sub(/b(.)/) { $1 + T }", "(T =~ /b./ ? $& : c)", "T.split(' ').first.to_s", "format('%s%3d', T, I)"],
    *["T.each_char.map { |c| T }.first(3).join", "(-T)", "T.to_sym.to_s"],
]
_INTEGERS = [
    *["T.size", "T.bytesize", "(T.getbyte(I) || 0)", "T.ord", "(T <=> T)", "(T.index(T) || -1)", "T.to_i", "(I + I)"],
    *["T.each_byte.sum", "T.count('ab')", "(C ? I : I)", "(S; I)", "{ T => 1, T => 2 }.size", "(T[I]&.ord || 0)"],
    "(case T when 'ab' then 1 when 'a', 'b' then 2 when 'é' then 3 when '' then 4 else 5 end)",
]
_CONDITIONS = [
    *["T == T", "T != T", "T[I] == 'b'", "T[I] == 'é'", "T[I] == T[I]", "T.empty?", "T.start_with?(T)", "T < T"],
    *[
        "T.end_with?(T)",
        "T.include?(T)",
        "T.ascii_only?",
        "T.valid_encoding?",
        "T.frozen?",
        "T.match?(/c/)",
    ],
]
# CRuby makes US-ASCII text binary for a code above 127 only if it happens to know that the text is ASCII.
_APPENDING_A_CODE = "(N = V; N << Z unless N.encoding == Encoding::US_ASCII)"
_STATEMENT_LEAVES = ["total += I", "V << 'x'", _APPENDING_A_CODE, "V.setbyte(i, Z)", "total += 1 if C"]
_STATEMENTS = [
    *["total += I", "total = total * 3 % 1009 + I", "V << T[0, 9]", "V << T[0, 9]", "V = T[0, 40]", "S; S", "S; S"],
    *["(S) if C", "if C then S else S end", "V.setbyte(I, I)", "V.replace(T[0, 40])", "V.chop!", "V.clear"],
    *["V[I] = T[0, 3]", "V.force_encoding(E)", "V.prepend(T[0, 3])", "V.freeze if round == 1", "V.slice!(0)"],
    *["N = 0; while (N += 1) < V.size && N < 5 do total += V[N].ord; S end", "V.each_char { |c| S; break if C }"],
    *["begin; S; rescue EncodingError, ArgumentError, IndexError, RangeError; total += 1000; end"] * 2,
]

GRAMMAR = Grammar(
    _PRELUDE,
    [_CASE],
    {
        "M": Rule(["S", "S; S"], depth=3),
        "S": Rule(_STATEMENT_LEAVES, _STATEMENTS),
        "T": Rule(["V", "V", "V", "V", "'b'", "'é'", "''"], _TEXTS),
        "I": Rule(["1", "i", "i", "-1", "V.size", "V.bytesize", "(round & 3)"], _INTEGERS),
        "C": Rule(["V == V", "V.ascii_only?", "i == 1"], _CONDITIONS),
        "V": Rule(["a", "a", "b", "c"]),
        "Z": Rule(["65", "0", "127", "128", "169", "233", "256", "0x20ac"]),
        "E": Rule(["'UTF-8'", "'BINARY'", "'US-ASCII'", "'ISO-8859-1'"]),
    },
    fewest_nodes=10,
)
