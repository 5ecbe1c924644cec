# Asciidoctor: converts the chapters of a manual to HTML and DocBook.
require "asciidoctor"
require "zlib"

WORDS = %w[install the server then open its settings and choose a résumé folder for {product} to watch every night].freeze
RANDOM = Random.new(8)

def sentence
  words = Array.new(7 + RANDOM.rand(9)) { WORDS.sample(random: RANDOM) }
  words[2] = ["*#{words[2]}*", "_#{words[2]}_", "`#{words[2]}`", "https://example.test/#{RANDOM.rand(50)}[#{words[2]}]"].sample(random: RANDOM)
  "#{words.join(" ").capitalize}."
end

def section(number) = <<~TEXT
  [[step#{number}]]
  == Step #{number}

  #{Array.new(4) { sentence }.join("\n")} See <<step0>>.footnote:[It's optional -- mostly.]

  NOTE: #{sentence}

  #{Array.new(3) { ". #{sentence}\n** #{sentence}" }.join("\n")}

  [source,sh]
  ----
  server --port #{8000 + number} <1>
  ----
  <1> #{sentence}

  [cols="1,2",options="header"]
  |===
  |Option |Meaning
  #{Array.new(3) { "|--level#{_1} |#{sentence}" }.join("\n")}
  |===
TEXT

sum = 0
340.times do |chapter|
  text = "= Chapter #{chapter}\n:product: Nightjar\n:toc:\n:sectnums:\n\n#{Array.new(6) { section(_1) }.join("\n")}"
  sum = Zlib.crc32(Asciidoctor.convert(text, backend: chapter.even? ? "html5" : "docbook5"), sum)
end
puts sum
