# frozen_string_literal: true

module Pyrope
  # One run of a Ripper, with Prism in place of CRuby's older parser. Scanner events come from Prism's tokens, and
  # parser events from Prism's own translation of its tree.
  class PrismRipper
    autoload :Tokenizer, "pyrope/prism_ripper/tokenizer"
    autoload :TreeWalker, "pyrope/prism_ripper/tree_walker"
    require "pyrope/prism_ripper/tables"

    # `indent` is the width to remove from the heredoc that this token ends, and `value` is what its handler returned.
    Token = Struct.new(:event, :text, :offset, :line, :column, :state, :indent, :value)

    TREE_HANDLERS = (PARSER_EVENT_TABLE.keys.grep_v(/_error\z/) - %i[heredoc_dedent magic_comment]).map { :"on_#{it}" }
    ERROR_HANDLERS = {
      alias_argument_numbered_reference: :on_alias_error, class_name: :on_class_name_error, module_name: :on_class_name_error,
      **%i[write_target_in_method write_target_readonly].to_h { [it, :on_assign_error] },
      **%i[class constant global ivar].to_h { [:"argument_formal_#{it}", :on_param_error] }
    }.freeze
    AMBIGUITIES = { ambiguous_first_argument_plus: "+", ambiguous_first_argument_minus: "-", ambiguous_slash: "/" }.freeze

    attr_reader :filename, :token, :encoding

    def initialize(ripper, source, filename, line)
      @ripper = ripper
      @source = source
      @filename = filename
      @first_line = line
      @encoding = String === source ? source.encoding : Encoding::UTF_8
    end

    def inspect = "#<#{self.class} #{@filename}>"
    def error? = @has_error || false
    def end_seen? = @is_end_seen || false

    # A second call finds no input left.
    def parse
      return if @tokens

      require "prism"
      @source = read_lines unless String === @source
      @walks = wants_tree?
      result = read
      report_remarks(result)
      return scan_with_error(result.errors) if result.failure?
      return TreeWalker.new(@source, self).walk(result.value[0]) if @walks

      scan_rest
    ensure
      @token = nil
    end

    # For the walker: the value of the token at a position, once all those before it have been reported.
    def leaf(event, text, line, column)
      @positions ||= @tokens.each_with_index.to_h { |token, index| [[token.line, token.column], index] }
      index = @positions[[line, column]]
      scan_next while index && @next <= index
      token = index && @tokens[index]
      return token.value if token && token.event == event && token.text == text

      dispatch(Token.new(event, text, nil, line, column, token&.state || @token&.state), event, text)
    end

    def branch(event, line, column, arguments)
      scan_rest if event == :on_program
      scan_next until @next == @tokens.size || @tokens[@next - 1].event == :on_heredoc_end if event == :on_heredoc_dedent
      dispatch(@token || Token.new(nil, nil, nil, line, column, Ripper::EXPR_BEG), event, *arguments)
    end

    private

    def wants_tree? = TREE_HANDLERS.any? { @ripper.singleton_class.instance_method(it).owner != Ripper }

    def read_lines
      lines = Enumerator.produce { @source.gets }.take_while { !it.nil? }
      lines.each { raise TypeError, "gets returned #{it.class} (expected String or nil)" unless String === it }.join
    end

    def read
      options = { filepath: @filename, line: @first_line, partial_script: true, version: "current" }
      options[:encoding] = @encoding unless [Encoding::UTF_8, Encoding::BINARY, Encoding::US_ASCII].include?(@encoding)
      result = @walks ? Prism.parse_lex(@source, **options) : Prism.lex(@source, **options)
      @encoding = result.encoding unless @encoding == Encoding::BINARY && result.encoding == Encoding::UTF_8
      @tokens = Tokenizer.new(result.source, @encoding).tokens(@walks ? result.value[1] : result.value)
      @next = 0
      result
    end

    def dispatch(token, handler, *)
      @token = token
      @ripper.__send__(handler, *)
    end

    def scan_next
      token = @tokens[@next]
      @next += 1
      @is_end_seen = true if token.event == :on___end__
      token.value = dispatch(token, token.event, token.text.dup)
      dispatch(token, :on_heredoc_dedent, nil, token.indent) if token.indent && !@walks
    end

    def scan_rest
      scan_next while @next < @tokens.size
    end

    def token_at(location)
      Token.new(nil, location.slice, location.start_offset, location.start_line, location.start_column, @token&.state || 0)
    end

    def report_remarks(result)
      result.magic_comments.each { dispatch(token_at(it.key_loc), :on_magic_comment, it.key.tr("-", "_"), it.value) }
      result.warnings.each do |warning|
        place = token_at(warning.location)
        next dispatch(place, :on_arg_ambiguous, AMBIGUITIES[warning.type]) if AMBIGUITIES.key?(warning.type)

        dispatch(place, warning.level == :default ? :warn : :warning, warning.message.gsub("%", "%%"))
      end
    end

    # Prism's later errors mostly follow from its first, which is where the older parser would have stopped.
    def scan_with_error(errors)
      @walks = false
      error = errors.first
      place = token_at(error.location)
      is_unclosed = error.message.match?(/meets end of file|anywhere before EOF/)
      is_cut_short = !is_unclosed && (place.offset >= @source.b.rstrip.bytesize || error.message.include?("end-of-input"))
      place = token_at(error.location.copy(start_offset: @source.bytesize, length: 0)) if is_unclosed || is_cut_short
      place = @tokens.last if is_unclosed && @tokens.last&.event == :on_tstring_content
      scan_next while @next < @tokens.size && @tokens[@next].offset <= place.offset
      @has_error = true
      if is_unclosed then dispatch(place, :compile_error, error.message.sub(/; expected.*/, ""))
      elsif is_cut_short then dispatch(place, :on_parse_error, "syntax error, unexpected end-of-input")
      else report_error(error, place)
      end
      scan_rest
    end

    def report_error(error, place)
      handler = ERROR_HANDLERS[error.type]
      return dispatch(place, handler, error.message, @token&.value) if handler

      dispatch(place, :on_parse_error, error.message.sub(/\Aunexpected /, 'syntax error, \0'))
    end
  end
end

class Ripper
  PARSER_EVENT_TABLE = Pyrope::PrismRipper::PARSER_EVENT_TABLE.dup
  SCANNER_EVENT_TABLE = Pyrope::PrismRipper::SCANNER_EVENT_TABLE.except(:ignored_sp)

  def initialize(source, filename = nil, lineno = nil)
    unless source.respond_to?(:gets) || source.respond_to?(:to_str)
      raise TypeError, "wrong argument; expected String or IO, but got #{source.class}"
    end

    source = source.to_str unless source.respond_to?(:gets)
    @_run = Pyrope::PrismRipper.new(self, source, filename ? File.path(filename).dup : "(ripper)", lineno || 1)
  end

  def parse = _run.parse
  def filename = _run.filename.dup
  def encoding = _run.encoding
  def error? = _run.error?
  def end_seen? = _run.end_seen?
  def lineno = _run.token&.line
  def column = _run.token&.column
  def state = _run.token&.state
  def token = _run.token&.text&.dup
  def yydebug = false

  def yydebug=(is_on)
    raise NotImplementedError, "Ripper runs on Prism, which has no trace of its states" if is_on
  end

  private def _run = @_run || raise(ArgumentError, "method called for uninitialized object")
end
