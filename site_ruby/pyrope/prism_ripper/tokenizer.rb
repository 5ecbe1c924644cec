# frozen_string_literal: true

module Pyrope
  class PrismRipper
    # Turns Prism's tokens into Ripper's. Both lex a heredoc's body before the rest of the line that opens it.
    class Tokenizer
      BYTE_ORDER_MARK = "\xEF\xBB\xBF".b
      TAB_WIDTH = 8

      # Ripper reports these before it changes its state, and Prism after.
      KEEP_STATE = %i[on_embexpr_end on_heredoc_end on_regexp_end on_embdoc_beg on_embdoc on_embdoc_end].freeze

      Heredoc = Struct.new(:opener, :first_index, :depth)

      def initialize(source, encoding)
        @source = source
        @bytes = source.source.b
        @encoding = encoding
        @start = @bytes.start_with?(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.size : 0
        @tokens = []
        @heredocs = []
        @state = Ripper::EXPR_BEG
      end

      def tokens(lexed)
        gaps = gap_starts(lexed.filter_map { |token, _| token.location unless token.type == :EOF })
        lexed.each do |token, state|
          location = token.location
          gap = gaps.delete(location.start_offset)
          add_spaces(gap, location.start_offset) if gap
          event = RIPPER[token.type]
          add_token(event, location, state) if location.length > 0 && event != :on_eof
        end
        add_spaces(@reached, @bytes.size)
        @tokens
      end

      private

      # Where each stretch that no token covers starts, by where it ends.
      def gap_starts(locations)
        @reached = @start
        locations.sort_by(&:start_offset).each_with_object({}) do |location, gaps|
          gaps[location.start_offset] = @reached if location.start_offset > @reached
          @reached = location.end_offset if location.end_offset > @reached
        end
      end

      def add(event, offset, length)
        line = @source.line(offset)
        column = @source.column(offset)
        column -= @start if offset == column
        token = Token.new(event, @bytes.byteslice(offset, length).force_encoding(@encoding), offset, line, column, @state)
        @tokens << token
        token
      end

      def add_spaces(from, to)
        @bytes.byteslice(from...to).scan(/[ \t\f\v\r]+(?!\n)|\\?\r?\n/n) do |text|
          add(text.match?(/\A\r?\n/) ? :on_nl : :on_sp, from + $~.begin(0), text.size)
        end
      end

      def add_token(event, location, state)
        offset = location.start_offset
        length = location.length
        @state = state unless KEEP_STATE.include?(event)
        case event
        when :on_tstring_content then add_content(offset, length)
        when :on_words_sep then add_pieces(event, offset, @bytes.byteslice(offset, length).lines)
        when :on___end__ then add(event, offset, @bytes.byteslice(offset, length).lines.first.size)
        else track_heredocs(add(event, offset, length))
        end
        @state = event == :on_comment && ends_statement?(state) ? Ripper::EXPR_BEG : state
      end

      def ends_statement?(state) = state.anybits?(Ripper::EXPR_END_ANY | Ripper::EXPR_ARG_ANY) && state.nobits?(Ripper::EXPR_LABELED)

      def add_pieces(event, offset, pieces)
        pieces.each do |piece|
          add(event, offset, piece.size)
          offset += piece.size
        end
      end

      def add_content(offset, length)
        heredoc = @heredocs.last
        return add(:on_tstring_content, offset, length) unless heredoc&.depth == 0

        text = @bytes.byteslice(offset, length)
        is_raw = heredoc.opener.end_with?("'")
        splits = heredoc.opener.start_with?("<<~") ? text.lines : is_raw ? [text] : text.split(/(?<=[^\\]\\\n)/n)
        add_pieces(:on_tstring_content, offset, splits)
      end

      def track_heredocs(token)
        case token.event
        when :on_heredoc_beg then @heredocs << Heredoc.new(token.text, @tokens.size, 0)
        when :on_embexpr_beg then @heredocs.last&.depth += 1
        when :on_embexpr_end then @heredocs.last&.depth -= 1
        when :on_heredoc_end then close_heredoc(@heredocs.pop, token)
        end
      end

      def close_heredoc(heredoc, closer)
        return unless heredoc&.opener&.start_with?("<<~")

        depth = 0
        previous = nil
        widths = @tokens[heredoc.first_index...-1].reject { it.event == :on_sp }.filter_map do |token|
          starts_line = depth == 0 && token.column == 0 && !previous&.text&.b&.match?(/(?<!\\)\\\n\z/n)
          depth += { on_embexpr_beg: 1, on_embexpr_end: -1 }.fetch(token.event, 0)
          previous = token unless heredoc.opener.end_with?("'")
          indentation(token.text.b) if starts_line
        end
        closer.indent = widths.min if widths.min&.positive?
      end

      # nil for a blank line.
      def indentation(line)
        return if line.match?(/\A[ \t]*\r?\n\z/n)

        line[/\A[ \t]*/n].each_char.inject(0) { |width, blank| blank == " " ? width + 1 : ((width / TAB_WIDTH) + 1) * TAB_WIDTH }
      end
    end
  end
end
