# autoload: Internal::Library_openssl

module Internal
  module Crypto
    # Finds EVP_MDs. They are kept for the life of the process.
    module Digests
      NAMED = {}
      FETCHED = {}

      # For a name, an object identifier or an OpenSSL::Digest.
      def self.find(value)
        return value.__state.algorithm if Primitive.kind_of?(value, OpenSSL::Digest)

        NAMED[Convert.to_str(value)] ||= look_up(Crypto.c_string(value)) ||
                                         raise(Crypto.failure(error, "unsupported digest algorithm: #{value}"))
      end

      def self.optional(value) = (find(value) unless value.nil?)
      def self.error = OpenSSL::Digest::DigestError

      def self.look_up(name)
        Crypto.pointer(:EVP_get_digestbyname, name) || Crypto.pointer(:EVP_MD_fetch, nil, name, nil)
      end

      # A provider's implementation, which the library would otherwise look up at each use.
      def self.fetch(algorithm)
        FETCHED[algorithm] ||= Crypto.pointer(:EVP_MD_fetch, nil, Crypto.word(:EVP_MD_get0_name, algorithm), nil) ||
                               raise(Crypto.failure(error, "Digest initialization failed"))
      end

      State = Struct.new(:algorithm, :computation)
    end

    # A running hash computation in libcrypto. A short text waits, so that one call can digest it with no context.
    class Digestion
      LONGEST_WAITING = 1024

      def initialize(algorithm)
        @algorithm = algorithm
        @context = @waiting = nil
      end

      def size = LIBRARY.int(:EVP_MD_get_size, @algorithm)
      def block_size = LIBRARY.int(:EVP_MD_get_block_size, @algorithm)

      def reset
        @context = @waiting = nil
        true
      end

      def context
        return @context if @context

        started = LIBRARY.create(:EVP_MD_CTX_free, :EVP_MD_CTX_new)
        check(LIBRARY.int(:EVP_DigestInit_ex, started, @algorithm, nil))
        waiting = @waiting
        check(LIBRARY.int(:EVP_DigestUpdate, started, waiting, waiting.bytesize)) if waiting
        @context = started
      end

      def update(text)
        count = Primitive.string_bytesize(text)
        if @context || count + (@waiting ? @waiting.bytesize : 0) > LONGEST_WAITING
          check(LIBRARY.int(:EVP_DigestUpdate, context, text, count))
        else
          Primitive.string_append_slice(@waiting ||= Primitive.string_buffer(count, Encodings::BINARY), text, 0, count)
        end
      end

      def copy
        twin = Digestion.new(@algorithm)
        if (started = @context) then check(LIBRARY.int(:EVP_MD_CTX_copy_ex, twin.context, started))
        elsif @waiting then twin.update(@waiting)
        end
        twin
      end

      def finish
        result = Primitive.string_buffer(LARGEST_DIGEST, Encodings::BINARY)
        Primitive.string_resize(result, size)
        if (started = @context)
          check(LIBRARY.int(:EVP_DigestFinal_ex, started, result, nil))
        else
          text = @waiting || ""
          check(LIBRARY.int(:EVP_Digest, text, text.bytesize, result, nil, @algorithm, nil))
        end
        reset
        result
      end

      def check(status) = status == 1 || raise("digest computation failed")
    end
  end
end

module OpenSSL
  class Digest < ::Digest::Class
    class DigestError < OpenSSLError; end

    def self.digests = Crypto.algorithm_names(1)

    def initialize(algorithm, data = nil)
      algorithm = Crypto::Digests.find(algorithm)
      __start(algorithm, Crypto::Digestion.new(Crypto::Digests.fetch(algorithm)))
      update(data) unless data.nil?
    end

    def initialize_copy(other)
      Primitive.check_frozen(self)
      state = Crypto.expect(other, Digest, "OpenSSL/Digest").__state
      __start(state.algorithm, state.computation.copy)
    end

    def __start(algorithm, computation) = NativeState.attach(self, Crypto::Digests::State.new(algorithm, computation))
    def __state = NativeState.of(self) || raise("Digest CTX wasn't initialized!")
    def name = Crypto.text(:EVP_MD_get0_name, __state.algorithm)
    def digest_length = __state.computation.size
    def block_length = __state.computation.block_size
    def reset = tap { __state.computation.reset }

    def update(data)
      __state.computation.update(Convert.to_str(data))
      self
    end
    alias << update

    private

    def finish = __state.computation.finish
  end

  class HMACError < OpenSSLError; end

  class HMAC
    def initialize(key, digest)
      key, algorithm = Convert.to_str(key), Crypto::Digests.fetch(Crypto::Digests.find(digest))
      context = __new_context
      Crypto.check(HMACError, :HMAC_Init_ex, context, key.empty? ? "\0" : key, Crypto.length(key), algorithm, nil)
      NativeState.attach(self, context)
    end

    def initialize_copy(other)
      Primitive.check_frozen(self)
      NativeState.attach(self, Crypto.expect(other, HMAC, "OpenSSL/HMAC").__copy)
    end

    def __context = NativeState.of(self) || raise("HMAC wasn't initialized")
    def __new_context = Crypto.create(HMACError, :HMAC_CTX_free, :HMAC_CTX_new)
    def reset = tap { Crypto.check(HMACError, :HMAC_Init_ex, __context, nil, 0, nil, nil) }

    def __copy
      copy = __new_context
      Crypto.check(HMACError, :HMAC_CTX_copy, copy, __context)
      copy
    end

    def digest
      Crypto.using(__copy) do |copy|
        Crypto.output(Crypto::LARGEST_DIGEST) { |room, count| Crypto.check(HMACError, :HMAC_Final, copy, room, count) }
      end
    end

    def hexdigest = digest.unpack1("H*").b
    alias inspect hexdigest
    alias to_s hexdigest

    def update(data)
      data = Convert.to_str(data)
      Crypto.check(HMACError, :HMAC_Update, __context, data, data.bytesize)
      self
    end
    alias << update
  end
end
