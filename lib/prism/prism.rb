# autoload: Internal::Library_prism__prism

module Internal
  # The runtime's own Prism writes its results as bytes, which the library's Prism::Serialize reads.
  module PrismBackend
    # As in runtime/prism/parser.h.
    PARSE, LEX, PARSE_LEX, COMMENTS, SUCCESS, IS_LOCAL, IS_CONSTANT, IS_METHOD_NAME = *0..7

    OPTIONS = %i[command_line encoding filepath freeze frozen_string_literal line main_script partial_script scopes version]
    COMMAND_LINE_FLAGS = "aelnpx"
    FORWARDING_FLAGS = %i[* ** & ...]
    VERSIONS = { "3.3" => 1, "3.4" => 2, "3.5" => 3, "4.0" => 3, "4.1" => 4 }

    class << self
      def run(job, source, options)
        check_string(source)
        Primitive.prism_serialize(job, source, pack(options)) or raise NoMemoryError, "failed to allocate memory"
      end

      def load(job, reader, source, options)
        bytes = run(job, source, options)
        Prism.const_get(:Serialize).__send__(reader, source, bytes, options[:freeze] ? true : false)
      end

      # Its reader neither copies the text nor gives it the encoding that the parser found.
      def lex(source, options)
        text = check_string(source).dup
        result = load(LEX, :load_lex, text, options)
        text.force_encoding(result.value[0][0].value.encoding) unless text.frozen? || result.value.empty?
        result
      end

      def read(path) = File.binread(check_string(path)).force_encoding(Encoding::UTF_8)

      # A line `__END__` may be inside a string, so it ends the text only if what came before it parses.
      def read_stream(stream, options)
        source = +""
        while (line = stream.gets)
          source << line
          break if line.b.chomp == "__END__" && Prism.parse_success?(source, **options)
        end
        source
      end

      def query(job, text)
        answer = Primitive.prism_serialize(job, check_string(text), text.encoding.name).getbyte(0)
        answer > 1 ? raise(ArgumentError, "Invalid or non ascii-compatible encoding") : answer == 1
      end

      private

      def check_string(value) = Primitive.string?(value) ? value : raise(Errors.wrong_type(value, "String"))
      def counted(text) = [text.bytesize, text].pack("La*")

      # The layout is documented in Prism's options.h.
      def pack(options)
        options.each_key { |key| raise ArgumentError, "unknown keyword: #{key}" unless OPTIONS.include?(key) }
        encoding, frozen = options.values_at(:encoding, :frozen_string_literal)
        switches = [encoding == false, *options.values_at(:main_script, :partial_script, :freeze)].map { |on| on ? 1 : 0 }
        [
          counted(check_string(options[:filepath] || "")), Convert.to_c_int(options[:line] || 1),
          counted(encoding ? Encoding.find(encoding).name : ""), frozen.nil? ? 0 : (frozen ? 1 : -1),
          command_line(options[:command_line] || ""), version(options[:version]), *switches, scopes(options[:scopes] || [])
        ].pack("a*la*cC6a*")
      end

      def command_line(letters)
        check_string(letters).chars.uniq.sum do |letter|
          1 << (COMMAND_LINE_FLAGS.index(letter) or raise ArgumentError, "invalid command line flag: '#{letter}'")
        end
      end

      def version(name)
        return 0 if name.nil? || check_string(name) == "latest"

        major, minor, *rest = (name == "current" ? RUBY_VERSION : name).split(".", -1)
        number = VERSIONS["#{major}.#{minor}"] if rest.size <= 1 && rest.all? { |part| part.match?(/\A\d+\z/) }
        number or raise ArgumentError, "invalid version: #{name}"
      end

      def scopes(list)
        raise Errors.wrong_type(list, "Array") unless Primitive.array?(list)

        [list.size, list.map { |scope| scope(scope) }.join].pack("La*")
      end

      def scope(scope)
        return scope(Prism.scope(locals: scope)) if Primitive.array?(scope)
        raise Errors.wrong_type(scope, "Array or Prism::Scope") unless Primitive.kind_of?(scope, Prism::Scope)

        forwarding = scope.forwarding.uniq.sum do |name|
          1 << (FORWARDING_FLAGS.index(name) or raise ArgumentError, "invalid forwarding value: #{name}")
        end
        names = scope.locals.map { |name| Primitive.symbol?(name) ? counted(name.name) : raise(Errors.wrong_type(name, "Symbol")) }
        [names.size, forwarding, names.join].pack("LCa*")
      end
    end
  end
end

module Prism
  VERSION = "1.7.0"

  class << self
    def parse(source, **options) = PrismBackend.load(PrismBackend::PARSE, :load_parse, source, options)
    def lex(source, **options) = PrismBackend.lex(source, options)
    def parse_lex(source, **options) = PrismBackend.load(PrismBackend::PARSE_LEX, :load_parse_lex, source, options)
    def parse_comments(source, **options) = PrismBackend.load(PrismBackend::COMMENTS, :load_parse_comments, source, options)
    def parse_success?(source, **options) = PrismBackend.run(PrismBackend::SUCCESS, source, options).getbyte(0) == 1
    def parse_failure?(source, **options) = !parse_success?(source, **options)
    def parse_stream(stream, **options) = parse(PrismBackend.read_stream(stream, options), **options)

    def dump(source, **options)
      bytes = PrismBackend.run(PrismBackend::PARSE, source, options)
      options[:freeze] ? bytes.freeze : bytes
    end

    def profile(source, **options)
      parse_success?(source, **options)
      nil
    end

    {
      dump_file: :dump, lex_file: :lex, parse_file: :parse, parse_file_comments: :parse_comments, profile_file: :profile,
      parse_file_failure?: :parse_failure?, parse_file_success?: :parse_success?, parse_lex_file: :parse_lex
    }.each do |name, of_text|
      define_method(name) { |path, **options| __send__(of_text, PrismBackend.read(path), **options.merge(filepath: path)) }
    end
  end

  class StringQuery
    def self.local?(text) = PrismBackend.query(PrismBackend::IS_LOCAL, text)
    def self.constant?(text) = PrismBackend.query(PrismBackend::IS_CONSTANT, text)
    def self.method_name?(text) = PrismBackend.query(PrismBackend::IS_METHOD_NAME, text)
  end
end
