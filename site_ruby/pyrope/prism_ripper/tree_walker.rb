# frozen_string_literal: true

require "prism"
require "prism/translation/ripper"

module Pyrope
  class PrismRipper
    # Hands the events of Prism's translation on to a run.
    class TreeWalker < Prism::Translation::Ripper
      def initialize(source, run)
        super(source, run.filename)
        @run = run
      end

      PARSER_EVENT_TABLE.each_key do |event|
        handler = :"on_#{event}"
        define_method(handler) { |*arguments| @run.branch(handler, lineno, column, arguments) }
      end

      SCANNER_EVENT_TABLE.each_key do |event|
        handler = :"on_#{event}"
        define_method(handler) { |text| @run.leaf(handler, text, lineno, column) }
      end
    end
  end
end
