# autoload: Internal::Wildcards
module Internal
  # File.fnmatch, and the matching of one name for Dir.glob.
  class Wildcards
    include FileConstants

    def self.match?(pattern, path, flags)
      matcher = new(flags)
      patterns = flags & FNM_EXTGLOB == 0 ? [pattern] : matcher.expand_braces(pattern)
      patterns.any? do |choice|
        Primitive.string_common_encoding(choice, path) >= 0 && matcher.path_matches?(choice.chars, path.chars)
      end
    end

    def initialize(flags)
      @escapes = flags & FNM_NOESCAPE == 0
      @by_component = flags & FNM_PATHNAME != 0
      @dots = flags & FNM_DOTMATCH != 0
      @folds = flags & FNM_CASEFOLD != 0
    end

    def expand_braces(pattern)
      characters = pattern.chars
      marks = first_brace_group(characters) or return [pattern]
      return [] if marks.empty?

      before, after = characters[0, marks.first].join, characters[marks.last + 1..].join
      choices = Array.new(marks.size - 1) { |index| characters[marks[index] + 1...marks[index + 1]].join }
      choices.map { |choice| expand_braces((before + choice + after).force_encoding(pattern.encoding)) }.flatten(1)
    end

    # These take Arrays of characters.

    def split(characters)
      parts = [[]]
      characters.each { |character| character == "/" ? parts << [] : parts.last << character }
      parts
    end

    # The position of the first slash that is outside braces, or the end.
    def component_end(pattern)
      depth = 0
      each_unescaped(pattern) do |character, index|
        return index if character == "/" && depth == 0

        depth += 1 if character == "{"
        depth -= 1 if character == "}" && depth > 0
      end
      pattern.size
    end

    def magic?(pattern)
      each_unescaped(pattern) { |character, _| return true if character == "*" || character == "?" || character == "[" }
      false
    end

    def unescape(pattern)
      return pattern.join unless @escapes

      escaped = false
      pattern.reject { |character| escaped = !escaped && character == "\\" }.join
    end

    def path_matches?(pattern, path)
      @by_component ? components_match?(split(pattern), split(path)) : name_matches?(pattern, path)
    end

    # Only the last `*` is ever retried, which is enough and keeps this quadratic at worst.
    def name_matches?(pattern, name)
      return false if !@dots && name[0] == "." && pattern[skip_escape(pattern, 0)] != "."

      place = index = 0
      star = resume = nil
      while true
        if pattern[place] == "*"
          star = place += 1
          resume = index
        elsif index == name.size
          return place == pattern.size || (@escapes && pattern[place..] == ["\\"])
        elsif (after = step(pattern, place, name[index]))
          place = after
          index += 1
        else
          return false unless star

          place = star
          index = resume += 1
        end
      end
    end

    private

    def each_unescaped(pattern)
      index = 0
      while index < pattern.size
        yield pattern[index], index
        index += @escapes && pattern[index] == "\\" ? 2 : 1
      end
    end

    # The positions of the first outermost `{`, of its commas and of its `}`; none if it is never closed.
    def first_brace_group(pattern)
      marks = []
      depth = 0
      each_unescaped(pattern) do |character, index|
        marks << index if (character == "{" && (depth += 1) == 1) || (character == "," && depth == 1)
        return marks << index if character == "}" && depth > 0 && (depth -= 1) == 0
      end
      [] if depth > 0
    end

    def components_match?(patterns, names)
      return patterns.empty? && names.empty? if patterns.empty? || names.empty?
      unless patterns[0] == %w[* *] && patterns.size > 1
        return name_matches?(patterns[0], names[0]) && components_match?(patterns.drop(1), names.drop(1))
      end

      components_match?(patterns.drop(1), names) ||
        ((@dots || names[0][0] != ".") && components_match?(patterns, names.drop(1)))
    end

    def skip_escape(pattern, place) = @escapes && pattern[place] == "\\" && place + 1 < pattern.size ? place + 1 : place

    # The place after the element that matches this character, or nil.
    def step(pattern, place, character)
      case pattern[place]
      when nil then nil
      when "?" then place + 1
      when "[" then step_over_set(pattern, place + 1, character)
      else
        place = skip_escape(pattern, place)
        place + 1 if within?(character, pattern[place], pattern[place])
      end
    end

    def step_over_set(pattern, place, character)
      negated = pattern[place] == "!" || pattern[place] == "^"
      place += 1 if negated
      found = false
      until pattern[place] == "]"
        low = high = pattern[place = skip_escape(pattern, place)] or return
        if pattern[place + 1] == "-" && pattern[place + 2] != "]"
          high = pattern[place = skip_escape(pattern, place + 2)] or return
        end
        found ||= within?(character, low, high)
        place += 1
      end
      place + 1 if found != negated
    end

    def within?(character, low, high)
      character, low, high = [character, low, high].map { |text| text.upcase(:ascii) } if @folds
      character == low || character == high || (low < character && character < high)
    end
  end
end
