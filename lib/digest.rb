# autoload: Internal::Library_digest

module Internal
  # A running hash computation in libcrypto.
  class MessageDigest
    LARGEST_SIZE = 64

    # Nil for an unknown name.
    def self.named(name)
      algorithm = SharedLibrary.crypto.word(:EVP_get_digestbyname, SharedLibrary.c_string(name))
      new(algorithm) if algorithm != 0
    end

    attr_reader :algorithm, :context

    def initialize(algorithm)
      @library = SharedLibrary.crypto
      @algorithm = algorithm
      @context = @library.create(:EVP_MD_CTX_free, :EVP_MD_CTX_new)
      reset
    end

    def reset = @library.int(:EVP_DigestInit_ex, @context, @algorithm, nil) == 1 || raise("digest initialization failed")
    def update(text) = @library.int(:EVP_DigestUpdate, @context, text, text.bytesize)
    def size = @library.int(:EVP_MD_get_size, @algorithm)
    def block_size = @library.int(:EVP_MD_get_block_size, @algorithm)
    def copy = MessageDigest.new(@algorithm).tap { |twin| @library.int(:EVP_MD_CTX_copy_ex, twin.context, @context) }

    def finish
      result = Primitive.resource_allocate(LARGEST_SIZE, 0, 0)
      @library.int(:EVP_DigestFinal_ex, @context, result, nil)
      reset
      Primitive.memory_string(result, size, Encodings::BINARY)
    end
  end
end

module Digest
  def hexencode(bytes) = Convert.to_str(bytes).unpack1("H*")
  module_function :hexencode

  module Instance
    def update(_text) = __unimplemented(:update)
    def <<(_text) = __unimplemented(:<<)
    def reset = __unimplemented(:reset)
    def block_length = __unimplemented(:block_length)
    def digest_length = digest.bytesize
    def length = digest_length
    def new = dup.reset
    def digest! = finish.tap { reset }
    def hexdigest(*text) = Digest.hexencode(digest(*text))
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

    def self.hexdigest(*arguments) = Digest.hexencode(digest(*arguments))
  end

  class Base < Class
    def self.__define(name, algorithm)
      SharedLibrary.crypto
      Digest.const_set(name, ::Class.new(self) { define_method(:__algorithm) { algorithm } })
    end

    def __algorithm = raise(NotImplementedError, "Digest::Base is an abstract class")
    def __state = @__state ||= MessageDigest.named(__algorithm)
    def digest_length = __state.size
    def block_length = __state.block_size

    def initialize_copy(other)
      @__state = other.__state.copy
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
