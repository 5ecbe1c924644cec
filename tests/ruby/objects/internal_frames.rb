# Code whose path starts with "<internal:" shows as a C method does.
eval(<<~RUBY, nil, "<internal:helpers>")
  def outer(&) = inner(&)
  def inner = [1].each { yield }
  def divide = 1 / 0
  def complain = warn("careful", uplevel: 0)
RUBY

def Warning.warn(message, **) = puts(message)
outer { puts caller(0) }
puts((divide rescue $!.backtrace))
complain
