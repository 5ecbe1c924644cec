# autoload: Internal::Library_io__console

module Internal
  module Terminal
    RAW = Abi::TERMINAL_RAW
    COOKED = Abi::TERMINAL_COOKED
    ECHO = Abi::TERMINAL_ECHO
    NO_ECHO = Abi::TERMINAL_NO_ECHO
    INTERRUPTIBLE = Abi::TERMINAL_INTERRUPTIBLE

    def self.mode(io) = Posix.check(Primitive.terminal_mode(io.fileno), io.path)
    def self.set_mode(io, mode) = Posix.check(Primitive.terminal_set_mode(io.fileno, mode), io.path)

    def self.changed(mode, change, min: nil, time: nil, intr: false)
      mode = Primitive.terminal_mode_changed(mode, change, min || (time ? 0 : 1), ((time || 0) * 10).to_i)
      intr ? Primitive.terminal_mode_changed(mode, INTERRUPTIBLE, 0, 0) : mode
    end

    def self.change(io, change, **options)
      set_mode(io, changed(mode(io), change, **options))
      io
    end

    def self.ask_secret(output, prompt)
      output.print(prompt) if prompt
      output.flush
      begin
        yield.then { |line| line&.chomp("\n") }
      ensure
        output.puts
      end
    end

    def self.during(io, change, **options)
      saved = mode(io)
      begin
        yield change(io, change, **options)
      ensure
        set_mode(io, saved)
      end
    end

    def self.discard(io, input, output)
      Posix.check(Primitive.terminal_discard(io.fileno, input, output), io.path) if io.tty?
      io
    end
  end
end

class IO
  class ConsoleMode
    VERSION = "0.8.2"

    singleton_class.undef_method :new

    def __hold(mode) = tap { @__mode = mode }
    def __mode = @__mode
    def raw(**options) = dup.raw!(**options)
    def raw!(**options) = __hold(Terminal.changed(@__mode, Terminal::RAW, **options))

    def echo=(is_on)
      @__mode = Terminal.changed(@__mode, is_on ? Terminal::ECHO : Terminal::NO_ECHO)
    end
  end

  def self.console(*message, **keywords)
    @__console = nil if @__console&.closed?
    @__console ||= File.new("/dev/tty", "r+").tap { |terminal| terminal.sync = true }
    message.empty? ? @__console : @__console.__send__(*message, **keywords)
  rescue Errno::ENXIO, Errno::ENOENT, Errno::EACCES
    nil
  end

  def raw(min: nil, time: nil, intr: false, &) = Terminal.during(self, Terminal::RAW, min:, time:, intr:, &)
  def raw!(min: nil, time: nil, intr: false) = Terminal.change(self, Terminal::RAW, min:, time:, intr:)
  def cooked(&block) = Terminal.during(self, Terminal::COOKED, &block)
  def cooked! = Terminal.change(self, Terminal::COOKED)
  def noecho(&block) = Terminal.during(self, Terminal::NO_ECHO, &block)
  def echo? = Primitive.terminal_mode_echoes(Terminal.mode(self))
  def winsize = Posix.check(Primitive.terminal_size(fileno), path)
  def iflush = Terminal.discard(self, true, false)
  def oflush = Terminal.discard(self, false, true)
  def ioflush = Terminal.discard(self, true, true)

  def getch(min: nil, time: nil, intr: false)
    waits = (min || (time ? 0 : 1)) > 0
    raw(min:, time:, intr:) { getc if waits || wait_readable(time || 0) }
  end

  def echo=(is_on)
    Terminal.change(self, is_on ? Terminal::ECHO : Terminal::NO_ECHO)
  end

  def winsize=(size)
    size = Kernel.Array(size)
    raise ArgumentError, "wrong number of arguments (given #{size.size}, expected 2 or 4)" unless [2, 4].include?(size.size)

    rows, columns = size.map { |count| Convert.to_c_int(count || 0) }
    Posix.check(Primitive.terminal_set_size(fileno, rows, columns), path)
  end

  def getpass(prompt = nil) = Terminal.ask_secret(equal?($stdin) ? $stderr : self, prompt) { noecho { gets("\n") } }
  def ttyname = (Paths.tag(Posix.check(Primitive.sys_readlink("/proc/self/fd/#{fileno}"))) if tty?)
  def console_mode = Primitive.allocate(ConsoleMode).__hold(Terminal.mode(self))

  def console_mode=(mode)
    raise Errors.wrong_type(mode, "console-mode") unless Primitive.kind_of?(mode, ConsoleMode)

    Terminal.set_mode(self, mode.__mode)
  end

  def beep = self << "\a"
  def goto(row, column) = self << "\e[#{row + 1};#{column + 1}H"
  def goto_column(column) = self << "\e[#{column + 1}G"
  def cursor_up(count) = __move(count, "A", "B")
  def cursor_down(count) = __move(count, "B", "A")
  def cursor_right(count) = __move(count, "C", "D")
  def cursor_left(count) = __move(count, "D", "C")
  def scroll_forward(count) = __move(count, "S", "T")
  def scroll_backward(count) = __move(count, "T", "S")
  def erase_line(mode) = self << "\e[#{mode || 0}K"
  def erase_screen(mode) = self << "\e[#{mode || 0}J"
  def clear_screen = erase_screen(2).goto(0, 0)
  def __move(count, forth, back) = count == 0 ? self : self << "\e[#{count.abs}#{count > 0 ? forth : back}"

  def cursor
    raw do
      syswrite("\e[6n")
      gets("R").rpartition("[").last.split(";").map { |number| number.to_i - 1 }
    end
  end

  def cursor=(position)
    goto(*position)
  end
end

class StringIO
  def getch(*) = getc
  def getpass(prompt = nil) = Terminal.ask_secret(self, prompt) { gets }
end
