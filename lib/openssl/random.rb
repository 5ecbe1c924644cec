# autoload: Internal::Library_openssl

module OpenSSL
  module Random
    class RandomError < OpenSSLError; end

    module_function

    def random_bytes(length)
      Crypto.room(Convert.to_c_int(length)).tap { Crypto.check(RandomError, :RAND_bytes, _1, _1.bytesize) }
    end

    def seed(text) = text.tap { Crypto.int(:RAND_seed, *Crypto.with_length(text)) }
    def status? = Crypto.int(:RAND_status) == 1
    def load_random_file(path) = Crypto.check(RandomError, :RAND_load_file, Crypto.c_path(path), -1) > 0
    def write_random_file(path) = Crypto.check(RandomError, :RAND_write_file, Crypto.c_path(path)) > 0

    # The generator seeds itself from the system, so the estimate of entropy changes nothing.
    def random_add(text, entropy)
      Convert.to_float(entropy)
      Crypto.int(:RAND_seed, *Crypto.with_length(text))
      self
    end

    singleton_class.alias_method :pseudo_bytes, :random_bytes
  end
end
