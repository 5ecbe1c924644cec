# autoload: Internal::Extensions

module Internal
  # Explains a LoadError that is due to a C extension.
  module Extensions
    ADVICE = "which Pyrope cannot load: use a gem that is all Ruby, or CRuby"

    # Empty for any other feature.
    def self.describe(feature)
      name = feature.delete_suffix(".so")
      library = LoadPath.find("#{name}.so")
      gem = owner(name.rpartition("/").last) || library&.split("/")&.reverse&.find { it.match?(/\A[a-z].*-\d+\.\d/i) }
      gem || library ? " (it is a C extension#{" of the gem #{gem}" if gem}, #{ADVICE})" : ""
    end

    def self.owner(name)
      return Embedded.extensions[name] if Embedded.any?

      ::Pyrope::GemExtensions.owner(name) if defined?(::Pyrope::GemExtensions::Installer)
    end
  end
end
