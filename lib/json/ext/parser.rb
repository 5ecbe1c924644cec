# autoload: Internal::Library_json__ext__parser

module Internal
  module JsonReading
    FLAGS = {
      symbolize_names: Abi::JSON_SYMBOLIZES, freeze: Abi::JSON_FREEZES, allow_nan: Abi::JSON_ALLOWS_NAN,
      allow_trailing_comma: Abi::JSON_ALLOWS_TRAILING_COMMA, on_load: Abi::JSON_REPORTS_VALUES,
      allow_control_characters: Abi::JSON_ALLOWS_CONTROL_CHARACTERS, decimal_class: Abi::JSON_CONVERTS_DECIMALS
    }.freeze
    LONGEST_FRAGMENT = 32

    def self.utf8(source)
      encoding = Primitive.string_encoding(source)
      is_raw = encoding <= Encodings::UTF_8 || Primitive.string_is_ascii(source)
      is_raw ? Primitive.string_copy_as(source, Encodings::UTF_8) : source.encode(Encoding::UTF_8)
    end

    # The word at the offset, for a message.
    def self.fragment(source, offset)
      return "EOF" if offset >= source.bytesize

      text = source.byteslice(offset, LONGEST_FRAGMENT).b
      word = text.tr("\t\r\n\0", "    ").partition(" ").first
      return source.byteslice(offset..).b.partition("\0").first.force_encoding(Encoding::UTF_8) if word.empty?

      word.chop! while word.getbyte(-1)&.between?(0x80, 0xbf)
      word.chop! if word.getbyte(-1)&.>=(0xc0)
      "'#{word.force_encoding(Encoding::UTF_8)}'"
    end

    # The json library does not count the first line break.
    def self.place(source, offset)
      before = source.byteslice(0, offset + 1).b
      [Bounds.max(before.count("\n"), 1), offset - (before.rindex("\n") || -1)]
    end

    def self.error(source, message, offset)
      line, column = place(source, offset)
      error = JSON::ParserError.new("#{message} at line #{line} column #{column}")
      Primitive.ivar_set(error, :@line, line)
      Primitive.ivar_set(error, :@column, column)
      error
    end
  end
end

module JSON
  module Ext
    class ParserConfig
      def initialize(options)
        Primitive.check_frozen(self)
        @__options = nil
        @__flags = 0
        @__max_nesting = 100
        return if options.nil?
        raise Errors.wrong_type(options, "Hash") unless Primitive.hash?(options)

        @__options = Primitive.hash_copy(options)
        options.each_pair { |name, value| @__flags |= JsonReading::FLAGS[name] || 0 if value }
        @__max_nesting = options[:max_nesting] || 0 if options.key?(:max_nesting)
        raise Errors.wrong_type(@__max_nesting, "Integer") unless Primitive.fixnum?(@__max_nesting)
      end

      def parse(source)
        Primitive.json_read(self, JsonReading.utf8(Convert.to_str(source)), @__flags || 0, @__max_nesting || 0)
      end

      # The runtime calls the rest.

      def __loaded(value) = @__options[:on_load].call(value)

      def __decimal(text)
        kind = @__options[:decimal_class]
        if kind.respond_to?(:try_convert) then kind.try_convert(text)
        elsif kind.respond_to?(:new) then kind.new(text)
        elsif Primitive.class?(kind) then Kernel.__send__(kind.name.rpartition("::").last, text)
        else Primitive.float_parse(text, false)
        end
      end

      def __fail(source, message, offset)
        before, mark, after = message.partition("%s")
        message = "#{before}#{JsonReading.fragment(source, offset)}#{after}" unless mark.empty?
        raise JsonReading.error(source, message, offset)
      end

      def __duplicated(source, members, offset)
        is_decided = @__options&.key?(:allow_duplicate_key)
        return if is_decided ? @__options[:allow_duplicate_key] : !Warnings.enabled?(:deprecated)

        seen = {}
        name, = members.each_slice(2).find { |key, _| seen.key?(key) || !(seen[key] = true) }
        message = "duplicate key #{(Primitive.symbol?(name) ? name.name : name).inspect}"
        raise JsonReading.error(source, message, offset) if is_decided

        line, column = JsonReading.place(source, offset)
        advice = "This will raise an error in json 3.0 unless enabled via `allow_duplicate_key: true`"
        JSON.deprecation_warning("detected #{message} in JSON object. #{advice} at line #{line} column #{column}")
      end
    end

    class Parser
      def self.parse(source, options) = ParserConfig.new(options).parse(source)
    end
  end
end
