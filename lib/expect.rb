# autoload: Internal::Library_expect

$expect_verbose = false

class IO
  # Reads until what has come matches the pattern. The result is that text and the pattern's groups, or nil if the input
  # ends or pauses for longer than the timeout. What did not match is searched again by the next call.
  def expect(pattern, timeout = 9_999_999)
    pattern = Regexp.new(Regexp.quote(pattern)) if Primitive.string?(pattern)
    raise TypeError, "unsupported pattern class: #{pattern.class}" unless Primitive.kind_of?(pattern, Regexp)

    earlier = (@__unmatched || "").chars
    text = +""
    match = nil
    while !match && (character = earlier.shift || (getc if IO.select([self], nil, nil, timeout)))
      STDOUT.print(character).then { STDOUT.flush } if $expect_verbose
      match = pattern.match(text << character)
    end
    @__unmatched = match ? earlier.join : text
    result = match && [text, *match.captures]
    return result unless block_given?

    yield result
    nil
  end
end
