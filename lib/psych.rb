# autoload: Internal::Library_psych

module Internal
  module Yaml
    # In the order of runtime/library/yaml.h.
    EVENTS = %i[
      empty start_stream end_stream start_document end_document alias scalar start_sequence end_sequence start_mapping
      end_mapping
    ].freeze

    # Opens libyaml, or raises the LoadError that tells what to install.
    def self.library = @library ||= Primitive.yaml_link(SharedLibrary.yaml)

    def self.utf8(text)
      raise Errors.wrong_type(text, "String") unless Primitive.string?(text)

      encoding = Primitive.string_encoding(text)
      is_ready = encoding == Encodings::UTF_8 || encoding == Encodings::BINARY || Primitive.string_is_ascii(text)
      is_ready ? text : text.encode(Encoding::UTF_8)
    end

    def self.optional(text) = Primitive.nil?(text) ? nil : utf8(text)

    # Psych::Parser's constant for an Encoding, or nil if libyaml does not know it.
    def self.encoding_number(encoding)
      case encoding
      when Encoding::UTF_8, Encoding::US_ASCII then Psych::Parser::UTF8
      when Encoding::UTF_16LE then Psych::Parser::UTF16LE
      when Encoding::UTF_16BE then Psych::Parser::UTF16BE
      when Encoding::BINARY then Psych::Parser::ANY
      end
    end

    def self.parser_for(source)
      library
      if Convert.responds?(source, :read)
        encoding = source.external_encoding if Convert.responds?(source, :external_encoding)
        return Primitive.yaml_parser_new(source, encoding_number(encoding) || Psych::Parser::ANY)
      end
      text = Convert.to_str(source)
      text = text.encode(Encoding::UTF_8) unless encoding_number(text.encoding)
      Primitive.yaml_parser_new(Primitive.string_copy(text), encoding_number(text.encoding))
    end
  end
end

module Psych
  def self.libyaml_version = SharedLibrary.text(Yaml.library.word(:yaml_get_version_string)).split(".").map(&:to_i)

  class Handler; end

  class ClassLoader
    private def path2class(path) = Constants.module_at(path)
  end

  module Visitors
    class Visitor; end

    class ToRuby < Visitor
      private def build_exception(klass, message)
        Primitive.allocate(klass).tap { |error| Primitive.ivar_set(error, :@__message, message) }
      end
    end
  end

  class Parser
    ANY = 0
    UTF8 = 1
    UTF16LE = 2
    UTF16BE = 3

    def mark = (parser = NativeState.of(self)) ? Mark.new(*Primitive.yaml_parser_mark(parser)) : Mark.new(0, 0, 0)

    private

    def _native_parse(handler, source, path)
      parser = NativeState.attach(self, Yaml.parser_for(source))
      return self if Primitive.yaml_parser_run(parser, handler, Yaml::EVENTS, Encoding.default_internal)

      raise Psych::SyntaxError.new(path, *Primitive.yaml_parser_problem(parser))
    end
  end
end
