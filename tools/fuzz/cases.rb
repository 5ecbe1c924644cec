# Evaluates cases, each a line of Ruby, and describes all that can be seen of their outcomes.
%w[bigdecimal bigdecimal/math bigdecimal/util cgi/escape date erb json].each { require it }
%w[stringio strscan time tmpdir yaml zlib].each { require it }
$VERBOSE = nil
ENV["TZ"] = "EST5EDT,M3.2.0,M11.1.0"

Pair = Struct.new(:a, :b)
Named = Struct.new(:a, :b, keyword_init: true)
Point = Data.define(:x, :y)
class Text < String; end
class List < Array; end
class Table < Hash; end
module Marked; end

# Answers to one conversion.
class Like
  def initialize(name, value) = (@name, @value = name, value)
  def respond_to_missing?(name, _) = name == @name
  def method_missing(name, *) = name == @name ? @value : super
  def inspect = "like(#{@name.inspect}, #{@value.inspect})"
  alias to_s inspect
end

# Yields each row as several values.
class Rows
  include Enumerable

  def initialize(*rows) = @rows = rows
  def each = @rows.each { |row| yield(*row) } && self
  def inspect = "rows"
end

# Runs its block when the core first asks it anything.
class Meddler
  include Comparable

  def initialize(value, &meddle) = (@value, @meddle = value, meddle)
  def to_int = meddled { @value }
  def to_str = meddled { @value.to_s }
  def hash = meddled { 0 }
  def eql?(_other) = meddled { false }
  def <=>(_other) = meddled { 1 }
  def coerce(other) = meddled { [other, @value] }
  def inspect = "meddler"

  private

  def meddled
    meddle, @meddle = @meddle, nil
    meddle&.call
    yield
  end
end

module Cases
  IS_PYROPE = RUBY_DESCRIPTION.match?(/pyrope/i)
  LONGEST = 2000
  MOST_BLOCK_CALLS = 40
  # These wait, touch files or change the process.
  UNSAFE_METHODS = /sleep|wait|file|open|^load$|^default_.*=|timeout=|^mode$|^limit$|^(pop|shift|deq)$|^map$/

  class << self
    def run(lines)
      lines.each { |line| puts outcome(line.chomp.force_encoding("UTF-8")) }
    end

    def outcome(source)
      @watched = []
      @calls = []
      parts = [attempt { describe(instance_eval(source)) }]
      parts << "then #{attempt { describe(@watched) }}" unless @watched.empty?
      parts << "yields #{@calls.join}" unless @calls.empty?
      parts.join("\t").gsub(/0x\h{16}/, "0x")[0, LONGEST]
    end

    # What follows is for the cases to use.

    # Has the object described after the call.
    def watch(object) = (@watched << object).last
    def like(name, value) = Like.new(name, value)
    def encoded(text, encoding) = text.dup.force_encoding(encoding)
    def marked(object) = object.tap { object.instance_variable_set(:@mark, 1) }
    def cyclic(list) = list << list
    def locals(scope) = (scope.local_variables & %i[a b c d e f g h i j]).map { scope.local_variable_get(it) }

    # A block that records its arguments, and ends an endless iteration.
    def spy
      proc do |*arguments|
        raise IOError, "enough" if @calls.size == MOST_BLOCK_CALLS

        @calls << describe(arguments)
        yield(*arguments)
      end
    end

    # The same, but its first call also runs the action.
    def once(action, &block) = spy { |*arguments| action.tap { action = nil }&.call.then { block.call(*arguments) } }

    # Calls the method that the number picks, and tells nothing of the outcome.
    def survive(object, number, *arguments, &)
      names = object.public_methods - (Module === object ? Class : Object).instance_methods
      names = names.grep_v(UNSAFE_METHODS).select { [-1, arguments.size].include?(object.method(it).arity.clamp(-1..)) }
      name = names.max_by { Zlib.crc32(it.name) * number % 65_521 }
      attempt { describe([object.public_send(name, *arguments, &), object]) }
      @calls.clear
    end

    # Yields a new file with this content, and gives the block's value and what the file then holds.
    def with_file(content, mode)
      Dir.mktmpdir do |folder|
        File.binwrite(path = File.join(folder, "file"), content)
        [File.open(path, mode) { yield(it).name.gsub(folder, "").gsub(/fd:\d+/, "") }, File.binread(path)]
      end
    end

    # The outcome of each lambda, called in turn with one object.
    def steps(object, *actions) = actions.map { |action| attempt { describe(action.(object)) } }.join(" ").to_sym

    private

    def attempt
      yield
    rescue StandardError, ScriptError, NoMemoryError, SystemStackError => error
      # Pyrope takes an index beyond the fixnums as the nearest of them.
      "!#{error.class}: #{bytes(error.message).gsub(/\d{19}/, "N")}"
    end

    def bytes(text) = text.b.gsub(/[^ -~]/n) { |byte| "\\x#{byte.unpack1("H2")}" }

    def describe(value, depth = 0)
      return "..." if depth > 5

      inner = ->(items) { items.first(60).map { describe(it, depth + 1) }.join(", ") }
      case value
      when String then describe_string(value)
      when Symbol then ":#{bytes(value.name)}#{value.encoding unless value.encoding == Encoding::US_ASCII}"
      when Array then "#{value.class unless value.instance_of?(Array)}[#{inner.(value)}]"
      when Hash then describe_hash(value, inner)
      when MatchData then "match(#{inner.(value.to_a)} at #{value.byteoffset(0)})"
      when Regexp then "regexp(#{bytes(value.source)} #{value.options} #{value.encoding})"
      when Time then "#{value.inspect} #{value.zone.inspect} #{value.utc_offset} #{value.isdst}"
      when IO then "file"
      when StringIO then "io(#{describe(value.string)} #{value.pos} #{value.lineno})"
      when StringScanner then "scanner(#{describe(value.string)} #{value.pos} #{describe(value.matched)})"
      when Enumerator then describe_enumerator(value, inner)
      else bytes(value.inspect)
      end
    end

    def describe_string(text)
      notes = []
      notes << text.encoding unless text.encoding == Encoding::UTF_8
      notes << "stale" if stale?(text)
      notes << text.class unless text.instance_of?(String)
      notes << "frozen" if text.frozen?
      "\"#{bytes(text)}\"#{notes.join(" ")}"
    end

    # Whether what the String remembers of its bytes is untrue. In CRuby it sometimes is.
    def stale?(text)
      fresh = text.bytes.pack("C*").force_encoding(text.encoding)
      IS_PYROPE && %i[valid_encoding? ascii_only? size].any? { text.send(it) != fresh.send(it) }
    end

    def describe_hash(hash, inner)
      kind = "#{hash.class unless hash.instance_of?(Hash)}#{"identity" if hash.compare_by_identity?}"
      "#{kind}{#{hash.first(60).map { inner.(it).sub(", ", "=>") }.join(", ")}}#{hash.default&.inspect}"
    end

    def describe_enumerator(enumerator, inner)
      size = attempt { enumerator.size.inspect }
      "#{bytes(enumerator.inspect)} of #{size}: #{attempt { inner.(enumerator.first(6)) }}"
    end
  end
end

if $PROGRAM_NAME == __FILE__
  $stdout.sync = true
  Cases.run($stdin.each_line)
end
