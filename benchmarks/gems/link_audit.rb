# Addressable and URI: resolves, normalizes and groups the links of a site, and matches them with templates.
require "addressable/template"
require "addressable/uri"
require "uri"
require "zlib"

RANDOM = Random.new(5)
HOSTS = %w[www.Example.com shop.example.co.uk docs.example.org:443 user@files.example.net:8080].freeze
WORDS = ["guides", "api", "..", "v2", "Caf%C3%A9", "search", "a b", "%7Eteam", ".", "items"].freeze
ITEM = Addressable::Template.new("https://{host}/items/{id}{?page,sort}")

def link
  path = Array.new(1 + RANDOM.rand(4)) { WORDS.sample(random: RANDOM) }.join("/")
  query = "?page=#{RANDOM.rand(9)}&q=red+shoes&utm_source=mail" if RANDOM.rand(2).zero?
  "#{["", "/", "HTTPS://#{HOSTS.sample(random: RANDOM)}/"].sample(random: RANDOM)}#{path}#{query}#part#{RANDOM.rand(5)}"
end

base = Addressable::URI.parse("https://www.example.com/guides/start/index.html")
counts = Hash.new(0)
sum = 0
9000.times do |index|
  uri = base.join(link).normalize
  uri.query_values = uri.query_values&.reject { |key, _| key.start_with?("utm_") }
  uri = uri.omit(:fragment)
  counts[uri.origin] += 1
  plain = URI.parse(uri.to_s)
  sum = Zlib.crc32("#{plain.request_uri} #{URI.decode_www_form(plain.query.to_s)}", sum)
  next unless index % 8 == 0

  item = ITEM.expand(host: uri.host, id: index, page: index % 7, sort: "price asc")
  sum = Zlib.crc32(ITEM.extract(item).to_a.join, sum)
end
puts counts.sort.inspect, sum
