# frozen_string_literal: true

# Mostly the core's own String and Hash methods.
class WordCounter
  STOP_WORDS = %w[a an the of].freeze

  def initialize = @counts = Hash.new(0)

  def add(text)
    text.downcase.split.each do |word|
      word = word.delete_suffix(".")
      @counts[word] += 1 unless STOP_WORDS.include?(word)
    end
  end

  def top(count) = @counts.sort_by { |word, times| [-times, word] }.first(count)
end
__END__
random = Random.new(4)
vocabulary = Array.new(2000) { |i| i.to_s(36).capitalize } + %w[the of end.] * 100
lines = Array.new(200) { vocabulary.sample(100, random:).join(" ") }
counter = WordCounter.new
40.times { lines.each { |line| counter.add(line) } }
counter.top(5)
