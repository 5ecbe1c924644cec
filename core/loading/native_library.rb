# autoload: Internal::NativeLibrary

module Internal
  # The parts of the standard library that CRuby writes in C. Each is a unit from lib/ that is built into the runtime,
  # where `# autoload: Internal::Library_erb__escape` marks the one for "erb/escape". A unit that another constant
  # can load too assigns its marker itself.
  module NativeLibrary
    # A marker is gone while its units run.
    @started = {}

    # The name under which it is listed once loaded, or nil.
    def self.find(feature)
      name = Libraries::REPLACEMENTS.include?(feature) ? feature.delete_suffix(".rb") : feature.delete_suffix(".so")
      "#{name}.so" if @started[name] || (name.ascii_only? && Primitive.module_constants(Internal).key?(constant(name)))
    end

    def self.load(feature)
      name = feature.delete_suffix(".so")
      Loader.require(Libraries::PREREQUISITES[name]) if Libraries::PREREQUISITES.key?(name)
      @started[name] = true
      Primitive.constant_read(Internal, constant(name))
      Primitive.constant_store(Internal, constant(name), true)
      Loader.require(Libraries::COMPANIONS[name]) if Libraries::COMPANIONS.key?(name)
    end

    def self.constant(name) = :"Library_#{name.split("/", -1).join("__")}"
  end
end
