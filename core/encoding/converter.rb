# autoload: Encoding
class Encoding
  class Converter
    %i[INVALID_MASK INVALID_REPLACE UNDEF_MASK UNDEF_REPLACE UNDEF_HEX_CHARREF PARTIAL_INPUT AFTER_OUTPUT
       UNIVERSAL_NEWLINE_DECORATOR LF_NEWLINE_DECORATOR CRLF_NEWLINE_DECORATOR CR_NEWLINE_DECORATOR
       XML_TEXT_DECORATOR XML_ATTR_CONTENT_DECORATOR XML_ATTR_QUOTE_DECORATOR].each do |name|
      Primitive.constant_store(self, name, Primitive.constant_read(Transcode, name))
    end

    def self.search_convpath(source, destination, flags = nil, **options)
      from = Transcode.resolve(source)
      to = Transcode.resolve(destination)
      flags = __flags(flags, options)
      raise Route.not_found(from, to, flags) unless Route.between(from, to)

      Route.show(Route.decorated(from, to, flags))
    end

    def self.asciicompat_encoding(encoding)
      index = Transcode.resolve(encoding)
      index = Primitive.fixnum?(index) && Route.ascii_compatible(index)
      Encodings.at(index) if index
    end

    def self.__flags(flags, options)
      raise Errors.arity(4, 2, 3) unless flags.nil? || options.empty?

      flags.nil? ? Transcode.flags(options) : Convert.to_c_int(flags)
    end

    def initialize(source, destination = undefined, flags = nil, **options)
      raise TypeError, "already initialized" if @__conversion

      if Primitive.undefined?(destination)
        @__conversion = __along(Convert.try_ary(source) || raise(Errors.arity(1, 2, 3)))
      else
        flags = Converter.__flags(flags, options)
        replacement = Transcode.replacement(options)
        @__conversion = Conversion.open(Transcode.resolve(source), Transcode.resolve(destination), flags, replacement)
      end
    end

    def __along(path)
      ends = []
      steps = path.flat_map do |part|
        pair = Convert.try_ary(part)
        next Route.decorator(Strings.c_string(part)) || raise(ArgumentError, "decoration failed: #{part}") unless pair
        raise ArgumentError, "not a 2-element array" unless pair.size == 2

        from, to = pair.map { |encoding| Transcode.resolve(encoding) }
        ends << from << to
        Route.between(from, to) or
          raise ArgumentError, "conversion add failed: from #{Route.name(from)} to #{Route.name(to)}"
      end
      Conversion.new(ends.first || "", ends.last || "", 0, steps)
    end

    def __conversion = @__conversion || raise(TypeError, "uninitialized encoding converter")
    def __encoding(encoding) = Primitive.fixnum?(encoding) ? Encodings.at(encoding) : nil

    def source_encoding = __encoding(__conversion.from)
    def destination_encoding = __encoding(__conversion.to)
    def convpath = Route.show(__conversion.steps)
    def replacement = Primitive.string_copy(__conversion.replacement)

    def replacement=(text)
      is_replaced = __conversion.replace_with(Transcode.valid_replacement(text))
      raise UndefinedConversionError, "replacement character setup failed" unless is_replaced

      text
    end

    def inspect
      description = @__conversion && Route.description(@__conversion.from, @__conversion.to, @__conversion.flags)
      "#<#{Convert.class_name(self)}: #{description || "uninitialized"}>".b
    end

    def ==(other)
      settings = __settings
      settings == other.__settings if Primitive.kind_of?(other, Converter)
    end

    def __settings = [__conversion.from, @__conversion.to, @__conversion.flags, @__conversion.steps, replacement]

    def primitive_convert(source, destination, offset = nil, limit = nil, flags = nil, **options)
      conversion = __conversion
      offset = Convert.to_long(offset) unless offset.nil?
      limit = Convert.to_long(limit) unless limit.nil?
      raise Errors.arity(6, 2, 5) unless flags.nil? || options.empty?

      flags = flags.nil? ? __run_flags(options) : Convert.to_c_int(flags)
      destination = Convert.to_str(destination)
      source = Convert.to_str(source) unless source.nil?
      Primitive.check_frozen(destination)
      raise ArgumentError, "negative output_byteoffset" if offset && offset < 0
      raise ArgumentError, "output_byteoffset too big" if offset && offset > Primitive.string_bytesize(destination)
      raise ArgumentError, "negative output_bytesize" if limit && limit < 0

      input = source ? Primitive.string_copy_as(source, Encodings::BINARY) : Recoder.bytes
      size = Primitive.string_bytesize(input)
      output = Recoder.bytes
      capacity = limit && limit < Strings::LONGEST ? limit : Strings::LONGEST
      status = conversion.run(input, output, capacity, flags & PARTIAL_INPUT != 0, flags & AFTER_OUTPUT != 0)
      Primitive.string_resize(destination, offset) if offset
      Primitive.string_append_slice(destination, output, 0, Primitive.string_bytesize(output))
      __consume(source, size - Primitive.string_bytesize(input)) if source
      __label(destination, conversion.to)
      status
    end

    def __run_flags(options)
      (options[:partial_input] ? PARTIAL_INPUT : 0) | (options[:after_output] ? AFTER_OUTPUT : 0)
    end

    def __consume(source, count)
      Primitive.check_frozen(source)
      Recoder.drop(source, Bounds.min(count, Primitive.string_bytesize(source)))
    end

    def __label(bytes, encoding)
      Primitive.string_set_encoding(bytes, encoding) if Primitive.fixnum?(encoding)
      bytes
    end

    def convert(source)
      output = __convert_or_raise(Primitive.string_copy_as(Convert.to_str(source), Encodings::BINARY), true)
      raise ArgumentError, "converter already finished" if @__conversion.status == :finished

      output
    end

    def finish = __convert_or_raise(Recoder.bytes, false)

    def __convert_or_raise(input, is_partial)
      output = Recoder.bytes
      __conversion.run(input, output, Strings::LONGEST, is_partial, false)
      raise @__conversion.failure.error if @__conversion.failure

      __label(output, @__conversion.to)
    end

    def last_error = __conversion.failure&.error
    def primitive_errinfo = [__conversion.status, *(@__conversion.failure&.details || [nil, nil, nil, nil])]

    def insert_output(text)
      text = Convert.to_str(text)
      encoding = __conversion.insertion_encoding || Encodings::BINARY
      @__conversion.insert(Transcode.convert(text, Primitive.string_encoding(text), encoding, nil))
      nil
    end

    def putback(limit = nil)
      limit = Convert.to_c_int(limit) unless limit.nil?
      raise ArgumentError, "negative string size (or size too big)" if limit && limit < 0

      __label(__conversion.put_back(limit), @__conversion.from)
    end
  end
end
