require_relative "c_arrays"

# Which sequences of bytes are characters, as the automaton that runtime/string/encoding.h describes.
#
# A state is a list of [last byte of a range, outcome]. An outcome is :accept, :reject or the next state.
module ByteGrammar
  # The block says of a sequence of bytes whether it is a character (:accept), begins one (:more) or neither (:reject).
  #
  # Asking about all four-byte sequences would take minutes, so the bytes between two that lead to the same state are
  # taken to lead there too. `spans` says how far apart those may be, for the first byte and for later ones.
  def self.learn(spans = [8, 256], prefix = "".b, &probe)
    outcomes = (0..255).map { |byte| probe.call(prefix.dup << byte) }
    span = spans[prefix.empty? ? 0 : 1]
    begun = (0..255).select { |byte| outcomes[byte] == :more }
    begun.slice_when { |byte, other| other != byte + 1 || other % span == 0 }.each do |run|
      bisect(outcomes, run.first, run.last) { |byte| learn(spans, prefix.dup << byte, &probe) }
    end
    (0..255).filter_map { |byte| [byte, outcomes[byte]] if outcomes[byte] != outcomes[byte + 1] }
  end

  def self.bisect(outcomes, low, high, &state_after)
    [low, high].each { |byte| outcomes[byte] = state_after.call(byte) if outcomes[byte] == :more }
    return outcomes.fill(outcomes[low], low..high) if outcomes[low] == outcomes[high]
    return if high - low < 2

    bisect(outcomes, low, (low + high) / 2, &state_after)
    bisect(outcomes, (low + high) / 2, high, &state_after)
  end

  # The characters, as big-endian numbers. The block gives the most bytes to consider, for each first byte.
  def self.codes(state, longest = nil, prefix = 0, found = [])
    first = 0
    state.each do |last, outcome|
      first.upto(last) do |byte|
        if outcome == :accept
          found << ((prefix << 8) + byte)
        elsif outcome != :reject && longest != 1
          codes(outcome, (longest || yield(byte)) - 1, (prefix << 8) + byte, found)
        end
      end
      first = last + 1
    end
    found
  end

  # The states of several automata in one C array.
  class Pool
    def initialize
      @offsets = {}
      @rows = []
    end

    # The C expression for an automaton.
    def add(state) = "byte_ranges + #{offset_of(state)}"
    def define = CArrays.define("static const ByteRange byte_ranges[]", @rows, per_line: 6)

    private

    def offset_of(state)
      @offsets[state] ||= begin
        following = state.map { |_, outcome| outcome.is_a?(Array) ? offset_of(outcome) : "BYTE_#{outcome.upcase}" }
        start = @rows.size
        state.zip(following) { |(last, _), to| @rows << "{#{last}, #{to.is_a?(Integer) ? to - @rows.size : to}}" }
        start
      end
    end
  end
end
