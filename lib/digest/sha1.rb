# autoload: Internal::Library_digest__sha1

::Digest::Base.__define(:SHA1)
