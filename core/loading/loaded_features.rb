# autoload: Internal::LoadedFeatures

module Internal
  # $LOADED_FEATURES, with an index that follows whatever users do to the list.
  module LoadedFeatures
    LIST = Libraries::PRELOADED.map { |feature| +feature }

    @snapshot = []
    @index = {}
    @by_base_name = {}
    @real_paths = {}
    @real_index = {}

    def self.add(feature, real_path)
      refresh
      @real_paths[feature] = real_path
      LIST << (feature = feature.dup.freeze)
      note(feature)
    end

    def self.include?(name)
      refresh
      @index.key?(name)
    end

    def self.include_real_path?(real_path)
      refresh
      @real_index.key?(real_path)
    end

    # Whether a file of this name was loaded from anywhere in the load path.
    def self.provide?(name)
      return true if include?(name)
      return @index.key?(Paths.expand(name)) if LoadPath.anchored?(name)

      ending = "/#{name}".b
      namesakes = @by_base_name[base_name(name)] or return false
      namesakes.any? do |path|
        path.b.end_with?(ending) && LoadPath.directories.include?(path.byteslice(0, path.bytesize - ending.bytesize))
      end
    end

    def self.base_name(path) = Primitive.path_last_part(path)

    def self.refresh
      return if LoadPath.unchanged?(LIST, @snapshot)

      @snapshot = []
      @index = {}
      @by_base_name = {}
      @real_index = {}
      LIST.each { |feature| note(feature) }
    end

    def self.note(feature)
      @snapshot << feature
      name = Paths.coerce(feature)
      @index[name] = true
      (@by_base_name[base_name(name)] ||= []) << name
      @real_index[@real_paths[name] || name] = true
    end
  end
end
