# autoload: Internal::Library_psych

module Internal
  # libyaml's ABI, for 64-bit systems: the sizes of its structures and the offsets of their fields.
  module Yaml
    LIBRARY = SharedLibrary.yaml

    EVENT_SIZE = 104
    PARSER_SIZE = 480
    EMITTER_SIZE = 432
    PROBLEM = 8
    PROBLEM_OFFSET = 16
    CONTEXT = 56
    CONTEXT_MARK = 64
    CURRENT_MARK = 224
    START_MARK = 56
    END_MARK = 80
    EVENTS = %i[
      empty start_stream end_stream start_document end_document alias scalar start_sequence end_sequence start_mapping
      end_mapping
    ]

    def self.int(base, offset) = Primitive.memory_load(base, offset, 4)
    def self.word(base, offset) = Primitive.memory_load(base, offset, 8)
    def self.flag(base, offset) = int(base, offset) != 0
    def self.text(base, offset) = imported(SharedLibrary.text(word(base, offset)))
    def self.imported(text) = text && Encodings.internal ? text.encode(Encodings.at(Encodings.internal)) : text

    # [index, line, column]
    def self.mark(base, offset) = [word(base, offset), word(base, offset + 8), word(base, offset + 16)]

    def self.utf8(text)
      raise Errors.wrong_type(text, "String") unless Primitive.string?(text)

      text.encoding == Encoding::BINARY ? text : text.encode(Encoding::UTF_8)
    end

    def self.c_string(text) = text.nil? ? nil : SharedLibrary.c_string(utf8(text))

    def self.arguments(kind, event)
      case kind
      when :scalar
        value = imported(Primitive.memory_string(word(event, 24), word(event, 32), Encodings::UTF_8))
        [value, text(event, 8), text(event, 16), flag(event, 40), flag(event, 44), int(event, 48)]
      when :start_sequence, :start_mapping then [text(event, 8), text(event, 16), flag(event, 24), int(event, 28)]
      when :alias then [text(event, 8)]
      when :start_stream then [int(event, 8)]
      when :end_document then [flag(event, 8)]
      when :start_document
        version = word(event, 8)
        tags = (word(event, 16)...word(event, 24)).step(16).map { |tag| [text(tag, 0), text(tag, 8)] }
        [version == 0 ? [] : [int(version, 0), int(version, 4)], tags, flag(event, 32)]
      else []
      end
    end
  end
end

module Psych
  def self.libyaml_version = SharedLibrary.text(Yaml::LIBRARY.word(:yaml_get_version_string)).split(".").map(&:to_i)

  class Handler; end

  class ClassLoader
    private def path2class(path)
      parts = path.split("::")
      parts.each_index.inject(Object) do |scope, index|
        unless Names.constant?(parts[index].to_sym) && scope.const_defined?(parts[index], index == 0)
          raise ArgumentError, "undefined class/module #{parts[0..index].join("::")}#{"::" if index < parts.size - 1}"
        end

        scope.const_get(parts[index]).tap { raise TypeError, "#{path} does not refer to class/module" unless Primitive.module?(it) }
      end
    end
  end

  module Visitors
    class Visitor; end

    class ToRuby < Visitor
      private def build_exception(kind, message)
        kind.allocate.tap { |error| ::Exception.instance_method(:initialize).bind_call(error, message) }
      end
    end
  end

  class Parser
    ANY = 0
    UTF8 = 1
    UTF16LE = 2
    UTF16BE = 3

    def mark = Mark.new(*(@__parser ? Yaml.mark(@__parser, Yaml::CURRENT_MARK) : [0, 0, 0]))

    private

    def _native_parse(handler, source, path)
      library = Yaml::LIBRARY
      parser = @__parser = __start(Convert.responds?(source, :read) ? source.read : Convert.to_str(source))
      event = Primitive.resource_allocate(Yaml::EVENT_SIZE, 0, 0)
      begin
        raise __syntax_error(parser, path) if library.int(:yaml_parser_parse, parser, event) == 0

        kind = Yaml::EVENTS[Yaml.int(event, 0)]
        arguments = Yaml.arguments(kind, event)
        place = Yaml.mark(event, Yaml::START_MARK).drop(1) + Yaml.mark(event, Yaml::END_MARK).drop(1)
        library.int(:yaml_event_delete, event)
        handler.event_location(*place)
        handler.__send__(kind, *arguments)
      end until kind == :end_stream
      self
    end

    def __start(text)
      library = Yaml::LIBRARY
      parser = Primitive.resource_allocate(Yaml::PARSER_SIZE, library.function(:yaml_parser_delete), 65_536)
      library.int(:yaml_parser_initialize, parser)
      is_wide = text.encoding == Encoding::UTF_16LE || text.encoding == Encoding::UTF_16BE
      # The parser keeps a pointer to the bytes.
      @__text = is_wide ? text.encode(Encoding::UTF_8) : Yaml.utf8(text).dup
      library.int(:yaml_parser_set_input_string, parser, @__text, @__text.bytesize)
      parser
    end

    def __syntax_error(parser, path)
      _, line, column = Yaml.mark(parser, Yaml::CONTEXT_MARK)
      details = [Yaml.word(parser, Yaml::PROBLEM_OFFSET), Yaml.text(parser, Yaml::PROBLEM), Yaml.text(parser, Yaml::CONTEXT)]
      Psych::SyntaxError.new(path, line + 1, column + 1, *details)
    end
  end
end
