# frozen_string_literal: true

require "prism"
require "prism/translation/ripper"

module Pyrope
  class PrismRipper
    # Hands the events of Prism's translation on to a run.
    class TreeWalker < Prism::Translation::Ripper
      # What a handler returned. The translation takes nil or an empty list to mean that there was no such node.
      Result = Data.define(:value) do
        def any? = true
      end

      def initialize(source, run)
        super(source, run.filename)
        @run = run
      end

      def walk(program) = visit(program).value

      PARSER_EVENT_TABLE.each_key do |event|
        handler = :"on_#{event}"
        define_method(handler) { |*arguments| Result.new(@run.branch(handler, lineno, column, unwrap(arguments))) }
      end

      SCANNER_EVENT_TABLE.each_key do |event|
        handler = :"on_#{event}"
        define_method(handler) { |text| Result.new(@run.leaf(handler, text, lineno, column)) }
      end

      private

      def unwrap(part)
        return part.value if Result === part

        Array === part ? part.map { unwrap(it) } : part
      end
    end
  end
end
