# Ruby that other compilers refuse. All of it works in the binary, on a machine with nothing installed.
class Settings
  def initialize = @values = {}

  def method_missing(name, *arguments)
    return @values[name] = arguments.first unless arguments.empty?

    @values.fetch(name) { super }
  end

  def respond_to_missing?(name, _private) = @values.key?(name)
end

settings = Settings.new
settings.instance_eval("width 6; height 7")
puts eval("settings.width * settings.height")

def price(count) = count * 10

total = 0
1.upto(1_000_000) do |day|
  total += price(day)
  Object.define_method(:price) { |count| count**4 } if day == 999_998
end
puts total

primes = Enumerator.produce(2, &:succ).lazy.select { |n| (2..Integer.sqrt(n)).none? { n % it == 0 } }
p Array.new(5) { primes.next }
