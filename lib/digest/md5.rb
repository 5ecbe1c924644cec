# autoload: Internal::Library_digest__md5

::Digest::Base.__define(:MD5)
