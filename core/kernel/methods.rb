module Kernel
  def method(name) = MethodObjects.bound(self, Convert.to_sym(name), false)
  def public_method(name) = MethodObjects.bound(self, Convert.to_sym(name), true)
  def singleton_method(name) = MethodObjects.singleton(self, Convert.to_sym(name))

  def methods(regular = true)
    regular ? Listing.of_object(self, true, Listing::VISIBLE) : Listing.singleton(self, false)
  end

  def public_methods(all = true) = Listing.of_object(self, all, Listing::PUBLIC)
  def protected_methods(all = true) = Listing.of_object(self, all, Listing::PROTECTED)
  def private_methods(all = true) = Listing.of_object(self, all, Listing::PRIVATE)
  def singleton_methods(all = true) = Listing.singleton(self, all)

  def define_singleton_method(name, body = undefined, &block)
    singleton = Primitive.singleton_class(self)
    Methods.define(singleton, Convert.to_sym(name), Methods.body_or_block(body, block), Methods::PUBLIC)
  end
end
