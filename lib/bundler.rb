# autoload: Internal::Library_bundler, Internal::Library_bundler__setup

# `pyrope build` reads Gemfile.lock, so a binary's bundle is set up from the start.
module Bundler
  def self.setup(*) = self
end

Internal::Library_bundler = Internal::Library_bundler__setup = true
