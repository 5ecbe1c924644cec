class Module
  def instance_method(name) = MethodObjects.unbound(self, Convert.to_sym(name), false)
  def public_instance_method(name) = MethodObjects.unbound(self, Convert.to_sym(name), true)

  def instance_methods(inherit = true) = Listing.of_module(self, inherit, Listing::VISIBLE)
  def public_instance_methods(inherit = true) = Listing.of_module(self, inherit, Listing::PUBLIC)
  def protected_instance_methods(inherit = true) = Listing.of_module(self, inherit, Listing::PROTECTED)
  def private_instance_methods(inherit = true) = Listing.of_module(self, inherit, Listing::PRIVATE)
  def undefined_instance_methods = Listing.undefined_names(self)

  def method_defined?(name, inherit = true) = Listing.defined?(self, name, inherit, Listing::VISIBLE)
  def public_method_defined?(name, inherit = true) = Listing.defined?(self, name, inherit, Listing::PUBLIC)
  def protected_method_defined?(name, inherit = true) = Listing.defined?(self, name, inherit, Listing::PROTECTED)
  def private_method_defined?(name, inherit = true) = Listing.defined?(self, name, inherit, Listing::PRIVATE)
end
