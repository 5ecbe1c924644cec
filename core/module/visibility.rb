class Module
  def public(*names)
    return Methods.set_default_visibility(Methods::PUBLIC, :public) if names.empty?

    Methods.set_visibilities(self, names, Methods::PUBLIC)
  end

  def protected(*names)
    return Methods.set_default_visibility(Methods::PROTECTED, :protected) if names.empty?

    Methods.set_visibilities(self, names, Methods::PROTECTED)
  end

  def private(*names)
    return Methods.set_default_visibility(Methods::PRIVATE, :private) if names.empty?

    Methods.set_visibilities(self, names, Methods::PRIVATE)
  end

  def module_function(*names)
    raise TypeError, "module_function must be called for modules" if Primitive.class?(self)
    return Methods.set_default_visibility(Methods::MODULE_FUNCTION, :module_function) if names.empty?

    Primitive.check_frozen(self)
    Lists.each(names) { |name| Methods.add_module_function(self, Convert.to_sym(name)) }
    names.size == 1 ? names[0] : names
  end

  def public_class_method(*names)
    Methods.set_visibilities(Primitive.singleton_class(self), names, Methods::PUBLIC)
    self
  end

  def private_class_method(*names)
    Methods.set_visibilities(Primitive.singleton_class(self), names, Methods::PRIVATE)
    self
  end

  private :public, :protected, :private, :module_function
end
