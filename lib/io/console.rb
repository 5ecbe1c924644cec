# autoload: Internal::Library_io__console

module Internal
  module Terminal
    # As in runtime/library/terminal.c.
    RAW = 0
    COOKED = 1
    ECHO = 2
    NO_ECHO = 3
    INTERRUPTIBLE = 4

    def self.mode(io) = Posix.check(Primitive.terminal_mode(io.fileno), io.path)
    def self.set_mode(io, mode) = Posix.check(Primitive.terminal_set_mode(io.fileno, mode), io.path)

    def self.change(io, change, min: nil, time: nil, intr: false)
      mode = Primitive.terminal_mode_changed(mode(io), change, min || (time ? 0 : 1), ((time || 0) * 10).to_i)
      set_mode(io, intr ? Primitive.terminal_mode_changed(mode, INTERRUPTIBLE, 0, 0) : mode)
      io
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
  def self.console(*message)
    @__console = nil if @__console&.closed?
    @__console ||= File.new("/dev/tty", "r+").tap { |terminal| terminal.sync = true }
    message.empty? ? @__console : @__console.__send__(*message)
  rescue Errno::ENXIO, Errno::ENOENT, Errno::EACCES
    nil
  end

  def raw(**options, &block) = Terminal.during(self, Terminal::RAW, **options, &block)
  def raw!(**options) = Terminal.change(self, Terminal::RAW, **options)
  def cooked(&block) = Terminal.during(self, Terminal::COOKED, &block)
  def cooked! = Terminal.change(self, Terminal::COOKED)
  def noecho(&block) = Terminal.during(self, Terminal::NO_ECHO, &block)
  def echo? = Primitive.terminal_mode_echoes(Terminal.mode(self))
  def getch(**options) = raw(**options, &:getc)
  def winsize = Posix.check(Primitive.terminal_size(fileno), path)
  def iflush = Terminal.discard(self, true, false)
  def oflush = Terminal.discard(self, false, true)
  def ioflush = Terminal.discard(self, true, true)

  def echo=(is_on)
    Terminal.change(self, is_on ? Terminal::ECHO : Terminal::NO_ECHO)
  end

  def winsize=(size)
    rows, columns = Array(size).map { |count| Convert.to_c_int(count || 0) }
    Posix.check(Primitive.terminal_set_size(fileno, rows, columns), path)
  end

  def getpass(prompt = nil)
    output = equal?($stdin) ? $stderr : self
    output.write(prompt) if prompt
    output.flush
    begin
      noecho(&:gets)&.chomp
    ensure
      output.write("\n")
    end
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
  def __move(count, forwards, backwards) = count == 0 ? self : self << "\e[#{count.abs}#{count > 0 ? forwards : backwards}"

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
