# autoload: Internal::RegexpParser
module Internal
  # What follows an opening parenthesis.
  class RegexpParser
    # Beside Regexp's own options: what `(?a)` and `(?u)` turn on.
    ASCII_RANGE = 8
    UNICODE_RANGE = 16
    OPTION_LETTERS = Regexps::OPTION_LETTERS.transform_keys { |letter| letter.to_sym }
    RANGE_LETTERS = { a: ASCII_RANGE, u: UNICODE_RANGE, d: 0 }

    GROUP_LIMIT = 32_767

    private

    def group
      return @names.empty? ? capture : Capture.new(enclosed) unless accept(:"?")

      case kind = advance
      when :":" then enclosed
      when :"=", :! then Lookaround.new(enclosed, false, kind == :!)
      when :> then Atomic.new(enclosed)
      when :< then peek == :"=" || peek == :! ? lookbehind(advance == :!) : named_group(:>)
      when :"'" then named_group(:"'")
      when :"(" then conditional
      when :~ then Absence.new(enclosed)
      when nil then fail!("end pattern in group")
      else rewind(@position - 1) || option_group
      end
    end

    def enclosed
      node = alternation
      accept(:")") ? node : fail!("end pattern with unmatched parenthesis")
    end

    def lookbehind(is_negated)
      node = Lookaround.new(enclosed, true, is_negated)
      (@lookbehinds ||= []) << node
      node
    end

    def capture
      fail!("too many capture groups are specified") if @groups.size > GROUP_LIMIT
      node = Capture.new(nil)
      node.number = @groups.size
      @groups << node
      node.body = enclosed
      node
    end

    # Once a pattern has a named group, its plain groups capture nothing.
    def named_group(closer)
      name = name_until(closer)
      fail!("invalid group name <#{name}>") if name.start_with?("-") || name[0].count("0-9") > 0
      @groups.pop.number = nil while @names.empty? && @groups.size > 1
      (@names[name] ||= []) << @groups.size
      capture
    end

    def name_closer = accept(:<) ? :> : accept(:"'") && :"'"

    def name_until(closer)
      fail!("end pattern with unmatched parenthesis") unless peek
      start = @position
      name = text_until(closer)
      fail!("invalid group name <#{text_between(start, @codes.size)}>") if name.nil? || name.index(")", 1)
      name.empty? ? fail!("group name is empty") : name
    end

    # `a(?i)b|c` means `a(?i:b|c)`.
    def option_group
      outer = @options
      node = Group.new(read_options == :":" ? enclosed : alternation)
      @options = outer
      node
    end

    def read_options
      fail!("undefined group option") if peek == :")"
      enabling = true
      until (letter = advance || fail!("end pattern in group")) == :":" || letter == :")"
        if letter == :-
          enabling = false
        elsif (option = OPTION_LETTERS[letter])
          @options = enabling ? @options | option : @options & ~option
        else
          range = (enabling && RANGE_LETTERS[letter]) || fail!("undefined group option")
          @options = @options & ~(ASCII_RANGE | UNICODE_RANGE) | range
        end
      end
      letter
    end

    def conditional
      closer = name_closer
      fail!("invalid conditional pattern") unless closer || digit_value < 10
      target = closer ? groups_and_level(closer)[0][0] : numbered_reference(number(10))
      fail!("undefined group option") unless accept(:")")
      @references << (node = Condition.new([target]))
      body = enclosed
      node.children = Primitive.kind_of?(body, Alternation) ? body.children : [body, Sequence.new([])]
      node.children.size > 2 ? fail!("invalid conditional pattern") : node
    end

    def check_lookbehind(lookbehind)
      is_valid = lookbehind.alternatives.all? { |alternative| alternative.width } &&
                 !lookbehind.body.any? { |node| barred_from?(lookbehind, node) }
      fail!("invalid pattern in look-behind") unless is_valid
    end

    def barred_from?(lookbehind, node)
      case node
      when Capture then lookbehind.is_negated && node.number
      when Lookaround then !node.is_behind
      when Anchor then node.kind == :text_end || node.kind == :last_line_end
      when CharacterClass then !node.equal?(lookbehind.body) && may_match_several?(node)
      else Primitive.kind_of?(node, Atomic)
      end
    end

    # As /[ß]/i does.
    def may_match_several?(set)
      set.ignores_case && @required_encoding && Repertoire.for(@required_encoding).resolve(set, false).width != 1
    end
  end
end
