# autoload: Internal::Library_digest

module Internal
  # A running hash computation in libcrypto. A short text waits, so that one call can digest it with no context.
  class MessageDigest
    LARGEST_SIZE = 64
    LONGEST_WAITING = 1024
    ALGORITHMS = {}

    # Nil for an unknown name.
    def self.named(name)
      algorithm = ALGORITHMS[name] ||= find(SharedLibrary.c_string(name))
      new(algorithm) if algorithm
    end

    # An algorithm that was not fetched is looked up again at each use.
    def self.find(name)
      known = SharedLibrary.crypto.word(:EVP_get_digestbyname, name)
      return if known == 0

      (SharedLibrary.crypto.word(:EVP_MD_fetch, nil, name, nil).nonzero? if version3?) || known
    end

    def self.version3? = @is_version3.nil? ? @is_version3 = SharedLibrary.crypto.function?(:EVP_MD_fetch) : @is_version3

    attr_reader :algorithm

    def initialize(algorithm)
      @library = SharedLibrary.crypto
      @algorithm = algorithm
      @context = @waiting = nil
    end

    def size = @library.int(MessageDigest.version3? ? :EVP_MD_get_size : :EVP_MD_size, @algorithm)
    def block_size = @library.int(MessageDigest.version3? ? :EVP_MD_get_block_size : :EVP_MD_block_size, @algorithm)

    def reset
      @context = @waiting = nil
      true
    end

    def context
      return @context if @context

      started = @library.create(:EVP_MD_CTX_free, :EVP_MD_CTX_new)
      check(@library.int(:EVP_DigestInit_ex, started, @algorithm, nil))
      waiting = @waiting
      check(@library.int(:EVP_DigestUpdate, started, waiting, waiting.bytesize)) if waiting
      @context = started
    end

    def update(text)
      count = Primitive.string_bytesize(text)
      if @context || count + (@waiting ? @waiting.bytesize : 0) > LONGEST_WAITING
        check(@library.int(:EVP_DigestUpdate, context, text, count))
      else
        Primitive.string_append_slice(@waiting ||= Primitive.string_buffer(count, Encodings::BINARY), text, 0, count)
      end
    end

    def copy
      twin = MessageDigest.new(@algorithm)
      if (started = @context) then check(@library.int(:EVP_MD_CTX_copy_ex, twin.context, started))
      elsif @waiting then twin.update(@waiting)
      end
      twin
    end

    def finish
      result = Primitive.string_buffer(LARGEST_SIZE, Encodings::BINARY)
      Primitive.string_resize(result, size)
      if (started = @context)
        check(@library.int(:EVP_DigestFinal_ex, started, result, nil))
      else
        text = @waiting || ""
        check(@library.int(:EVP_Digest, text, text.bytesize, result, nil, @algorithm, nil))
      end
      reset
      result
    end

    def check(status) = status == 1 || raise("digest computation failed")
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
    def self.__define(name, algorithm)
      SharedLibrary.crypto
      ::Digest.const_set(name, ::Class.new(self) { define_method(:__algorithm) { algorithm } })
    end

    # What knows the algorithms of C extensions, once there is one.
    def self.__plugins = @__plugins
    def self.__admit(plugins) = @__plugins = plugins

    def __plugin = Base.__plugins&.algorithm_of(self)
    def __algorithm = __plugin || raise(NotImplementedError, "Digest::Base is an abstract class")
    def __state = NativeState.of(self) || NativeState.attach(self, __start)
    def __start = __plugin ? Base.__plugins.start(__plugin) : MessageDigest.named(__algorithm)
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
