puts
puts "line", "ended\n", "", nil, 1, :symbol, 2.5
puts [1, [2, [3]]], []
cyclic = [1]
puts cyclic << cyclic
print "a", 1, nil, "\n"
putc 65
putc "BC"
printf("%05.1f|%s\n", 3.14159, :x)
p
p(p(1, "two"))
$stdout << "chained" << 1 << "\n"
p $stdout.write("é", 12, "\n")
puts "x" * 20_000 == "x" * 20_000

class Recorder
  attr_reader :calls

  def write(*parts) = (@calls ||= []) << parts
end

$stdout = recorder = Recorder.new
puts "a"
print "b", 2
p :c
$stdout = STDOUT
p recorder.calls

begin
  $stdout = 1
rescue TypeError => error
  puts error.message
end

def STDOUT.write(*parts) = super(*parts.map { |part| part.to_s.upcase })
puts "a redefined write is used"
at_exit { puts "second" }
at_exit { puts "first" }
