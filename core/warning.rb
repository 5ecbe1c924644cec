module Internal
  module Warnings
    CATEGORIES = { deprecated: false, experimental: true, performance: false, strict_unused_block: false }

    def self.verbose? = $VERBOSE ? true : false
    def self.enabled?(category) = CATEGORIES[category]

    def self.warn(message, category = nil)
      emit("#{prefix(Backtrace.caller_location)}#{message}\n", category) unless $VERBOSE.nil?
    end

    def self.verbose(message)
      warn(message) if $VERBOSE
    end

    def self.deprecated(message)
      warn(message, :deprecated) if enabled?(:deprecated)
    end

    def self.experimental(message)
      warn(message, :experimental) if enabled?(:experimental)
    end

    # `position` is [path, line].
    def self.warn_at(position, message)
      emit("#{position[0]}:#{position[1]}: warning: #{message}\n") unless $VERBOSE.nil?
    end

    def self.prefix(location) = location ? "#{location.path}:#{location.lineno}: warning: " : "warning: "

    # A user's `Warning.warn` need not take the category.
    def self.emit(text, category = nil)
      hook = Primitive.method_find(Primitive.dispatch_class(Warning), :warn)
      keywords = hook && Parameters.method_arity(hook) == 1 ? nil : { category: }
      Primitive.send_with(Warning, :warn, [text], keywords, nil)
      nil
    end

    def self.category(name)
      raise Errors.wrong_type(name, "Symbol") unless Primitive.symbol?(name)
      raise ArgumentError, "unknown category: #{name}" unless CATEGORIES.key?(name)

      name
    end

    # The text of Kernel#warn.
    def self.compose(messages, uplevel)
      text = +""
      unless uplevel.nil?
        level = Convert.to_long(uplevel)
        raise ArgumentError, "negative level for uplevel option" if level < 0

        text << prefix(Backtrace.of_caller(level, 1)&.first)
      end
      Lists.each(messages) do |message|
        line = Convert.to_s(message)
        text << line
        text << "\n" unless line.end_with?("\n")
      end
      text
    end
  end
end

module Warning
  def self.[](category) = Warnings.enabled?(Warnings.category(category))
  def self.categories = Warnings::CATEGORIES.keys

  def self.[]=(category, flag)
    Warnings::CATEGORIES[Warnings.category(category)] = flag ? true : false
    Primitive.set_chilled_warning(Warnings.enabled?(:deprecated))
    flag
  end

  def warn(message, category: nil)
    raise Errors.wrong_type(message, "String") unless Primitive.string?(message)
    unless message.encoding.ascii_compatible?
      raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{message.encoding}"
    end

    $stderr.write(message) if category.nil? || Warnings.enabled?(Warnings.category(category))
    nil
  end

  Mixins.include(Primitive.singleton_class(self), self)
end

module Kernel
  module_function

  def warn(*messages, uplevel: nil, category: nil)
    messages = messages.flatten
    return if $VERBOSE.nil? || messages.empty?

    text = Warnings.compose(messages, uplevel)
    unless category.nil?
      category = Warnings.category(Convert.convert(category, Symbol, :to_sym))
      return unless Warnings.enabled?(category)
    end
    Primitive.same?(self, Warning) ? $stderr.write(text) : Warnings.emit(text, category)
    nil
  end
end
