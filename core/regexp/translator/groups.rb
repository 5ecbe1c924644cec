# autoload: Internal::RegexpTranslator
module Internal
  # Groups, and what refers to them. Once a pattern has a named group, its plain groups capture nothing.
  class RegexpTranslator
    # Beside Regexp's own options: what `(?a)` and `(?u)` turn on.
    ASCII_RANGE = 8
    UNICODE_RANGE = 16
    OPTION_LETTERS = { "i" => Regexp::IGNORECASE, "x" => Regexp::EXTENDED, "m" => Regexp::MULTILINE }
    RANGE_LETTERS = { "a" => ASCII_RANGE, "u" => UNICODE_RANGE, "d" => 0 }

    attr_reader :levelled_groups

    def group_count = @named_count > 0 ? @named_count : @plain_count

    def called_groups = @called_groups ||= Lists.map(@calls) { |target| called_group(target) }.uniq - [0]

    # For each group that only PCRE2 sees, the number of the next one that Ruby does.
    def extra_groups = called_groups + Lists.map(@absences) { |named, plain| (@named_count > 0 ? named : plain) + 1 }

    # PCRE2's numbers for the groups that are Ruby's, if it has others too.
    def visible_groups
      return nil unless @outline && @outline.extra_groups.size > 0

      (0..group_count).map { |group| renumbered(group) }
    end

    private

    def group
      return plain_group unless accept("?")

      case kind = advance
      when ":" then enclosed("(?:")
      when "=", "!", ">" then assertion("(?#{kind}")
      when "<" then peek == "=" || peek == "!" ? lookbehind("(?<#{advance}") : named_group(">")
      when "'" then named_group("'")
      when "(" then conditional
      when "~" then absence
      when nil then fail!("end pattern in group")
      else
        rewind(@position - 1)
        option_group
      end
    end

    def enclosed(opening)
      text = "#{opening}#{alternation})"
      close_group
      text
    end

    def close_group = accept(")") || fail!("end pattern with unmatched parenthesis")

    def assertion(opening) = without_joins(enclosed(opening))

    def lookbehind(opening)
      @lookbehinds += 1
      text = assertion(opening)
      @lookbehinds -= 1
      text
    end

    # PCRE2 10.47 cannot measure a class within a class for a lookbehind, but it does not measure a lookahead.
    def measurable(text) = @lookbehinds > 0 && text.start_with?("[") && text.count("[") > 1 ? "(?:(?=#{text}).)" : text

    def plain_group
      return enclosed("(?:") if (@outline || self).names.size > 0

      capture(@plain_count += 1)
    end

    # A call does not set the capture of the group that it calls, so it calls an extra group around that one.
    def capture(group)
      @open_groups << group
      text = enclosed("(")
      @open_groups.pop
      @outline&.called_groups&.include?(group) ? "(#{text})" : text
    end

    def renumbered(group) = @outline ? group + @outline.extra_groups.count { |following| following <= group } : group

    def named_group(closer)
      name = name_until(closer)
      fail!("invalid group name <#{name}>") if name[0] == "-" || digit_value(name) < 10
      (@names[name] ||= []) << (@named_count += 1)
      capture(@named_count)
    end

    def name_until(closer)
      fail!("end pattern with unmatched parenthesis") unless peek
      start = @position
      name = text_until(closer) || fail!("invalid group name <#{@characters[start..].join}>")
      require_encoding(@encoding) unless Primitive.string_is_ascii(name)
      name.empty? ? fail!("group name is empty") : name
    end

    # `a(?i)b|c` means `a(?i:b|c)`.
    def option_group
      outer = @options
      is_scoped = read_options == ":"
      opening = option?(Regexp::IGNORECASE) ? "(?i:" : "(?-i:"
      text = is_scoped ? enclosed(opening) : "#{opening}#{alternation})"
      @options = outer
      text
    end

    def read_options
      fail!("undefined group option") if peek == ")"
      enabling = true
      until (letter = advance || fail!("end pattern in group")) == ":" || letter == ")"
        if letter == "-"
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
      group = closer ? referenced_groups(name_until(closer))[0] : numbered_reference(number(10) || 0)
      fail!("undefined group option") unless accept(")")
      note_memory
      text = "(?(#{renumbered(group)})#{sequence}|#{sequence if accept("|")})"
      fail!("invalid conditional pattern") if peek == "|"
      close_group
      text
    end

    # The match may run into an occurrence of the absent text, as long as it stops short of that one's end.
    def absence
      start = @position
      groups_before = @named_count + @plain_count
      absences_before = @absences.size
      @straight = true
      absent = enclosed("(?:")
      if @named_count + @plain_count > groups_before || @absences.size > absences_before
        raise NotImplementedError, "a group inside (?~...): #{RegexpPrinting.literal(@source, 0)}"
      end

      overlap = @straight ? ".{1,#{@position - start}}" : ".+"
      note_memory
      @absences << [@named_count, @plain_count]
      "(?:(?:(?!#{absent}).)*(?:(?=#{absent})(#{overlap})(?!(*scan_substring:(-1).*?#{absent})))?)"
    end

    # What matches next depends on more than the position.
    def note_memory
      @has_memory = true
      @straight = false
    end

    def name_closer = accept("<") ? ">" : accept("'")

    # A group that is still open has captured nothing.
    def back_reference(groups)
      note_memory
      choices = groups.reverse.map { |group| @open_groups.include?(group) ? "(?!)" : "\\g{#{renumbered(group)}}" }
      choices.size == 1 ? choices[0] : "(?>#{choices.join("|")})"
    end

    # PCRE2 restores a group's capture when a call returns, which is what a reference to the current level needs.
    def named_back_reference(closer)
      name = name_until(closer)
      return back_reference(referenced_groups(name)) unless name.size > 2 && name.end_with?("+0", "-0")

      groups = referenced_groups(name[0, name.size - 2])
      @levelled_groups.concat(groups)
      back_reference(groups)
    end

    def referenced_groups(name)
      number = Primitive.integer_parse(name, 10, true)
      return [numbered_reference(number < 0 ? group_count + 1 + number : number)] if number && name[0] != "+"

      level = name.index("+") || name.index("-")
      return @names[name] || fail!("undefined name <#{name}> reference") unless level
      fail!("invalid group name <#{name}>") unless Primitive.integer_parse(name[level..], 10, true)
      referenced_groups(name[0, level])
      raise NotImplementedError, "a back-reference to another level of recursion: \\k<#{name}>"
    end

    def numbered_reference(number)
      fail!("invalid backref number/name") if number <= 0
      @has_numbered_references = true
      @highest_reference = number if number > @highest_reference
      number
    end

    def check_references
      fail!("numbered backref/call is not allowed. (use name)") if @has_numbered_references && @named_count > 0
      fail!("invalid backref number/name") if @highest_reference > group_count
    end

    # What the called group captures stays captured afterwards.
    def call(closer)
      @calls << (target = call_target(name_until(closer)))
      note_memory
      return "(?:)" unless @outline

      group = @outline.called_group(target)
      kept = ((1..@outline.group_count).to_a - @outline.levelled_groups).map { |captured| renumbered(captured) }
      "(?#{group == 0 ? 0 : renumbered(group) - 1}#{"(#{kept.join(",")})" unless kept.empty?})"
    end

    # A group's number, or its name.
    def call_target(name)
      number = Primitive.integer_parse(name, 10, true)
      return number || name if number.nil? || name == "0"

      @has_numbered_references = true
      number += name[0] == "-" ? group_count + 1 : group_count if digit_value(name) >= 10
      number > 0 ? number : fail!("invalid backref number/name")
    end

    protected

    def called_group(target)
      if Primitive.integer?(target)
        return target <= group_count ? target : fail!("undefined group <#{target}> reference")
      end

      groups = @names[target] || fail!("undefined name <#{target}> reference")
      groups.size == 1 ? groups[0] : fail!("multiplex definition name <#{target}> call")
    end
  end
end
