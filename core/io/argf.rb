# autoload: ARGF
module Internal
  # ARGF's class: the files that the command line names, or else standard input, as one stream.
  class ArgumentFiles
    Primitive.module_rename(self, "ARGF.class", true)
    include Enumerable

    def initialize(*paths)
      @__files = FileSequence.new(paths)
    end

    def __read_from(paths)
      @__files = FileSequence.new(paths)
      self
    end

    def argv = @__files.paths
    def file = @__files.current
    def lineno = @__files.lineno
    def binmode? = @__files.binary || false
    def inplace_mode = @__files.backup_suffix
    def to_io = @__files.current.to_io
    def closed? = @__files.current.closed?

    def to_s = +"ARGF"
    alias inspect to_s

    def filename = @__files.name
    alias path filename

    def lineno=(number)
      Primitive.global_store(:$., @__files.lineno = Convert.to_c_int(number))
    end

    def inplace_mode=(suffix)
      @__files.backup_suffix = suffix ? Paths.retain(Posix.c_string(suffix)) : nil
    end

    def binmode
      @__files.enter_binary_mode
      self
    end

    def skip
      @__files.finish_file
      self
    end

    def close
      @__files.open_next
      @__files.finish_file
      @__files.lineno = 0 if argv.empty?
      self
    end

    def fileno = @__files.require_open("no stream").fileno
    alias to_i fileno

    def pos = @__files.require_open("no stream to tell").pos
    alias tell pos

    def pos=(offset)
      @__files.require_open("no stream to set position").pos = offset
    end

    def seek(*arguments) = @__files.require_open("no stream to seek").seek(*arguments)

    def rewind
      file = @__files.require_open("no stream to rewind")
      @__files.lineno -= file.lineno if Primitive.kind_of?(file, IO)
      file.rewind
    end

    def eof?
      @__files.open_next
      @__files.current.eof?
    end
    alias eof eof?

    def external_encoding = @__files.encodings&.first || Encoding.default_external
    def internal_encoding = @__files.encodings ? @__files.encodings.last : Encoding.default_internal

    def set_encoding(...)
      file = @__files.require_open("no stream to set encoding")
      file.set_encoding(...)
      @__files.encodings = [file.external_encoding, file.internal_encoding]
      self
    end

    def gets(*arguments, **options)
      line = @__files.line(arguments, options)
      Primitive.set_caller_frame_local(LAST_LINE, line)
      line
    end

    def readline(...) = gets(...) || raise(Input.end_of_file)

    def each_line(*arguments, **options)
      return Enumerators.unsized(self, :each_line, *arguments, **options) unless block_given?

      while (line = @__files.line(arguments, options))
        yield line
      end
      self
    end
    alias each each_line

    def readlines(*arguments, **options)
      lines = []
      each_line(*arguments, **options) { |line| lines << line }
      lines
    end
    alias to_a readlines

    def getc = @__files.first_result(&:getc)
    def getbyte = @__files.first_result(&:getbyte)
    def readchar = getc || raise(Input.end_of_file)
    def readbyte = getbyte || raise(Input.end_of_file)

    def each_byte(&block) = __each(:each_byte, block) { getbyte }
    def each_char(&block) = __each(:each_char, block) { getc }
    def each_codepoint(&block) = __each(:each_codepoint, block) { getc&.ord }

    def __each(name, block)
      return Enumerators.unsized(self, name) unless block

      while (item = yield)
        block.call(item)
      end
      self
    end

    def read(length = nil, buffer = nil)
      length = Input.length(length) unless length.nil?
      result = Input.buffer(buffer)&.clear
      while @__files.open_next
        part = length ? @__files.current.read(length) : @__files.current.read
        result = result ? result << part : part if part
        break if length && part && (length -= part.bytesize) == 0
        break unless @__files.finish_file
      end
      result
    end

    def readpartial(length, buffer = nil)
      __partial(Input.buffer(buffer), true) { |file| file.readpartial(length, buffer) }
    end

    def read_nonblock(length, buffer = nil, exception: true)
      __partial(Input.buffer(buffer), exception) { |file| file.read_nonblock(length, buffer, exception:) }
    end

    # The end of any file but the last gives an empty String.
    def __partial(buffer, raising)
      buffer&.clear
      if @__files.open_next
        begin
          part = yield @__files.current
          return part if part
        rescue EOFError
          nil
        end
        @__files.finish_file
        return buffer || +"" unless argv.empty?
      end
      raise Input.end_of_file if raising
    end

    def to_write_io = @__files.output || raise(IOError, "not opened for writing")
    def write(*values) = to_write_io.write(*values)
    def puts(*values) = Output.puts(self, values)
    def print(*values) = Output.print(self, values)
    def putc(character) = Output.putc(self, character)
    def printf(*arguments) = to_write_io.printf(*arguments)

    def <<(value)
      write(value)
      self
    end
  end

  # Opens ARGF's files in turn.
  class FileSequence
    attr_reader :paths, :binary
    attr_accessor :lineno, :encodings, :backup_suffix

    def initialize(paths)
      @paths = paths
      @lineno = 0
    end

    def output = @edit&.output

    def enter_binary_mode
      @binary = true
      @file.binmode if @is_open
    end

    def current
      open_next
      @file
    end

    def name
      open_next
      @name
    end

    def require_open(message) = open_next ? @file : raise(ArgumentError, message)

    # Whether there is a file to read from.
    def open_next
      @is_open = false if @by_default && !@paths.empty?
      @file = $stdin if @is_open && @by_default
      until @is_open
        return false if @paths.empty? && @file && !@by_default

        @by_default = @paths.empty?
        open_file(@by_default ? +"-" : Paths.coerce(@paths.shift))
      end
      true
    end

    # False if there is nothing to move on from, as when standard input is read for want of names.
    def finish_file
      return false if !@is_open || @by_default

      @is_open = false
      @file.close unless Primitive.same?(@file, $stdin)
      @edit&.commit
      @edit = nil
      true
    end

    def first_result
      while open_next
        result = yield @file
        return result if result || !finish_file
      end
    end

    def line(arguments, options)
      line = first_result { |file| arguments.empty? && options.empty? ? file.gets : file.gets(*arguments, **options) }
      Primitive.global_store(:$., @lineno += 1) if line
      line
    end

    private

    def open_file(path)
      @name = path
      if path == "-"
        Warnings.warn("Can't do inplace edit for stdio; skipping") if @backup_suffix
        @file = $stdin
        @file.binmode if @binary
      else
        @file = File.new(path)
        @file.binmode if @binary
        @file.set_encoding(*@encodings) if @encodings
        return @file.close if @backup_suffix && !(@edit = InPlaceEdit.start(path, @backup_suffix))
      end
      @is_open = true
    end
  end
end

ARGF = Primitive.allocate(ArgumentFiles).__read_from(ARGV)
