# Money, Builder and rubyzip: writes invoices as XML, packs them in archives, and reads those again.
require "builder"
require "money"
require "zip"
require "zlib"

Money.locale_backend = :currency
Money.rounding_mode = BigDecimal::ROUND_HALF_EVEN

def invoice(number)
  amounts = Array.new(12) { Money.new(1999 + number * 37 + _1 * 450, "EUR") * (_1 % 4 + 1) }
  total = amounts.reduce(:+) * 1.19
  xml = Builder::XmlMarkup.new(indent: 2)
  xml.instruct!
  xml.invoice(number:, customer: "Müller & Söhne") do
    amounts.each_with_index { |amount, index| xml.line(position: index + 1) { xml.text("Advice <by the hour>"); xml.amount(amount.format) } }
    xml.total(total.format)
    total.allocate([2, 1, 1]).each { xml.instalment(_1.to_s) }
  end
end

sum = 0
130.times do |batch|
  archive = Zip::OutputStream.write_buffer do |zip|
    10.times do |index|
      zip.put_next_entry("invoices/#{index}.xml")
      zip.write invoice(batch * 10 + index)
    end
  end
  Zip::InputStream.open(StringIO.new(archive.string)) do |zip|
    while (entry = zip.get_next_entry)
      sum = Zlib.crc32(entry.name + zip.read, sum)
    end
  end
end
puts sum
