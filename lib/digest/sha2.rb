# autoload: Internal::Library_digest__sha2

%i[SHA256 SHA384 SHA512].each { |name| ::Digest::Base.__define(name) }
