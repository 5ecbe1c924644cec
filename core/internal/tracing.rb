# autoload: Internal::Tracing
module Internal
  # `trace_var`: commands that run after each assignment to a global variable.
  module Tracing
    @commands = {}

    def self.add(name, command)
      hook(name) unless @commands.key?(name)
      @commands[name].unshift(command)
      nil
    end

    def self.hook(name)
      commands = @commands[name] = []
      setter = Primitive.global_setter(name)
      is_running = false
      tracer = Kernel.lambda do |value, used_name|
        setter ? setter.call(value, used_name) : Primitive.global_store(name, value)
        next if is_running

        begin
          is_running = true
          commands.dup.each { |command| run(command, value) }
        ensure
          is_running = false
        end
      end
      Primitive.global_hook(name, Primitive.global_getter(name), tracer)
    end

    def self.run(command, value) = Primitive.string?(command) ? TOPLEVEL_BINDING.eval(command) : command.call(value)

    def self.remove(name, command)
      unless @commands.key?(name) || Primitive.global_names.include?(name)
        raise NameError.new("undefined global variable #{name}", name)
      end

      commands = @commands.fetch(name, [])
      return commands.slice!(0..) if command.nil?

      index = Lists.index(commands, command)
      [commands.delete_at(index)] if index
    end
  end
end
