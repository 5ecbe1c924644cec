class << self
  def to_s = +"main"
  alias inspect to_s

  private

  def public(*names)
    return Methods.set_default_visibility(Methods::PUBLIC, :public) if names.empty?

    Methods.set_visibilities(Modules.top_level, names, Methods::PUBLIC)
  end

  def private(*names)
    return Methods.set_default_visibility(Methods::PRIVATE, :private) if names.empty?

    Methods.set_visibilities(Modules.top_level, names, Methods::PRIVATE)
  end

  def include(*modules)
    target = Modules.top_level
    Warnings.verbose("main.include in the wrapped load is effective only in the wrapper module") unless target == Object
    Mixins.check_arguments(modules, "include")
    Mixins.apply(target, modules, :append_features, :included)
  end

  def define_method(name, body = undefined, &block)
    Methods.define(Modules.top_level, Convert.to_sym(name), Methods.body_or_block(body, block), Methods::PUBLIC)
  end

  def ruby2_keywords(*names) = Modules.top_level.__send__(:ruby2_keywords, *names)

  def using(mod)
    Refinements.use_at_top_level(mod)
    self
  end
end
