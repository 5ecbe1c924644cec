# autoload: Internal::NativeLibrary

module Internal
  # The parts of the standard library that CRuby writes in C. Each is a unit from lib/ that is built into the runtime,
  # where `# autoload: Internal::Library_erb__escape` marks the one for "erb/escape". A unit that another constant
  # can load too assigns its marker itself.
  module NativeLibrary
    # The Ruby files that one needs before and after it.
    PREREQUISITES = {
      "bundler/setup" => "bundler",
      "digest/bubblebabble" => "digest",
      "digest/md5" => "digest", "digest/sha1" => "digest", "digest/rmd160" => "digest", "zlib" => "stringio",
      "bigdecimal/util" => "bigdecimal", "bigdecimal/math" => "bigdecimal", "openssl" => "digest",
      "io/console" => "stringio"
    }
    COMPANIONS = {
      "json/ext/generator" => "json/ext/generator/state", "strscan" => "strscan/strscan",
      "psych" => "psych/syntax_error"
    }
    # These stand in for the standard library's Ruby files of the same names.
    REPLACEMENTS = %w[rubygems rubygems.rb bundler bundler/setup rbconfig.rb]

    # The name under which it is listed once loaded, or nil.
    def self.find(feature)
      name = REPLACEMENTS.include?(feature) ? feature.delete_suffix(".rb") : feature.delete_suffix(".so")
      "#{name}.so" if name.ascii_only? && Primitive.module_constants(Internal).key?(constant(name))
    end

    def self.load(feature)
      name = feature.delete_suffix(".so")
      Loader.require(PREREQUISITES[name]) if PREREQUISITES.key?(name)
      Primitive.constant_read(Internal, constant(name))
      Primitive.constant_store(Internal, constant(name), true)
      Bundler.setup if name == "bundler/setup"
      Loader.require(COMPANIONS[name]) if COMPANIONS.key?(name)
    end

    def self.constant(name) = :"Library_#{name.gsub("/", "__")}"
  end
end
