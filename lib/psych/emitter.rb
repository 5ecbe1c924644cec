# autoload: Internal::Library_psych

module Internal
  # libyaml's emitter, and the settings that it cannot be asked for. One that has no IO has no handle.
  class YamlEmitter
    attr_reader :handle
    attr_accessor :indentation, :line_width, :is_canonical

    def initialize(handle)
      @handle = handle
      @indentation = 2
      @line_width = 0
      @is_canonical = false
      configure
    end

    def configure = @handle && Primitive.yaml_emitter_configure(@handle, @indentation, @line_width, @is_canonical)
  end
end

module Psych
  class Emitter < Handler
    def initialize(io, options = nil)
      Yaml.library
      NativeState.attach(self, YamlEmitter.new(Primitive.yaml_emitter_new(io)))
      return unless options

      self.line_width = options.line_width
      self.indentation = options.indentation
      self.canonical = options.canonical
    end

    def indentation = __state.indentation
    def line_width = __state.line_width
    def canonical = __state.is_canonical

    def indentation=(width)
      width = Convert.to_c_int(width)
      __state.indentation = Bounds.within?(width, 2, 9) ? width : 2
      __state.configure
    end

    def line_width=(width)
      __state.line_width = Bounds.max(Convert.to_c_int(width), -1)
      __state.configure
    end

    def canonical=(flag)
      __state.is_canonical = Primitive.same?(flag, true)
      __state.configure
    end

    def start_stream(encoding)
      raise Errors.wrong_type(encoding, "Integer") unless Primitive.fixnum?(encoding)

      Primitive.yaml_emit_stream(__emitter, Convert.to_c_int(encoding)) || self
    end

    def start_document(version, tags, implicit)
      raise Errors.wrong_type(version, "Array") unless Primitive.array?(version)

      major, minor = version.empty? ? [-1, 0] : [Convert.to_c_int(version[0]), Convert.to_c_int(version[1])]
      Primitive.yaml_emit_document(__emitter, major, minor, __directives(tags || []), implicit) || self
    end

    def scalar(value, anchor, tag, plain, quoted, style)
      Primitive.yaml_emit_scalar(__emitter, Yaml.utf8(value), Yaml.optional(anchor), Yaml.optional(tag), plain, quoted,
                                 __scalar_style(style))
      self
    end

    def start_sequence(anchor, tag, implicit, style) = __start(false, anchor, tag, implicit, style)
    def start_mapping(anchor, tag, implicit, style) = __start(true, anchor, tag, implicit, style)
    def alias(anchor) = Primitive.yaml_emit_alias(__emitter, Yaml.utf8(anchor)) || self
    def end_sequence = __end(:end_sequence)
    def end_mapping = __end(:end_mapping)
    def end_document(implicit) = Primitive.yaml_emit_document_end(__emitter, implicit) || self
    def end_stream = __end(:end_stream)

    def __state = NativeState.of(self) || NativeState.attach(self, YamlEmitter.new(nil))
    def __emitter = __state.handle || raise("the emitter is not initialized")

    # libyaml aborts on a style that it does not know.
    def __scalar_style(style)
      style = Convert.to_c_int(style)
      Bounds.within?(style, 0, 5) ? style : raise(ArgumentError, "invalid scalar style: #{style}")
    end

    def __directives(tags)
      raise Errors.wrong_type(tags, "Array") unless Primitive.array?(tags)

      tags.flat_map do |pair|
        raise Errors.wrong_type(pair, "Array") unless Primitive.array?(pair)
        raise "tag tuple must be of length 2" if pair.size < 2

        pair.first(2).map { |text| Yaml.utf8(Convert.to_str(text)) }
      end
    end

    def __start(is_mapping, anchor, tag, implicit, style)
      Primitive.yaml_emit_collection(__emitter, is_mapping, Yaml.optional(anchor), Yaml.optional(tag), implicit,
                                     Convert.to_c_int(style))
      self
    end

    def __end(event) = Primitive.yaml_emit_end(__emitter, Lists.index(Yaml::EVENTS, event)) || self
  end
end
