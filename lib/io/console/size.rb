# autoload: Internal::Library_io__console__size

class IO
  def self.default_console_size = [ENV["LINES"].to_i.nonzero? || 25, ENV["COLUMNS"].to_i.nonzero? || 80]

  def self.console_size
    size = [$stdout, $stderr, $stdin].find(&:tty?)&.then { |io| Primitive.terminal_size(io.fileno) }
    Primitive.array?(size) ? size : default_console_size
  end
end
