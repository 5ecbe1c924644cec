module Kernel
  def display(target = $stdout)
    target.write(self)
    nil
  end

  module_function

  def puts(*values)
    target = $stdout
    return if values.size == 1 && Primitive.output_shortcut(target, values[0], true)

    Primitive.same?(target, self) ? Output.puts(target, values) : target.__send__(:puts, *values)
  end

  def print(*values)
    return if values.size == 1 && !$\ && Primitive.output_shortcut($stdout, values[0], false)

    Output.print($stdout, values)
  end

  def putc(character)
    target = $stdout
    Primitive.same?(target, self) ? Output.putc(target, character) : target.__send__(:putc, character)
  end

  def printf(*arguments)
    return if arguments.empty?

    target = Primitive.string?(arguments[0]) ? $stdout : arguments.shift
    raise ArgumentError, "too few arguments" if arguments.empty?

    string = Format.render(Convert.to_str(arguments.shift), arguments)
    target.__send__(:write, string) unless Primitive.output_shortcut(target, string, false)
    nil
  end

  def p(*values)
    count = values.size
    index = 0
    while index < count
      Output.write_line($stdout, Convert.inspect(values[index]))
      index += 1
    end
    $stdout.__write_stream.drain if count > 0 && Primitive.kind_of?($stdout, IO)
    count > 1 ? values : values[0]
  end

  def pp(*values)
    __send__(:require, "pp")
    __send__(:pp, *values)
  end

  # The library replaces it, which is not worth a warning.
  Primitive.method_note_alias(Methods.own(self, :pp))
  Primitive.method_note_alias(Methods.own(Primitive.singleton_class(self), :pp))
end
