# autoload: Internal::NativeLibrary

module Internal
  # The parts of the standard library that CRuby writes in C. Each is a unit from lib/ that is built into the runtime,
  # where `# autoload: Internal::Library_erb__escape` marks the one for "erb/escape".
  module NativeLibrary
    # The name under which it is listed once loaded, or nil.
    def self.find(feature)
      name = feature.delete_suffix(".so")
      "#{name}.so" if name.ascii_only? && Primitive.module_constants(Internal).key?(constant(name))
    end

    def self.load(feature) = Primitive.constant_read(Internal, constant(feature.delete_suffix(".so")))

    def self.constant(name) = :"Library_#{name.gsub("/", "__")}"
  end
end
