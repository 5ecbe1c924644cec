# autoload: Internal::Installation

module Internal
  # Where `pyrope-ruby` finds the standard library, its commands and the compiler.
  module Installation
    def self.executable = @executable ||= Primitive.executable_path || "/pyrope"
    def self.folder = executable.rpartition("/").first.then { |path| path.empty? ? "/" : path }
    def self.prefix = Embedded.any? ? Embedded::LIBRARIES : folder
    def self.commands = "#{folder}/bin"
    def self.library = @library ||= "#{prefix}/lib/ruby/4.0.0"
    def self.load_path = ["#{prefix}/lib/ruby/site_ruby/4.0.0", library.dup]

    # The Python command. The package lies in PREFIX/lib/pythonX.Y/site-packages.
    def self.command
      path = Paths.expand("../../../../../bin/pyrope", folder)
      Files.regular?(path) ? path : "pyrope"
    end

    # The environment and the command that run one of the package's modules. The Python is that of the environment
    # that Pyrope is installed in, or of its checkout.
    def self.python_module(name)
      environment = folder.end_with?("-packages/pyrope/_built") ? "../../../../.." : "../../../.venv"
      python = "#{folder}/#{environment}/bin/python3"
      python = "python3" unless File.executable?(python)
      [{ "PYTHONPATH" => "#{folder}/../.." }, python, "-P", "-m", name]
    end
  end
end
