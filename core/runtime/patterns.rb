module Internal
  # The errors of pattern matching.
  module Runtime
    def self.bad_deconstruct = raise(TypeError, "deconstruct must return Array")
    def self.bad_deconstruct_keys = raise(TypeError, "deconstruct_keys must return Hash")
    def self.no_matching_pattern(subject) = raise(NoMatchingPatternError, subject)

    # For a lone pattern: `reason` names the test that failed last, on the `part` of the subject and with `detail`.
    def self.pattern_mismatch(subject, reason, part, detail)
      explanation = explain_mismatch(reason, part, detail)
      message = "#{Convert.inspect(subject)}: #{explanation}"
      raise NoMatchingPatternKeyError.new(message, key: detail, matchee: part) if reason == :key

      raise NoMatchingPatternError, message
    end

    def self.explain_mismatch(reason, part, detail)
      case reason
      when :guard then "guard clause does not return true"
      when :key then "key not found: #{Convert.inspect(detail)}"
      when :case_equal then "#{Convert.inspect(detail)} === #{Convert.inspect(part)} does not return true"
      when :respond_to then "#{Convert.inspect(part)} does not respond to ##{detail}"
      when :find then "#{Convert.inspect(part)} does not match to find pattern"
      when :length then length_mismatch(part, detail)
      when :minimum_length then length_mismatch(part, "#{detail}+")
      when :empty then "#{Convert.inspect(part)} is not empty"
      else "rest of #{Convert.inspect(part)} is not empty"
      end
    end

    def self.length_mismatch(array, expected)
      length = array.__send__(:length)
      "#{Convert.inspect(array)} length mismatch (given #{length}, expected #{expected})"
    end
  end
end
