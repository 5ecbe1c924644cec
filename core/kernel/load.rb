module Kernel
  def require(feature) = Loader.require_by_name(Paths.coerce(feature))
  def require_relative(feature) = Loader.require(Loader.relative_feature(feature))
  def load(file, wrap = false) = Loader.load(Paths.coerce(file), wrap)
  def autoload(name, file) = Autoload.register(Autoload.caller_module(true), name, file)

  def autoload?(name, inherit = true)
    holder = Autoload.caller_module(false)
    holder && Autoload.feature(holder, name, inherit)
  end

  def __dir__
    code = Loader.caller_code
    return if code.nil? || Evaluation.anonymous?(code)

    Paths.directory(Loader.real_path(code) || Primitive.code_path(code))
  end

  # RubyGems defines its own in place of this one.
  private def gem(name, *requirements)
    Loader.require("rubygems")
    Primitive.main_object.__send__(:gem, name, *requirements)
  end

  module_function :require_relative, :load, :autoload, :autoload?, :__dir__
  private :require

  # RubyGems leaves this one alone.
  def self.require(feature) = Loader.require(Paths.coerce(feature))
end

class Module
  def autoload(name, file) = Autoload.register(self, name, file)
  def autoload?(name, inherit = true) = Autoload.feature(self, name, inherit)
end

module Internal
  module Runtime
    def self.autoload_constant(holder, name) = Autoload.resolve(holder, name)
  end

  Globals.read_only(:$:) { LoadPath::LIST }
  Globals.read_only(:$") { LoadedFeatures::LIST }
end

alias $LOAD_PATH $:
alias $-I $:
alias $LOADED_FEATURES $"
