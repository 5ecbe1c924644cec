# autoload: Internal::OpenMode
module Internal
  # What a mode argument and the options beside it ask for.
  class OpenMode
    CONVERSION_OPTIONS = %i[invalid undef replace fallback xml crlf_newline cr_newline universal_newline lf_newline]
    BYTE_ORDER_MARKS = [
      ["\xEF\xBB\xBF", "UTF-8"], ["\xFF\xFE\0\0", "UTF-32LE"], ["\xFF\xFE", "UTF-16LE"], ["\xFE\xFF", "UTF-16BE"],
      ["\0\0\xFE\xFF", "UTF-32BE"]
    ]

    attr_reader :flags, :permissions, :given, :external, :internal, :conversion, :by_mark

    def self.parse(mode, options, permissions = nil, default_flags = Posix::O_RDONLY)
      new.parse(mode, options, permissions, default_flags)
    end

    # Consumes a byte order mark, and returns the encoding that it stands for.
    def self.strip_byte_order_mark(stream)
      mark, name = BYTE_ORDER_MARKS.find do |bytes, _|
        count = 0
        bytes.bytes.all? do |byte|
          stream.available?(count += 1) && Primitive.channel_byte(stream.channel, count - 1) == byte
        end
      end
      return unless mark

      stream.take_bytes(mark.bytesize)
      Encoding.find(name)
    end

    def parse(mode, options, permissions, default_flags)
      mode = either(mode, options[:mode], "mode")
      @permissions = either(permissions, options[:perm], "perm")
      @given = !mode.nil?
      @flags = default_flags
      parse_mode(mode) if @given
      @flags |= Convert.to_c_int(options[:flags]) unless options[:flags].nil?
      parse_text_options(options) unless options.empty?
      resolve(Encoding::BINARY, nil) if @binary && !@named
      resolve(nil, nil) unless @resolved
      parse_encoding_options(options) unless options.empty?
      parse_conversion(options)
      self
    end

    # For IO#set_encoding.
    def change_encodings(stream, external, internal, options)
      @binary = stream.binary
      @text = stream.text
      @flags = stream.readable ? Posix::O_RDONLY : Posix::O_WRONLY
      if !internal.nil?
        resolve(find_encoding(external), internal == "-" ? false : find_encoding(internal))
      elsif external.nil?
        resolve(nil, nil)
      elsif (names = Convert.try_str(external))
        parse_encodings(names)
      else
        resolve(find_encoding(external), nil)
      end
      parse_conversion(options)
      stream.set_encodings(@external, @internal, @conversion)
    end

    def use_flags(flags)
      @flags = flags
    end

    def readable? = @flags & Posix::O_ACCMODE != Posix::O_WRONLY
    def writable? = @flags & Posix::O_ACCMODE != Posix::O_RDONLY

    def stream_for(descriptor, path) = configure(Stream.new(descriptor, readable?, writable?, path))

    def configure(stream)
      stream.appending = @flags & Posix::O_APPEND != 0
      stream.binary = @binary
      stream.text = @text
      if @by_mark && stream.readable && (encoding = OpenMode.strip_byte_order_mark(stream))
        resolve(encoding, @internal)
      end
      stream.set_encodings(@external, @internal, @conversion)
      stream
    end

    private

    def either(positional, keyword, name)
      raise ArgumentError, "#{name} specified twice" unless positional.nil? || keyword.nil?

      positional.nil? ? keyword : positional
    end

    def parse_mode(mode)
      number = Convert.try_int(mode) unless Primitive.string?(mode)
      return @flags = Convert.to_c_int(number) if number

      mode = Posix.c_string(mode)
      letters, colon, names = mode.partition(":")
      valid = parse_letters(letters) && !(@binary && @text)
      raise ArgumentError, "invalid access mode #{mode}" unless valid

      parse_encodings(names) unless colon.empty?
    end

    def parse_letters(letters)
      case letters[0]
      when "r" then @flags = Posix::O_RDONLY
      when "w" then @flags = Posix::O_WRONLY | Posix::O_CREAT | Posix::O_TRUNC
      when "a" then @flags = Posix::O_WRONLY | Posix::O_CREAT | Posix::O_APPEND
      else return false
      end
      letters[1..].chars.all? do |letter|
        case letter
        when "b" then @binary = true
        when "t" then @text = true
        when "+" then @flags = (@flags & ~Posix::O_ACCMODE) | Posix::O_RDWR
        when "x" then letters[0] == "w" && (@flags |= Posix::O_EXCL)
        end
      end
    end

    def parse_text_options(options)
      text, binary = options[:textmode], options[:binmode]
      unless text.nil?
        raise ArgumentError, "textmode specified twice" if @text
        raise ArgumentError, "both textmode and binmode specified" if @binary

        @text = true if text
      end
      return if binary.nil?
      raise ArgumentError, "binmode specified twice" if @binary
      raise ArgumentError, "both textmode and binmode specified" if @text && (text.nil? || binary)

      @binary = true if binary
    end

    def parse_encoding_options(options)
      both, external = options[:encoding], options[:external_encoding]
      separate = !external.nil? || options.key?(:internal_encoding)
      return unless separate || both
      raise ArgumentError, "encoding specified twice" if @named

      if separate
        if both
          used = external.nil? ? "internal" : "external"
          Warnings.warn("Ignoring encoding parameter '#{both}': #{used}_encoding is used")
        end
        resolve(external && to_encoding(external), internal_option(options))
      else
        names = Convert.try_str(both)
        names ? parse_encodings(names) : resolve(to_encoding(both), nil)
      end
    end

    def internal_option(options)
      return unless options.key?(:internal_encoding)

      value = options[:internal_encoding]
      value = Convert.to_str(value) unless value.nil? || Primitive.kind_of?(value, Encoding)
      value.nil? || value == "-" ? false : to_encoding(value)
    end

    def parse_encodings(names)
      @named = true
      external, colon, internal = Posix.without_nul(names).partition(":")
      if external[0, 4].casecmp?("bom|")
        external = external[4..]
        @by_mark = external[0, 3].casecmp?("utf")
        Warnings.warn("BOM with non-UTF encoding #{external} is nonsense") unless @by_mark
      end
      resolve(find_encoding(external), colon.empty? ? nil : internal != "-" && find_encoding(internal))
    end

    def to_encoding(value) = Primitive.kind_of?(value, Encoding) ? value : Encoding.find(value)

    def find_encoding(value)
      return value if Primitive.kind_of?(value, Encoding)

      name = Convert.to_str(value)
      raise ArgumentError, "invalid encoding name (NUL byte)" if Primitive.contains_nul(name)
      raise ArgumentError, "invalid encoding name (non ASCII)" unless name.encoding.ascii_compatible?

      begin
        Encoding.find(name)
      rescue ArgumentError
        Warnings.warn("Unsupported encoding #{name} ignored")
        nil
      end
    end

    # Nil stands for the default, and a false `internal` for no conversion.
    def resolve(external, internal)
      @resolved = true
      source = external || Encoding.default_external
      internal = Encoding.default_internal if internal.nil?
      internal = nil if Primitive.same?(source, Encoding::BINARY)
      @external = internal ? source : external
      @internal = internal && !Primitive.same?(internal, source) ? internal : nil
    end

    def parse_conversion(options)
      conversion = options.empty? ? {} : conversion_options(options)
      newline = %i[universal_newline crlf_newline cr_newline lf_newline].any? { |name| conversion[name] }
      raise ArgumentError, "newline decorator with binary mode" if newline && @binary

      conversion[:universal_newline] = true if @text && !newline && readable?
      @conversion = conversion.empty? ? nil : conversion
      return unless readable? && !@internal && !@binary
      return if (@external || Encoding.default_external).ascii_compatible?

      raise ArgumentError, "ASCII incompatible encoding needs binmode"
    end

    def conversion_options(options)
      conversion = options.slice(*CONVERSION_OPTIONS).compact
      case (newline = options[:newline])
      when nil then nil
      when :universal, :crlf, :cr, :lf then conversion[:"#{newline}_newline"] = true
      else raise ArgumentError, "unexpected value for newline option#{": #{newline}" if Primitive.symbol?(newline)}"
      end
      conversion[:replace] = Convert.to_str(conversion[:replace]) if conversion.key?(:replace)
      "".encode(Encoding::UTF_16LE, **conversion) unless conversion.empty? # rejects bad values now
      conversion
    end
  end
end
