module Internal
  module StandardStreams
    def self.open(descriptor, path)
      stream = Stream.new(descriptor, descriptor == 0, descriptor > 0, path)
      stream.make_standard
      stream.sync = true if descriptor == 2
      IO.__wrap(stream)
    end

    # For `-E`, which comes after the streams are made.
    def self.follow_default_encodings
      [STDIN, STDOUT, STDERR].each { |io| io.set_encoding(nil) }
    end

    def self.check_output(value, name)
      return value if Convert.responds?(value, :write)

      raise TypeError, "#{name} must have write method, #{Convert.class_name(value)} given"
    end

    def self.check_separator(value, name)
      return if Primitive.nil?(value)
      raise TypeError, "value of #{name} must be String" unless Primitive.string?(value)

      Warnings.deprecated("non-nil '#{name}' is deprecated")
      value
    end
  end

  Primitive.constant_store(Object, :STDIN, $stdin = StandardStreams.open(0, "<STDIN>"))
  Primitive.constant_store(Object, :STDOUT, StandardStreams.open(1, "<STDOUT>"))
  Primitive.constant_store(Object, :STDERR, StandardStreams.open(2, "<STDERR>"))

  Globals.define(:$stdout, STDOUT) { |value, _| StandardStreams.check_output(value, "$stdout") }
  Globals.define(:$stderr, STDERR) { |value, _| StandardStreams.check_output(value, "$stderr") }
  Globals.define(:$,, nil) { |value, name| StandardStreams.check_separator(value, name) }
  Globals.define(:$\, nil) { |value, name| StandardStreams.check_separator(value, name) }
  Globals.define(:$/, Primitive.symbol_name(:"\n")) do |value, name|
    value = StandardStreams.check_separator(value, name)
    value && !(Primitive.frozen?(value) && value.instance_of?(String)) ? String.new(value).freeze : value
  end
  Globals.define(:$., 0) { |value, _| Convert.to_c_int(value) }
  Primitive.global_alias(:$>, :$stdout)
  Primitive.global_alias(:$-0, :$/)
end
