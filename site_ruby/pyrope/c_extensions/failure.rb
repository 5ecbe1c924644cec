# frozen_string_literal: true

module Pyrope
  module CExtensions
    # Why a gem's extension did not compile, in a few lines from the log that RubyGems wrote in `folder`.
    class Failure
      API_NAME = /(?:rb|ruby|st|onig|onigenc|RB|RUBY)_\w+/
      LACKING = [
        /implicit declaration of function \W+(#{API_NAME})/, /call to undeclared function \W+(#{API_NAME})/,
        /error: \W+(#{API_NAME})\W+ (?:undeclared|was not declared)/, /^Pyrope lacks (\w+)$/,
        %r{fatal error: \W?(ruby/[\w/]+\.h|vm_core\.h)}
      ].freeze
      BOILERPLATE = /^\*\*\* \S+ failed \*\*\*$.*?^Provided configuration options:$|^To see why this extension failed.*/m
      LINES_SHOWN = 8

      def initialize(gem, folder)
        @gem = gem
        @log = "#{folder}/gem_make.out"
        @text = File.binread(@log).force_encoding(Encoding::UTF_8).scrub
        @lacking = LACKING.flat_map { @text.scan(it).flatten }.uniq.sort
      end

      def lacks_api? = @lacking.any?

      def message
        problem = lacks_api? ? "uses parts of CRuby's C API that Pyrope lacks: #{@lacking.join(", ")}" : "did not compile:"
        details = lacks_api? ? [] : excerpt.map { "  #{it}" }
        ["the C extension of #{@gem} #{problem}", *details, "The log is #{@log}"].join("\n")
      end

      private

      # The compiler's errors, or else the last words of the recipe, which names a library that it did not find.
      def excerpt
        lines = @text.gsub(BOILERPLATE, "").lines(chomp: true).grep(/\A\S/)
        errors = lines.grep(/\berror: |undefined reference|cannot find -l/)
        errors.empty? ? lines.last(LINES_SHOWN) : errors.uniq.first(LINES_SHOWN)
      end
    end
  end
end
