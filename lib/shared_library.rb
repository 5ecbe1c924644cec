# autoload: Internal::SharedLibrary

module Internal
  # An optional system library.
  class SharedLibrary
    # The handle of a library that a static binary holds.
    LINKED_IN = 1

    # Raises the LoadError that tells what to install.
    def self.open(file, package)
      handle = Primitive.library_open(file)
      handle == 0 ? raise(LoadError, "cannot load #{file}: install the system package #{package}") : new(handle)
    end

    def self.ssl = @ssl ||= open("libssl.so.3", "libssl3")
    def self.zlib = @zlib ||= open("libz.so.1", "zlib1g")
    def self.yaml = @yaml ||= open("libyaml-0.so.2", "libyaml-0-2")

    def self.c_string(text) = text.nil? ? nil : "#{Convert.to_str(text)}\0"

    def self.text(address, encoding = Encodings::UTF_8)
      Primitive.memory_string(address, -1, encoding) if address != 0
    end

    def initialize(handle)
      @handle = handle
      @functions = {}
    end

    def linked_in? = @handle == LINKED_IN

    def function(name)
      @functions[name] ||= Primitive.library_function(@handle, name.name).nonzero? ||
                           raise(LoadError, "undefined symbol #{name}")
    end

    def word(name, *arguments) = Primitive.library_call(function(name), arguments, false)
    def int(name, *arguments) = Primitive.library_call(function(name), arguments, true)

    # Calls a constructor. The result is nil if that failed.
    def create(destructor, name, *arguments)
      address = word(name, *arguments)
      Primitive.resource_adopt(address, function(destructor)) if address != 0
    end
  end
end
