module Internal
  module CAPI
    def self.rb_io_write(io, text) = io.write(text)
    def self.rb_io_gets(io) = io.gets
    def self.rb_io_getbyte(io) = io.getbyte
    def self.rb_io_ungetc(io, character) = io.ungetc(character)
    def self.rb_io_ungetbyte(io, byte) = io.ungetbyte(byte)
    def self.rb_io_close(io) = io.close
    def self.rb_io_flush(io) = io.flush
    def self.rb_io_eof(io) = io.eof?
    def self.rb_io_binmode(io) = io.binmode
    def self.rb_io_ascii8bit_binmode(io) = io.binmode

    #: (VALUE, memory) -> ssize_t
    def self.rb_io_bufwrite(io, bytes) = io.write(bytes)

    def self.rb_io_addstr(io, text)
      io.write(text)
      io
    end

    #: (values, VALUE) -> VALUE
    def self.rb_io_puts(values, io) = Writer.new(io).puts(*values)

    #: (values, VALUE) -> VALUE
    def self.rb_io_print(values, io) = Writer.new(io).print(*values)

    #: (values, VALUE) -> VALUE
    def self.rb_io_printf(values, io) = Writer.new(io).printf(*values)

    # Lends IO's own `puts` to anything that has `write`, whose `puts` may be the caller.
    class Writer < IO
      def initialize(target) = @target = target
      def write(*texts) = texts.each { @target.write(it) }
    end

    # For capi/embedded_files.c. A descriptor, or nil.
    def self.open_embedded(path)
      name = EmbeddedFiles.readable(path)
      EmbeddedFiles.open(name) if name
    rescue SystemCallError
      nil
    end

    #: (text, text) -> VALUE
    def self.rb_file_open(path, mode) = File.new(path, mode)

    #: (VALUE, text) -> VALUE
    def self.rb_file_open_str(path, mode) = File.new(Paths.coerce(path), mode)

    #: (int, int, text) -> VALUE
    def self.rb_io_fdopen(descriptor, flags, path) = (path && path != "-" ? File : IO).for_fd(descriptor, flags, path:)
  end
end
