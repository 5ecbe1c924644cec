# autoload: Internal::Library_openssl

module OpenSSL
  class Provider
    class ProviderError < OpenSSLError; end

    def self.load(name)
      address = Crypto.pointer(:OSSL_PROVIDER_load, nil, Crypto.c_string(name))
      raise Crypto.failure(ProviderError, "Failed to load #{name} provider") unless address

      allocate.tap { |provider| NativeState.attach(provider, address) }
    end

    def self.provider_names
      names = []
      Crypto.handled(:OSSL_PROVIDER_do_all, nil, Crypto.callback(:name), nil) do |_, address|
        names << Crypto.text(:OSSL_PROVIDER_get0_name, address)
        1
      end
      names
    end

    def __address = NativeState.of(self) || raise(ProviderError, "Provider already unloaded.")
    def name = Crypto.text(:OSSL_PROVIDER_get0_name, __address)
    def inspect = NativeState.of(self) ? "#<#{self.class} name=\"#{name}\">" : "#<#{self.class} unloaded provider>"

    def unload
      address = __address
      NativeState.detach(self)
      Crypto::Digests::FETCHED.clear
      Crypto.check(ProviderError, :OSSL_PROVIDER_unload, address) > 0
    end
  end
end
