# autoload: Internal::Library_digest

module Internal
  # A running hash computation, by one of the runtime's algorithms.
  class MessageDigest
    # Each one's index in runtime/library/digests.c, the size of its result, and that of its blocks.
    ALGORITHMS = {
      MD5: [0, 16, 64], RMD160: [1, 20, 64], SHA1: [2, 20, 64], SHA256: [3, 32, 64], SHA384: [4, 48, 128],
      SHA512: [4, 64, 128]
    }.freeze

    attr_reader :size, :block_size

    def initialize(name, state = nil)
      @name = name
      @index, @size, @block_size = ALGORITHMS[name]
      @state = state
    end

    def state = @state || Primitive.digest_start(@index, @size)
    def reset = @state = nil
    def update(text) = @state = Primitive.digest_update(@index, state, text)
    def copy = MessageDigest.new(@name, @state)

    def finish
      result = Primitive.digest_finish(@index, state, @size)
      reset
      result
    end
  end
end

module Digest
  def hexencode(bytes)
    bytes = Convert.to_str(bytes)
    Primitive.unpack_digits(bytes, 0, 2 * Primitive.string_bytesize(bytes), 4, true)
  end
  module_function :hexencode

  module Instance
    def update(_text) = __unimplemented(:update)
    alias << update
    def reset = __unimplemented(:reset)
    def block_length = __unimplemented(:block_length)
    def digest_length = digest.bytesize
    def length = digest_length
    def new = dup.reset
    def hexdigest(text = undefined) = Digest.hexencode(Primitive.undefined?(text) ? digest : digest(text))
    def hexdigest! = Digest.hexencode(digest!)
    def to_s = hexdigest
    def inspect = "#<#{self.class}: #{hexdigest}>"
    alias size length

    def digest(text = undefined)
      return dup.__send__(:finish) if Primitive.undefined?(text)

      reset
      update(text)
      digest!
    end

    def digest!
      result = finish
      reset
      result
    end

    def ==(other) = Primitive.kind_of?(other, Instance) ? digest == other.digest : hexdigest == Convert.try_str(other)
    def __unimplemented(name) = raise("#{self.class} does not implement #{name}()")

    private

    def finish = __unimplemented(:finish)
  end

  class Class
    include Instance

    def self.digest(text = undefined, *arguments)
      raise ArgumentError, "no data given" if Primitive.undefined?(text)

      text = Convert.to_str(text)
      new(*arguments).digest(text)
    end

    def self.hexdigest(*arguments) = Digest.hexencode(__send__(:digest, *arguments))
  end

  class Base < Class
    def self.__define(name) = ::Digest.const_set(name, ::Class.new(self) { define_method(:__algorithm) { name } })

    # What knows the algorithms of C extensions, once there is one.
    def self.__plugins = @__plugins
    def self.__admit(plugins) = @__plugins = plugins

    def __plugin = Base.__plugins&.algorithm_of(self)
    def __algorithm = __plugin || raise(NotImplementedError, "Digest::Base is an abstract class")
    def __state = NativeState.of(self) || NativeState.attach(self, __start)
    def __start = __plugin ? Base.__plugins.start(__plugin) : MessageDigest.new(__algorithm)
    def digest_length = __state.size
    def block_length = __state.block_size

    def initialize_copy(other)
      return self if Primitive.same?(self, other)

      Primitive.check_frozen(self)
      raise TypeError, "different algorithms" unless Primitive.kind_of?(other, Base) && other.__algorithm == __algorithm

      NativeState.attach(self, other.__state.copy)
      self
    end

    def reset
      __state.reset
      self
    end

    def update(text)
      __state.update(Convert.to_str(text))
      self
    end
    alias << update

    private

    def finish = __state.finish
  end
end
