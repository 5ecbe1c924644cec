# autoload: Internal::Library_openssl

module OpenSSL
  # Naming what is in these raises.
  %i[Netscape Timestamp].each do |name|
    const_set(name, Module.new).define_singleton_method(:const_missing) do |constant|
      raise NotImplementedError, "OpenSSL::#{name}::#{constant} is not implemented in Pyrope"
    end
  end
end
