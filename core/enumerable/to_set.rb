module Enumerable
  def to_set(*arguments, &block)
    return Set.new(self, &block) if arguments.empty?

    Warnings.warn("passing arguments to Enumerable#to_set is deprecated")
    arguments.shift.new(self, *arguments, &block)
  end
end
