# mail: composes multipart messages with attachments, encodes them, and parses them again.
$VERBOSE = nil
require "mail"
require "zlib"

NAMES = ["Ada Byron", "Søren Ørsted", "Grace O'Neil", "José Núñez", "Li Wei"].freeze

def compose(number)
  name = NAMES[number % NAMES.size]
  text = "Dear #{name},\n\n#{"Issue #{number} has the week's news, and the café's new menu. " * 6}\n"
  mail = Mail.new do
    from "Weekly <weekly@example.test>"
    to %("#{name}" <reader#{number}@example.test>)
    cc Array.new(number % 3) { "copy#{_1}@example.test" }
    subject "Issue #{number}, for #{name}"
    date Time.utc(2024, 1, 1) + number * 3600
    message_id "<issue#{number}@example.test>"
    content_type "multipart/mixed; boundary=part#{number}"
  end
  mail.add_part Mail::Part.new(content_type: "text/plain; charset=UTF-8", body: text)
  mail.add_part Mail::Part.new(content_type: "text/html; charset=UTF-8", body: "<p>#{text}</p>")
  mail.add_file filename: "totals#{number}.csv", content: Array.new(30) { "#{_1},#{_1 * number}\n" }.join
  mail
end

sum = 0
420.times do |number|
  mail = Mail.new(compose(number).encoded)
  parts = mail.parts.map { |part| [part.mime_type, part.filename, part.decoded.b] }
  sum = Zlib.crc32([mail.subject, mail.destinations, mail[:to].display_names, mail.date.iso8601].join.b + parts.join, sum)
end
puts sum
