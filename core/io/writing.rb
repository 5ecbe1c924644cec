class IO
  def write(*values)
    count = values.size
    return Primitive.string_bytesize(values[0]) if count == 1 && Primitive.write_shortcut(@__channel, values[0])

    stream = __write_stream
    if count == 1
      string = Convert.to_s(values[0])
      return Primitive.string_bytesize(string) == 0 ? 0 : stream.write(string)
    end

    stream.check_writable
    total = index = 0
    while index < count
      total += stream.write(Convert.to_s(values[index]), index + 1 < count)
      index += 1
    end
    total
  end
  alias __write write

  def <<(value)
    write(value) unless Primitive.output_shortcut(self, value, false)
    self
  end

  def puts(*values) = Output.puts(self, values)
  def print(*values) = Output.print(self, values)
  def putc(character) = Output.putc(self, character)

  def printf(*arguments)
    write(Format.render(Convert.to_str(arguments.shift), arguments)) unless arguments.empty?
    nil
  end

  def flush
    __write_stream.flush
    self
  end

  def sync
    stream = __write_stream
    stream.descriptor
    stream.sync
  end

  def sync=(flag)
    stream = __write_stream
    stream.descriptor
    stream.sync = flag ? true : false
  end
end

module Internal
  # `puts` and its kin, for anything that has `write`.
  module Output
    def self.puts(target, values)
      count = values.size
      target.__send__(:write, "\n") if count == 0
      index = 0
      while index < count
        value = values[index]
        put_line(target, value) unless Primitive.output_shortcut(target, value, true)
        index += 1
      end
      nil
    end

    def self.put_line(target, value)
      unless Primitive.string?(value)
        items = Convert.try_ary(value)
        return put_lines(target, items) if items

        value = Convert.to_s(value)
        return if Primitive.output_shortcut(target, value, true)
      end
      if Primitive.string_bytesize(value) == 0
        target.__send__(:write, "\n")
      elsif ends_line?(value)
        target.__send__(:write, value)
      else
        write_line(target, value)
      end
    end

    def self.put_lines(target, items)
      Recursion.guard(:puts, items) do |recursive|
        next put_line(target, "[...]") if recursive

        index = 0
        while index < Primitive.array_length(items)
          value = Primitive.array_get(items, index)
          put_line(target, value) unless Primitive.output_shortcut(target, value, true)
          index += 1
        end
      end
    end

    def self.ends_line?(string)
      return Primitive.line?(string) if Primitive.encoding_unit(Primitive.string_encoding(string)) == 1

      string.end_with?("\n".encode(string.encoding))
    end

    def self.write_line(target, string)
      if Methods.builtin?(target, :write) || !takes_one_string?(target)
        target.__send__(:write, string, "\n")
      else
        target.__send__(:write, string)
        target.__send__(:write, "\n")
      end
    end

    def self.takes_one_string?(target)
      write = Primitive.method_find(Primitive.dispatch_class(target), :write)
      return false unless write && Signatures.arity(write) == 1

      unless Primitive.same?(target, $stderr)
        owner = Primitive.module?(target) ? "#{target}." : "#{Convert.class_name(target)}#"
        Warnings.deprecated("#{owner}write is outdated interface") if Warnings.verbose?
      end
      true
    end

    def self.print(target, values)
      values = [Matches.asked_for(LAST_LINE)] if values.empty?
      count = values.size
      Warnings.deprecated("$, is set to non-nil value") if count > 1 && $,
      index = 0
      while index < count
        value = values[index]
        target.__send__(:write, $,) if index > 0 && $,
        target.__send__(:write, value) unless Primitive.output_shortcut(target, value, false)
        index += 1
      end
      target.__send__(:write, $\) if $\
      nil
    end

    def self.putc(target, character)
      string = character[0, 1] if Primitive.string?(character)
      string ||= Primitive.string_from_byte(Convert.to_c_int(character) & 0xff, Encodings::BINARY)
      target.__send__(:write, string) unless Primitive.output_shortcut(target, string, false)
      character
    end
  end

  # Which frame local `$_` is.
  LAST_LINE = Abi::FRAME_LAST_LINE
end

# `$_` itself is an instruction, so this serves only its aliases.
Globals.virtual(
  :$_,
  -> { Matches.asked_for(LAST_LINE) },
  ->(line, _name) { Primitive.set_caller_frame_local(LAST_LINE, line) }
)
