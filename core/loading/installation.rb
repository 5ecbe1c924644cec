# autoload: Internal::Installation

module Internal
  # Where `pyrope-ruby` finds the standard library and gems.
  module Installation
    InstalledGem = Struct.new(:name, :version, :library)

    def self.executable = @executable ||= Primitive.executable_path || "/pyrope"
    def self.folder = executable.rpartition("/").first.then { |path| path.empty? ? "/" : path }
    def self.library = "#{folder}/lib/ruby/4.0.0"
    def self.load_path = ["#{folder}/lib/ruby/site_ruby/4.0.0", library]

    # The Python command. The package lies in PREFIX/lib/pythonX.Y/site-packages.
    def self.command
      path = Paths.expand("../../../../../bin/pyrope", folder)
      Files.regular?(path) ? path : "pyrope"
    end

    # The environment and the command that run one of the package's modules. The Python is that of the environment
    # that Pyrope is installed in, or of its checkout.
    def self.python_module(name)
      prefix = folder.end_with?("-packages/pyrope/_built") ? "../../../../.." : "../../../.venv"
      python = "#{folder}/#{prefix}/bin/python3"
      python = "python3" unless File.executable?(python)
      [{ "PYTHONPATH" => "#{folder}/../.." }, python, "-P", "-m", name]
    end

    def self.gem_homes
      homes = [ENV["GEM_HOME"], *ENV["GEM_PATH"]&.split(":"), "#{folder}/lib/ruby/gems/4.0.0"]
      homes.reject { |home| home.nil? || home.empty? }
    end

    # Adds the newest gem that has the feature to the load path.
    def self.activate_gem_with(feature)
      return false if Embedded.any? || LoadPath.anchored?(feature)

      file = feature.end_with?(".rb") ? feature : "#{feature}.rb"
      found = gems.find { |gem| Files.regular?("#{gem.library}/#{file}") }
      !found.nil? && activate(found)
    end

    def self.activate_gem(name, requirements)
      return false if Libraries::PROVIDED_GEMS.include?(name)

      candidates = gems.select { |gem| gem.name == name }
      unless requirements.empty?
        wanted = Gem::Requirement.new(requirements)
        candidates.select! { |gem| wanted.satisfied_by?(Gem::Version.new(gem.version)) }
      end
      raise Gem::MissingSpecError, "Could not find '#{name}' (#{requirements.first || ">= 0"})" if candidates.empty?

      activate(candidates.first)
    end

    def self.activate(gem)
      return false if LoadPath::LIST.include?(gem.library)

      LoadPath::LIST.insert(LoadPath::LIST.index(library) || -1, gem.library)
      true
    end

    # Home by home, the newest first.
    def self.gems
      @gems ||= gem_homes.flat_map do |home|
        folders = Files.directory?("#{home}/gems") ? Dir.children("#{home}/gems") : []
        found = folders.map do |versioned|
          name, _, version = versioned.rpartition("-")
          InstalledGem.new(name, version, "#{home}/gems/#{versioned}/lib")
        end
        found.reject! { |gem| Libraries::PROVIDED_GEMS.include?(gem.name) }
        found.sort_by { |gem| gem.version.split(".").map { |part| part.to_i } }.reverse
      end
    end
  end
end
