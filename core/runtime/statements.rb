module Internal
  # The result of a `class << x` that ran into `return`.
  class WrappedReturn
    attr_reader :value

    def initialize(value) = @value = value
  end

  # Literals and statements that have no instruction.
  module Runtime
    def self.symbol(string) = string.to_sym
    def self.encoding_of(string) = string.encoding

    def self.alias_in_scope(lexical, name, original)
      Methods.add_alias(Primitive.lexical_definee(lexical), name, original)
    end

    def self.undef_in_scope(lexical, name) = Methods.undefine(Primitive.lexical_definee(lexical), name)
    def self.wrap_return(value) = WrappedReturn.new(value)
    def self.wrapped_return?(result) = Primitive.kind_of?(result, WrappedReturn)
    def self.unwrap_return(result) = result.value
    def self.run_at_exit(block) = Termination.at_exit(block)
    def self.make_shareable(value) = Shareable.freeze_deeply(value)
    def self.shareable_copy(value) = Shareable.frozen_copy(value)
    def self.check_shareable(value) = Shareable.check(value)

    def self.block_ignored(method)
      is_strict = Warnings.enabled?(:strict_unused_block)
      IgnoredBlocks.warn(method, is_strict) if is_strict || $VERBOSE
    end

    def self.chilled_string_warning(string, is_from_symbol)
      return Warnings.deprecated("string returned by :#{string}.to_s will be frozen in the future") if is_from_symbol

      Warnings.deprecated("literal string will be frozen in the future " \
                          "(run with --debug-frozen-string-literal for more information)")
    end

    def self.parser_warning(path, text)
      Warnings.emit(path + text) unless Primitive.nil?($VERBOSE)
    end

    def self.verbose_parser_warning(path, text)
      Warnings.emit(path + text) if $VERBOSE
    end
  end
end
