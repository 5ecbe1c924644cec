# autoload: Internal::Route
module Internal
  # Finds the steps that lead from one encoding to another. A step is the runtime's number for one of CRuby's
  # converters, or for a decorator such as "crlf_newline".
  module Route
    # Each flag's decorator and its name in messages, in the order in which they apply.
    DECORATIONS = {
      Transcode::XML_TEXT_DECORATOR => %w[xml_text_escape xml_text],
      Transcode::XML_ATTR_CONTENT_DECORATOR => %w[xml_attr_content_escape xml_attr_content],
      Transcode::XML_ATTR_QUOTE_DECORATOR => %w[xml_attr_quote xml_attr_quote],
      Transcode::CRLF_NEWLINE_DECORATOR => %w[crlf_newline crlf_newline],
      Transcode::CR_NEWLINE_DECORATOR => %w[cr_newline cr_newline],
      Transcode::LF_NEWLINE_DECORATOR => %w[lf_newline lf_newline],
      Transcode::UNIVERSAL_NEWLINE_DECORATOR => %w[universal_newline universal_newline]
    }.freeze
    XML_ESCAPES = Transcode::XML_TEXT_DECORATOR | Transcode::XML_ATTR_CONTENT_DECORATOR
    UTF8_MAC = Encodings.named("UTF8-MAC")
    CESU_8 = Encodings.named("CESU-8")

    @decorators = {}
    @leaving = Array.new(Primitive.encoding_count) { [] }
    @found = {}
    Primitive.conversion_count.times do |step|
      if Primitive.conversion_is_decorator(step)
        @decorators[Primitive.conversion_target_name(step)] = step
      else
        @leaving[Primitive.conversion_source(step)] << step
      end
    end

    def self.decorator(name) = @decorators[Primitive.string_change_case(name, Cases::DOWN | Cases::ASCII)]

    # The fewest steps, or nil. Each end is an encoding's number, or else a name.
    def self.between(from, to)
      return @found[(from << 8) | to] ||= search(from, to) if Primitive.fixnum?(from) && Primitive.fixnum?(to)

      step = from == "" && !Primitive.fixnum?(to) && decorator(to)
      [step] if step
    end

    def self.search(from, to)
      routes = { from => [] }
      reached = [from]
      reached.each do |encoding|
        @leaving[encoding].each do |step|
          target = Primitive.conversion_target(step)
          next if routes.key?(target)
          return [*routes[encoding], step] if target == to

          routes[target] = [*routes[encoding], step]
          reached << target
        end
      end
      nil
    end

    # With the decorators that the flags ask for, which need ASCII-compatible text.
    def self.decorated(from, to, flags)
      steps = from == "" && to == "" ? [] : between(from, to)
      raise not_found(from, to, flags) if steps.nil? || several?(flags & Transcode::NEWLINE_DECORATORS)
      raise not_found(from, to, flags) if several?(flags & XML_ESCAPES)
      return steps if flags & Transcode::DECORATORS == 0

      decorators = DECORATIONS.filter_map { |flag, (name, _)| @decorators[name] if flags & flag != 0 }
      steps.dup.insert(!steps.empty? && encodes?(steps.last) ? -2 : -1, *decorators)
    end

    def self.several?(bits) = bits & (bits - 1) != 0

    # Whether text cannot simply be added to what is in this encoding.
    def self.opaque?(encoding) = !Primitive.encoding_extends_ascii(encoding) || encoding == CESU_8

    # Whether text can be added only before this step. The one from UTF8-MAC holds characters back.
    def self.encodes?(step)
      opaque?(Primitive.conversion_target(step)) || Primitive.conversion_source(step) == UTF8_MAC
    end

    # What text in an opaque encoding is first decoded to.
    def self.ascii_compatible(encoding)
      Primitive.conversion_target(@leaving[encoding][0]) if opaque?(encoding) && @leaving[encoding].size == 1
    end

    # As `convpath` shows them.
    def self.show(steps)
      steps.map do |step|
        next Primitive.conversion_target_name(step) if Primitive.conversion_is_decorator(step)

        [Encodings.at(Primitive.conversion_source(step)), Encodings.at(Primitive.conversion_target(step))]
      end
    end

    def self.name(encoding) = Primitive.fixnum?(encoding) ? Encodings.name(encoding) : encoding

    def self.description(from, to, flags)
      named = DECORATIONS.to_a.rotate(-1).partition { |flag, _| flag & Transcode::NEWLINE_DECORATORS != 0 }.flatten(1)
      options = named.filter_map { |flag, (_, option)| option if flags & flag != 0 }
      parts = [[name(from), name(to)].reject(&:empty?).join(" to "), options.join(",")].reject(&:empty?)
      parts.empty? ? "no-conversion" : parts.join(" with ")
    end

    def self.not_found(from, to, flags)
      Encoding::ConverterNotFoundError.new("code converter not found (#{description(from, to, flags)})".b)
    end
  end
end
