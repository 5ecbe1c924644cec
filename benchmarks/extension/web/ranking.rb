# Ranks articles for a query, from an index of Hashes.
class Ranking
  def initialize(index, lengths)
    @index = index
    @lengths = lengths
    @average = lengths.sum.fdiv(lengths.size)
  end

  def search(terms, limit = 10)
    scores = Hash.new(0.0)
    terms.each do |term|
      postings = @index[term] or next
      rarity = Math.log(1 + (@lengths.size - postings.size + 0.5) / (postings.size + 0.5))
      postings.each { |id, count| scores[id] += rarity * count * 2.2 / (count + 0.3 + 0.9 * @lengths[id] / @average) }
    end
    scores.select { |_, score| score > 1.5 }.sort_by { |id, score| -score - id * 1e-9 }.first(limit).map(&:first)
  end
end
__END__
random = Random.new(3)
articles = Array.new(1000) { Array.new(random.rand(20..80)) { "w#{(random.rand**2 * 300).to_i}" } }
index = {}
articles.each_with_index { |words, id| words.tally.each { |word, count| (index[word] ||= {})[id] = count } }
ranking = Ranking.new(index, articles.map(&:size))
Array.new(800) { ranking.search(Array.new(4) { "w#{(random.rand**3 * 300).to_i}" }) }.flatten.sum
