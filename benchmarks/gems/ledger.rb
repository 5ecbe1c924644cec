# The standard library: reads payments from JSON lines, totals them with BigDecimal and Date, and logs and reports them.
require "bigdecimal"
require "bigdecimal/util"
require "date"
require "digest"
require "erb"
require "json"
require "logger"
require "ostruct"
require "stringio"
require "time"
require "yaml"
require "zlib"

RATES = { "EUR" => "1.0832".to_d, "GBP" => "1.2671".to_d, "USD" => 1.to_d }.freeze
REPORT = ERB.new(<<~TEXT, trim_mode: "-")
  <% weeks.sort.each do |week, total| -%>
  <%= week.strftime("%d %b %Y") %> <%= total.round(2).to_s("F").rjust(12) %>
  <% end -%>
TEXT

def journal(batch)
  Array.new(250) do |index|
    at = Time.utc(2024, 1, 1) + (batch * 250 + index) * 4111
    JSON.generate(id: "p#{batch}-#{index}", at: at.iso8601, due: (at.to_date >> 1).to_s, amount: "#{index * 7 % 900}.#{index % 100}",
                  currency: RATES.keys[index % 3], payer: { name: "Payer #{index % 40}", tags: %w[new late card].take(index % 4) })
  end.join("\n")
end

sum = 0
220.times do |batch|
  log = StringIO.new
  logger = Logger.new(log, formatter: ->(level, _, _, message) { "#{level[0]} #{message}\n" })
  weeks = Hash.new(0.to_d)
  payers = Set.new
  StringIO.new(Zlib.inflate(Zlib.deflate(journal(batch)))).each_line do |line|
    payment = JSON.parse(line, symbolize_names: true)
    paid = Time.iso8601(payment[:at]).to_date
    dollars = (payment[:amount].to_d * RATES.fetch(payment[:currency]) / "1.2".to_d).round(4)
    weeks[paid - paid.cwday + 1] += dollars
    payers << payment.dig(:payer, :name)
    days = (Date.parse(payment[:due]) - paid).to_i
    logger.info("#{Digest::SHA256.hexdigest(line)[0, 8]} #{dollars.to_s("F")} due in #{days}") if payment[:payer][:tags].any?
  end
  summary = OpenStruct.new(batch:, payers: payers.sort, total: weeks.values.sum.to_f)
  sum = Zlib.crc32(log.string + REPORT.result_with_hash(weeks:) + summary.to_h.to_yaml, sum)
end
puts sum
