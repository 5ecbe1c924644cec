module Internal
  # Mutexes and fibers.
  module CAPI
    def self.rb_mutex_new = Thread::Mutex.new
    def self.rb_mutex_locked_p(mutex) = mutex.locked?
    def self.rb_mutex_trylock(mutex) = mutex.try_lock
    def self.rb_mutex_lock(mutex) = mutex.lock
    def self.rb_mutex_unlock(mutex) = mutex.unlock
    def self.rb_mutex_sleep(mutex, timeout) = mutex.sleep(timeout)
    #: (VALUE, action) -> VALUE
    def self.rb_mutex_synchronize(mutex, &) = mutex.synchronize(&)

    def self.rb_fiber_current = Fiber.current
    def self.rb_obj_is_fiber(value) = Primitive.kind_of?(value, Fiber)
    def self.rb_fiber_alive_p(fiber) = fiber.alive?
    #: (callback) -> VALUE
    def self.rb_fiber_new(&) = Fiber.new(blocking: true, &)
    #: (VALUE, values) -> VALUE
    def self.rb_fiber_resume(fiber, arguments) = fiber.resume(*arguments)
    #: (VALUE, values) -> VALUE
    def self.rb_fiber_transfer(fiber, arguments) = fiber.transfer(*arguments)
    #: (VALUE, values) -> VALUE
    def self.rb_fiber_raise(fiber, arguments) = fiber.raise(*arguments)
    #: (values) -> VALUE
    def self.rb_fiber_yield(arguments) = Fiber.yield(*arguments)
    #: (VALUE, values, bool) -> VALUE
    def self.rb_fiber_resume_kw(fiber, arguments, has_keywords) = fiber.resume(*with_keywords(arguments, has_keywords))
    #: (VALUE, values, bool) -> VALUE
    def self.rb_fiber_transfer_kw(fiber, arguments, has_keywords) = fiber.transfer(*with_keywords(arguments, has_keywords))
    #: (values, bool) -> VALUE
    def self.rb_fiber_yield_kw(arguments, has_keywords) = Fiber.yield(*with_keywords(arguments, has_keywords))

    def self.with_keywords(arguments, has_keywords)
      arguments << Hash.ruby2_keywords_hash(Convert.to_hash(arguments.pop)) if has_keywords && !arguments.empty?
      arguments
    end
  end
end
