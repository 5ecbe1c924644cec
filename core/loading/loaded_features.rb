# autoload: Internal::LoadedFeatures

module Internal
  # $LOADED_FEATURES, with an index that follows whatever users do to the list.
  module LoadedFeatures
    LIST = Libraries::PRELOADED.map { |feature| +feature }

    @snapshot = []
    @index = {}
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

      LoadPath.directories.any? { |directory| @index.key?("#{directory}/#{name}") }
    end

    def self.refresh
      index = 0
      index += 1 while index < LIST.size && Primitive.same?(LIST[index], @snapshot[index])
      return if index == LIST.size && index == @snapshot.size

      @snapshot = []
      @index = {}
      @real_index = {}
      LIST.each { |feature| note(feature) }
    end

    def self.note(feature)
      @snapshot << feature
      name = Paths.coerce(feature)
      @index[name] = true
      @real_index[@real_paths[name] || name] = true
    end
  end
end
