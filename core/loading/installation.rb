# autoload: Internal::Installation

module Internal
  # Where `pyrope-ruby` finds the standard library and gems.
  module Installation
    # Pyrope has the native halves of these gems, so its own copy stands in for any version.
    PROVIDED = %w[bigdecimal bundler cgi date digest erb etc fcntl io-console io-wait json monitor openssl pathname psych
                  set stringio strscan zlib]

    def self.executable = @executable ||= Primitive.executable_path || "/pyrope"
    def self.folder = executable.rpartition("/").first.then { |path| path.empty? ? "/" : path }
    def self.library = "#{folder}/lib/ruby/4.0.0"
    def self.load_path = ["#{folder}/lib/ruby/site_ruby/4.0.0", library]

    # The Python command. The package lies in PREFIX/lib/pythonX.Y/site-packages.
    def self.command = Paths.expand("../../../../../bin/pyrope", folder).then { |path| Files.regular?(path) ? path : "pyrope" }

    def self.gem_homes
      [ENV["GEM_HOME"], *ENV["GEM_PATH"]&.split(":"), "#{folder}/lib/ruby/gems/4.0.0"].compact.reject(&:empty?)
    end

    # Adds the newest gem that has the feature to the load path.
    def self.activate_gem_with(feature)
      return false if Embedded.any? || LoadPath.anchored?(feature)

      file = feature.end_with?(".rb") ? feature : "#{feature}.rb"
      found = gem_libraries.find { |library| Files.regular?("#{library}/#{file}") }
      return false if found.nil? || LoadPath::LIST.include?(found)

      LoadPath::LIST.insert(LoadPath::LIST.index(library) || -1, found)
    end

    def self.activate_gem(name, requirements)
      return false if PROVIDED.include?(name)

      found = gem_libraries.find do |library|
        candidate, _, version = Paths.base(Paths.directory(library)).rpartition("-")
        candidate == name && (requirements.empty? || Gem::Requirement.new(requirements).satisfied_by?(Gem::Version.new(version)))
      end
      raise Gem::MissingSpecError, "Could not find '#{name}' (#{[*requirements, ">= 0"].first})" if found.nil?

      !LoadPath::LIST.include?(found) && !LoadPath::LIST.insert(LoadPath::LIST.index(library) || -1, found).nil?
    end

    def self.gem_libraries
      @gem_libraries ||= gem_homes.flat_map do |home|
        names = File.directory?("#{home}/gems") ? Dir.children("#{home}/gems") : []
        names.reject! { |name| PROVIDED.include?(name.rpartition("-").first) }
        names.sort_by { |name| name.rpartition("-").last.split(".").map(&:to_i) }.reverse.map { "#{home}/gems/#{it}/lib" }
      end
    end
  end
end
