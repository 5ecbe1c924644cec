require "yaml"
require "stringio"

def attempt
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

class Recorder < Psych::Handler
  attr_reader :events

  def initialize = @events = []

  (Psych::Handler::EVENTS + %i[start_stream event_location]).each do |name|
    define_method(name) { |*arguments| @events << [name, *arguments] }
  end
end

def events(source) = Recorder.new.tap { |recorder| Psych::Parser.new(recorder).parse(source) }.events

Point = Struct.new(:x, :y)

attempt { events("%YAML 1.1\n%TAG !e! tag:e,2000:\n--- &top !e!list\n- 'é'\n- *top\n- {a: \"\\0\"}\n...\n") }
attempt { events("a".encode("UTF-16LE")) }
attempt { events("é".encode("ISO-8859-1")) }
attempt { events(StringIO.new("é".encode("UTF-16BE"))) }
attempt { events(StringIO.new("- 1")) }
attempt { events(1) }
attempt { YAML.load("a: [1, 2") }
attempt { YAML.load("a: b: c", filename: "settings.yml") }
attempt { YAML.load("\xff") }
attempt { YAML.load("a: \0") }
attempt { YAML.unsafe_load("--- !ruby/object:Absent::Name {}") }
attempt { YAML.unsafe_load("--- !ruby/exception:KeyError\nmessage: lost\n") }
attempt { YAML.load("\uFEFFa: 1\r\nb: 2\r\n") }

shared = [1.5, nil]
values = [{ "a" => shared, b: shared }, "two\nlines", "\xff".b, "é".encode("ISO-8859-1"), "nul\0", Point.new(1, 2), 1..2]
values.each { |value| attempt { [text = YAML.dump(value), YAML.unsafe_load(text) == value] } }
attempt { YAML.dump({ a: { b: ["word " * 12] } }, indentation: 4, line_width: 20, header: true, version: [1, 1]) }
attempt { YAML.dump([1], canonical: true) }
attempt { YAML.dump_stream(1, [2]) }

emitter = Psych::Emitter.new(StringIO.new)
attempt { [emitter.indentation, emitter.line_width, emitter.canonical] }
attempt { emitter.tap { emitter.indentation = 50 }.indentation }
attempt { emitter.tap { emitter.line_width = -7 }.line_width }
attempt { emitter.start_stream("x") }
attempt { emitter.start_stream(Psych::Parser::UTF8).scalar(1, nil, nil, true, false, 1) }
attempt { emitter.scalar("a", 1, nil, true, false, 1) }
attempt { emitter.start_document([], 1, true) }
attempt { emitter.start_document([1], [], true) }
attempt { emitter.end_mapping }
attempt { Psych::Emitter.allocate.indentation }

# Each document is handled as soon as it has arrived.
reader, writer = IO.pipe
writer.write("--- 1\n...\n--- 2\n...\n", "#" * 40_000, "\n")
YAML.load_stream(reader) do |document|
  p document
  writer.close
end
