# autoload: Internal::Library_digest__rmd160

::Digest::Base.__define(:RMD160)
