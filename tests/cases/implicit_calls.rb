class Recorder
  def block_given? = :own
  def check = block_given?
end

def plain = block_given? ? yield : :none

p Recorder.new.check, plain, plain { :block }

class Base
  def run(*values, **options) = [values, options]
end

class Evaluating < Base
  def run(value, size:, colour: :red, **) = eval("super")
end

p Evaluating.new.run(1, size: 2, depth: 3)

class Settings < Hash; end
def describe(name, **options) = [name, options.class, options[:absent], options.compare_by_identity?]

3.times { p describe(1, **Settings.new(:fallback)), describe(2, **{}.compare_by_identity), describe(3, **{}) }
begin
  describe(**Settings.new)
rescue ArgumentError => error
  puts error.message
end
