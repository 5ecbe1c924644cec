# Answers one line with one line, in a thread for each connection. server.py has the right answers.

require "json"
require "socket"
require "timeout"

IDLE_SECONDS = 3

Order = Struct.new(:name, :cents)

def tally(count)
  orders = Array.new(count) { |index| Order.new("item #{index % 13}", index * 7 % 101) }
  orders.group_by(&:name).transform_values { |group| group.sum(&:cents) }.to_json
end

def until_timeout(seconds)
  turns = doubled = 0
  Timeout.timeout(seconds) do
    loop do
      Thread.handle_interrupt(Timeout::ExitException => :never) { turns, doubled = turns + 1, doubled + 2 }
      yield
    end
  end
rescue Timeout::Error
  doubled == 2 * turns ? "timed out" : "out of step"
end

def in_child
  IO.pipe do |reader, writer|
    child = fork do
      writer.puts yield
      exit!(0)
    end
    reader.gets(chomp: true).tap { Process.wait(child) }
  end
end

def answer(request)
  case request.split
  in ["tally", count] then tally(Integer(count))
  in ["fork", count] then in_child { tally(Integer(count)) }
  in ["spin", milliseconds] then until_timeout(Integer(milliseconds) / 1000.0) { tally(20) }
  in ["sleep", milliseconds] then until_timeout(Integer(milliseconds) / 1000.0) { sleep }
  in ["reverse", *words] then words.reverse.join(" ")
  end
rescue NoMatchingPatternError, ArgumentError => error
  error.class.name
end

def serve(connection)
  connection.timeout = IDLE_SECONDS
  while (request = connection.gets)
    connection.puts answer(request)
  end
rescue IO::TimeoutError
  connection.puts "idle"
rescue SystemCallError
  nil # the client left without reading
ensure
  connection.close
end

listener = TCPServer.new("127.0.0.1", 0)
puts listener.local_address.ip_port
$stdout.flush
loop { Thread.new(listener.accept) { serve(it) } }
