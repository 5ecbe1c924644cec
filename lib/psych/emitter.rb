# autoload: Internal::Library_psych

module Psych
  # libyaml writes to a buffer, which is passed on to the IO as each document ends.
  class Emitter < Handler
    def initialize(io, options = nil)
      library = Yaml::LIBRARY
      @__io = io
      @__emitter = Primitive.resource_allocate(Yaml::EMITTER_SIZE, library.function(:yaml_emitter_delete), 65_536)
      @__event = Primitive.resource_allocate(Yaml::EVENT_SIZE, 0, 0)
      library.int(:yaml_emitter_initialize, @__emitter)
      library.int(:yaml_emitter_set_unicode, @__emitter, 1)
      @__output = Primitive.collector_new
      library.int(:yaml_emitter_set_output, @__emitter, Primitive.collector_writer, @__output)
      self.indentation = options ? options.indentation : 2
      self.line_width = options ? options.line_width : 0
      self.canonical = options ? options.canonical : false
    end

    def indentation = @__indentation
    def line_width = @__line_width
    def canonical = @__canonical

    def indentation=(width)
      Yaml::LIBRARY.int(:yaml_emitter_set_indent, @__emitter, @__indentation = Convert.to_c_int(width))
    end

    def line_width=(width)
      Yaml::LIBRARY.int(:yaml_emitter_set_width, @__emitter, @__line_width = Convert.to_c_int(width))
    end

    def canonical=(flag)
      Yaml::LIBRARY.int(:yaml_emitter_set_canonical, @__emitter, @__canonical = Primitive.same?(flag, true))
    end

    def start_stream(encoding) = __emit(:yaml_stream_start_event_initialize, Convert.to_c_int(encoding))
    def end_stream = __emit(:yaml_stream_end_event_initialize).__deliver
    def end_document(implicit = false) = __emit(:yaml_document_end_event_initialize, !!implicit).__deliver
    def end_sequence = __emit(:yaml_sequence_end_event_initialize)
    def end_mapping = __emit(:yaml_mapping_end_event_initialize)
    def alias(anchor) = __emit(:yaml_alias_event_initialize, Yaml.c_string(anchor))
    def start_sequence(*fields) = __start_collection(:yaml_sequence_start_event_initialize, *fields)
    def start_mapping(*fields) = __start_collection(:yaml_mapping_start_event_initialize, *fields)

    def scalar(value, anchor, tag, plain, quoted, style)
      value = Yaml.utf8(value)
      names = [Yaml.c_string(anchor), Yaml.c_string(tag)]
      __emit(:yaml_scalar_event_initialize, *names, value, value.bytesize, !!plain, !!quoted, Convert.to_c_int(style))
    end

    def start_document(version, tags, implicit)
      raise Errors.wrong_type(version, "Array") unless Primitive.array?(version)
      raise "tag tuple must be of length 2" if tags&.any? { |tag| tag.size < 2 }

      @__directives = (tags || []).flat_map { |tag| tag.first(2).map { |text| Yaml.c_string(text) } }
      table = @__directives.map { |text| Primitive.memory_address(text) }.pack("Q*")
      bounds = [0, table.bytesize].map { |offset| Primitive.memory_address(table) + offset }
      @__directives << table
      __emit(:yaml_document_start_event_initialize, (version.pack("ii") unless version.empty?), *bounds, !!implicit)
    end

    def __start_collection(function, anchor, tag, implicit, style)
      __emit(function, Yaml.c_string(anchor), Yaml.c_string(tag), !!implicit, Convert.to_c_int(style))
    end

    def __emit(function, *arguments)
      raise ArgumentError, "invalid byte sequence in UTF-8" if Yaml::LIBRARY.int(function, @__event, *arguments) == 0
      raise Yaml.text(@__emitter, Yaml::PROBLEM) if Yaml::LIBRARY.int(:yaml_emitter_emit, @__emitter, @__event) == 0

      self
    end

    def __deliver
      text = Primitive.collector_take(@__output, Encodings::UTF_8)
      @__io.write(text) unless text.empty?
      self
    end
  end
end
