# Random patterns match alike on PCRE2, on its JIT, and on the backtracker with and without its memo.
RANDOM = Random.new(1)
ATOMS = %w[a a a b b é S . [ab] [^a] \w \W \b \B ^ $ \z (?<=a) (?<!b|aa)].freeze
GROUPS = %w[( ( (?: (?: (?> (?= (?! (?i:].freeze
REPEATS = %w[* * + ? *? +? ?? *+ ?+ {2} {0,2} {1,9} {2,} {1,2}?].freeze

# This fails so many times over that the backtracker starts to memoize.
WASTE = "(?:\\G#{"(?:|)" * 12}(?!)|)".freeze

def pick(list) = list[RANDOM.rand(list.size)]

def pattern(depth)
  Array.new(pick([1, 1, 2, 3])) do
    Array.new(RANDOM.rand(1..3)) do
      atom = depth > 0 && RANDOM.rand(3) == 0 ? "#{pick(GROUPS)}#{pattern(depth - 1)})" : pick(ATOMS)
      RANDOM.rand(5) < 2 ? atom + pick(REPEATS) : atom
    end.join
  end.join("|")
end

def offsets(regexp, subject)
  match = regexp.match(subject.encode(regexp.encoding == Encoding::UTF_16LE ? regexp.encoding : subject.encoding))
  match && Array.new(match.size) { match.offset(it) }
end

$VERBOSE = nil
matches = 0
200.times do
  source = pattern(2)
  usual = Regexp.new(source)
  # PCRE2 does not read UTF-16.
  others = [source, "#{WASTE}(?:#{source})"].map { Regexp.new(it.encode("UTF-16LE")) }
  4.times do
    subject = Array.new(RANDOM.rand(8)) { pick(%W[a a b é S \n]) }.join
    results = [usual, *others].map { offsets(it, subject) }
    40.times { usual.match?(subject) }
    results << offsets(usual, subject)
    matches += 1 if results[0]
    p [source, subject, results] if results.uniq.size > 1
  end
end
p matches
