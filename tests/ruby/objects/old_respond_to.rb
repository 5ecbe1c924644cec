Warning[:deprecated] = true
def Warning.warn(message, category: nil) = puts(message[/warning: \K.*/])

class OneParameter
  def respond_to?(name) = (puts "asked for #{name}"; false)
end

def attempt
  yield
rescue NameError => error
  puts "#{error.class}: #{error.name}"
end

attempt { OneParameter.new.method(:absent) }
attempt { Kernel.instance_method(:method).bind_call(BasicObject.new, :absent) }
p [OneParameter.new].flatten.size
