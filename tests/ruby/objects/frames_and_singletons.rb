def show
  p yield
rescue RuntimeError, TypeError => error
  puts "#{error.class}: #{error.message}"
end

show { method(:binding).call }
show { Kernel.instance_method(:binding).bind_call(self) }
show { [binding.class, __send__(:binding).class] }

show { (-"shared").singleton_class }
show { (-"shared").instance_eval { upcase } }
show { (-"shared").clone(freeze: false).singleton_class.class }
show { String.new("own").freeze.singleton_class.class }
