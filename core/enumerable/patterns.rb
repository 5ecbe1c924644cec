module Internal
  # `pattern === item` inside a block of the core's. A Regexp would set `$~` in the nearest user's frame, which
  # may be that of a user's `each`. So the caller's frame is noted before the iteration starts.
  module PatternTests
    # Where to set `$~`: an Environment, or nil for nowhere. False if the pattern is not a plain Regexp.
    def self.holder(pattern) = plain_regexp?(pattern) && Primitive.caller_frame_locals_holder

    def self.plain_regexp?(pattern)
      !Primitive.leaf?(pattern) && !Primitive.module?(pattern) && Primitive.kind_of?(pattern, Regexp) &&
        Primitive.has_core_method(pattern, :===)
    end

    def self.match?(pattern, item, holder)
      Primitive.same?(holder, false) ? Compare.match?(pattern, item) : regexp_match?(pattern, item, holder)
    end

    def self.regexp_match?(regexp, item, holder)
      text = Primitive.symbol?(item) ? Primitive.symbol_name(item) : Convert.try_str(item)
      return text ? regexp.__found?(text, 0) : false unless holder

      match = text && regexp.__search(text, 0)
      Primitive.frame_local_set(holder, Matches::LAST_MATCH, match)
      Primitive.truthy?(match)
    end
  end
end
