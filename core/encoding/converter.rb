# autoload: Encoding
class Encoding
  class Converter
    %i[INVALID_MASK INVALID_REPLACE UNDEF_MASK UNDEF_REPLACE UNDEF_HEX_CHARREF PARTIAL_INPUT AFTER_OUTPUT
       UNIVERSAL_NEWLINE_DECORATOR LF_NEWLINE_DECORATOR CRLF_NEWLINE_DECORATOR CR_NEWLINE_DECORATOR
       XML_TEXT_DECORATOR XML_ATTR_CONTENT_DECORATOR XML_ATTR_QUOTE_DECORATOR].each do |name|
      Primitive.constant_store(self, name, Primitive.constant_read(Transcode, name))
    end

    def self.search_convpath(source, destination, flags = nil, **) = new(source, destination, flags, **).convpath

    def self.asciicompat_encoding(encoding)
      index = Transcode.resolve(encoding)
      Encodings.at(Route.ascii_compatible(index)) if Route.supported?(index) && !Primitive.encoding_extends_ascii(index)
    end

    def initialize(source, destination = undefined, flags = nil, **options)
      source, destination, flags = __read_path(Convert.to_ary(source)) if Primitive.undefined?(destination)
      raise Errors.arity(4, 2, 3) unless flags.nil? || options.empty?

      flags = flags.nil? ? Transcode.flags(options) : Convert.to_c_int(flags)
      from = Transcode.resolve(source)
      to = Transcode.resolve(destination)
      @__converts = from != "" || to != ""
      from = to = Encodings::BINARY unless @__converts
      @__conversion = @__converts ? Conversion.between(from, to, flags) : Conversion.new(from, to, flags)
      replacement = Transcode.replacement(options)
      @__conversion.replace_with(replacement) if replacement
      @__status = :source_buffer_empty
      @__again = 0
    end

    def __read_path(path)
      steps, decorators = path.partition { |step| Convert.try_ary(step) }
      flags = decorators.sum do |name|
        Route::DECORATOR_NAMES.key(name) or raise ArgumentError, "decoration failed: #{name}"
      end
      steps.empty? ? ["", "", flags] : [steps.first[0], steps.last[1], flags]
    end

    def source_encoding = @__converts ? Encodings.at(@__conversion.from) : nil
    def destination_encoding = @__converts ? Encodings.at(@__conversion.to) : nil
    def replacement = Primitive.string_copy(@__conversion.replacement)

    def replacement=(text)
      text = Transcode.valid_replacement(text)
      raise UndefinedConversionError, "replacement character setup failed" unless @__conversion.representable(text)

      @__conversion.replace_with(text)
    end

    def convpath
      stops = @__converts ? Route.stops(@__conversion.from, @__conversion.to) : []
      path = stops.map { Encodings.at(it) }.each_cons(2).to_a
      decorators = Route.names(Route::DECORATOR_NAMES, @__conversion.flags)
      path.insert(@__conversion.inner == @__conversion.to ? -1 : -2, *decorators)
    end

    def inspect
      from, to = @__converts ? [@__conversion.from, @__conversion.to] : ["", ""]
      "#<#{Convert.class_name(self)}: #{Route.description(from, to, @__conversion.flags)}>"
    end

    def ==(other) = Primitive.kind_of?(other, Converter) ? __settings == other.__settings : nil
    def __settings = [source_encoding, destination_encoding, @__conversion.flags, @__conversion.replacement]

    def primitive_convert(source, destination, offset = nil, limit = nil, flags = nil, **options)
      offset &&= Convert.to_long(offset)
      limit &&= Convert.to_long(limit)
      options = Convert.try_hash(flags) || options
      is_partial = options[:partial_input]
      is_partial = Convert.to_c_int(flags) & PARTIAL_INPUT != 0 unless flags.nil? || Primitive.hash?(flags)
      destination = Convert.to_str(destination)
      source &&= Convert.to_str(source)
      Primitive.check_frozen(destination)
      raise ArgumentError, "negative output_byteoffset" if offset && offset < 0
      raise ArgumentError, "output_byteoffset too big" if offset && offset > destination.bytesize
      raise ArgumentError, "negative output_bytesize" if limit && limit < 0

      Primitive.string_resize(destination, offset) if offset
      output = __convert(source, limit, is_partial)
      Primitive.string_append_slice(destination, output, 0, output.bytesize)
      Primitive.string_set_encoding(destination, @__conversion.to) if @__converts
      @__status
    end

    # Takes what it converts off the front of the source, and returns the output.
    def __convert(source, limit, is_partial)
      conversion = @__conversion
      conversion.feed(source) if source
      # A failure waits until there has been room for the output before it.
      is_waiting = @__status == :destination_buffer_full && conversion.failure
      status = is_waiting ? conversion.failure[0] : conversion.run(is_partial)
      @__again = conversion.failure ? conversion.failure[4].bytesize : 0
      rest = conversion.failure ? conversion.release_input(@__again) : ""
      Primitive.string_splice(source, 0, source.bytesize, rest) if source && !Primitive.frozen?(source)
      @__status = limit && conversion.output_size > limit ? :destination_buffer_full : status
      conversion.take_output(limit)
    end

    def convert(source) = __convert_or_raise(Primitive.string_copy(Convert.to_str(source)), true)
    def finish = __convert_or_raise(nil, false)

    def __convert_or_raise(source, is_partial)
      raise ArgumentError, "converter already finished" if is_partial && @__status == :finished

      output = __convert(source, nil, is_partial)
      raise @__conversion.error if @__conversion.failure

      output
    end

    def __failure = @__status == :destination_buffer_full ? nil : @__conversion.failure
    def last_error = __failure && @__conversion.error

    def primitive_errinfo
      _, from, to, bytes, again = __failure
      [@__status, from && Route.step_name(from).b, to && Route.step_name(to).b, bytes&.b, again&.b]
    end

    def insert_output(text)
      text = Convert.to_str(text)
      converted = @__conversion.representable(text)
      converted ||= Transcode.convert(text, Primitive.string_encoding(text), @__conversion.inner, nil)
      @__conversion.insert(converted)
      nil
    end

    def putback(limit = nil)
      count = limit.nil? ? @__again : [Convert.to_c_int(limit), @__again].min
      raise ArgumentError, "negative string size (or size too big)" if count < 0

      Primitive.string_copy_as(@__conversion.release_input(@__again -= count), @__conversion.from)
    end
  end
end
