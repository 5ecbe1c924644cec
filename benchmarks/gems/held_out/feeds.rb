# The standard library: writes and reads RSS, filters visitors with IPAddr, parses options and pretty-prints the result.
require "ipaddr"
require "optparse"
require "pathname"
require "pp"
require "rss"
require "shellwords"
require "zlib"

NETWORKS = %w[10.0.0.0/8 192.168.4.0/22 2001:db8::/32].map { IPAddr.new(_1) }

def options(line)
  parser = OptionParser.new { |it| it.on("-n", "--items COUNT", Integer).on("--title TEXT").on("--tags LIST", Array).on("--[no-]draft") }
  {}.tap { parser.parse(line.shellsplit, into: _1) }
end

def feed(items:, title:, tags:, **)
  RSS::Maker.make("2.0") do |maker|
    maker.channel.title = maker.channel.description = title
    maker.channel.link = "https://example.test/"
    items.times do |index|
      maker.items.new_item do |item|
        item.title = "#{tags[index % tags.size]} & more, part #{index}"
        item.link = "https://example.test#{Pathname("/posts/old").join("..", index.to_s).cleanpath}"
        item.updated = Time.utc(2024, 5, 1) + index * 86_400
      end
    end
  end.to_s
end

sum = 0
100.times do |number|
  parsed = RSS::Parser.parse(feed(**options("-n #{10 + number % 9} --title 'Feed #{number}' --tags ruby,c --no-draft")))
  visitors = Array.new(60) { IPAddr.new(_1.even? ? "192.168.#{_1 % 9}.#{number}" : "2001:db8::#{_1}:#{number}") }
  known = visitors.select { |visitor| NETWORKS.any? { _1.include?(visitor) } }.map(&:to_s)
  sum = Zlib.crc32({ items: parsed.items.map { [_1.title, _1.link, _1.date.utc] }, known: }.pretty_inspect, sum)
end
puts sum
