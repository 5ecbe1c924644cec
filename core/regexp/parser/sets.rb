# autoload: Internal::RegexpParser
module Internal
  # Character classes, POSIX brackets and properties.
  class RegexpParser
    SHORTHANDS = {
      d: "[digit]", D: "[digit]", s: "[space]", S: "[space]", h: "[xdigit]", H: "[xdigit]", w: "\\w", W: "\\w"
    }

    # What may come between `[:` and `:]` for the text to be taken as a misspelled POSIX bracket.
    LONGEST_POSIX_NAME = 20

    private

    def shorthand
      name = SHORTHANDS[peek] || (return nil)
      NamedSet.new(name, take_code < 0x60, !option?(UNICODE_RANGE))
    end

    def property
      @properties ||= {}
      unless peek_at(1) == :"{"
        warn("invalid Unicode Property \\#{peek}")
        return nil
      end

      is_negated = advance == :P
      @position += 1
      is_negated = !is_negated if accept(:^)
      written = text_until(:"}") || fail!("invalid character property name {}")
      name = written.downcase(:ascii)
      name = name.delete(" _-") if Primitive.encoding_is_unicode(@required_encoding || @encoding)
      @properties[name] = written
      NamedSet.new(name, is_negated, false)
    end

    # An escape further on may settle the encoding, so this waits for the end of the pattern.
    def check_property(name, written)
      return if name.count("[\\\\ ") == 0 && Repertoire.for(@required_encoding).knows?(name)

      fail!("invalid character property name {#{written}}")
    end

    def caseless_property(set)
      node = CharacterClass.new(set.is_negated, true)
      node.sets << NamedSet.new(set.name, false, false)
      node
    end

    def character_class(ignores_case)
      fail!("parse depth limit over") if (@depth += 1) > DEPTH_LIMIT
      node = operand = CharacterClass.new(accept(:^) ? true : false, ignores_case)
      leading_bracket(node) if peek == :"]"
      start = @position
      until accept(:"]")
        if intersection_at?(0)
          start = @position += 2
          operand = operand.rest = CharacterClass.new(false, false)
        elsif nested_class_follows?
          is_first = @position == start
          operand.sets << class_member(operand)
          start = @position if is_first
        else
          class_item(operand, @position == start && operand.equal?(node))
        end
      end
      @depth -= 1
      warn_of_duplicates(node) if Warnings.verbose?
      node
    end

    def intersection_at?(ahead) = peek_at(ahead) == :& && peek_at(ahead + 1) == :&

    # `]` is a member when it comes first.
    def leading_bracket(node)
      fail!("empty char-class") unless closer_follows?(@position + 1)
      warn("character class has ']' without escape")
      class_item(node, true)
    end

    def closer_follows?(index)
      index += @tokens[index] == :"\\" ? 2 : 1 until @tokens[index].nil? || @tokens[index] == :"]"
      @tokens[index] == :"]"
    end

    def class_item(node, is_first)
      if peek == :- && peek_at(1) != :"]" && (!is_first || peek_at(1) == :-)
        warn("character class has '-' without escape")
      end
      member = class_member(node)
      return node.sets << member if Primitive.kind_of?(member, CharacterClass)

      nested_classes(node)
      is_set = Primitive.kind_of?(member, NamedSet)
      return is_set ? node.sets << member : node.ranges.push(member, member) unless range_follows?

      fail!("unmatched range specifier in char-class") if is_set
      @position += 1
      nested_classes(node)
      return node.ranges.push(member, member) if peek == :"]"

      range_end(node, member)
    end

    def nested_class_follows? = peek == :"[" && !posix_bracket_follows?

    # They do not interrupt a range: `[a[0-9]-z]` has a to z.
    def nested_classes(node)
      node.sets << class_member(node) while nested_class_follows?
    end

    def range_follows? = peek == :- && peek_at(1) != :"]" && !intersection_at?(1)

    def range_end(node, first)
      last, *others = peek == :"\\" && peek_at(1) == :u && advance ? escaped_codes : [class_member(node)]
      fail!("char-class value at end of range") unless Primitive.integer?(last)
      fail!("empty range in char class") if last < first
      node.ranges.push(first, last)
      others.each { |code| node.ranges.push(code, code) }
    end

    # A set, or a character's code. Of an escape for several characters, all but the last go straight to the class.
    def class_member(node)
      token = peek || fail!("premature end of char-class")
      return bracket_member if token == :"["
      return take_code unless accept(:"\\")
      return 8 if accept(:b)

      set = peek == :p || peek == :P ? property : shorthand
      return set if set

      *others, last = escaped_codes
      others.each { |code| node.ranges.push(code, code) }
      last
    end

    def bracket_member
      return advance && character_class(false) unless posix_bracket_follows?

      start = @position
      @position += 2
      is_negated = accept(:^) ? true : false
      name_start = @position
      @position += 1 until peek == :":" || peek == :"]" || @position - name_start > LONGEST_POSIX_NAME
      name = "[#{text_between(name_start, @position)}]"
      if @position - name_start <= LONGEST_POSIX_NAME && accept(:":") && accept(:"]")
        fail!("invalid POSIX bracket type") unless Repertoire.for(Encodings::US_ASCII).knows?(name)
        return NamedSet.new(name, is_negated, option?(ASCII_RANGE))
      end

      warn("character class has '[' without escape")
      rewind(start) || take_code
    end

    # Whether `[:` comes next, and `:]` before any other `]`.
    def posix_bracket_follows?
      return false unless peek_at(1) == :":"

      ahead = 2
      until (token = peek_at(ahead)).nil? || token == :"]"
        return true if token == :":" && peek_at(ahead + 1) == :"]"

        ahead += token == :"\\" ? 2 : 1
      end
      false
    end

    def warn_of_duplicates(node)
      message = "character class has duplicated range"
      return if @warnings&.include?(message)

      warn(message) if Repertoire.for(@required_encoding || Encodings::US_ASCII).repeats_members?(node)
    end
  end
end
