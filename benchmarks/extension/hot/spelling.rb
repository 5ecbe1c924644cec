# Strings indexed by character, and a logger in a cold branch.
module Spelling
  module_function

  def distance(a, b)
    return b.length if a.empty?

    previous = (0..b.length).to_a
    a.each_char.with_index do |letter, i|
      current = [i + 1]
      b.length.times do |j|
        cost = letter == b[j] ? 0 : 1
        current << [previous[j + 1] + 1, current[j] + 1, previous[j] + cost].min
      end
      previous = current
    end
    previous.last
  end

  def suggest(word, dictionary)
    best = dictionary.min_by { |candidate| distance(word, candidate) }
    App::LOGGER.warn("nothing like #{word}") if best.nil?
    best
  end
end
__END__
random = Random.new(2)
words = Array.new(1000) { Array.new(5 + random.rand(8)) { (97 + random.rand(26)).chr }.join }
words.first(30).map { |word| Spelling.suggest(word.reverse, words) }
