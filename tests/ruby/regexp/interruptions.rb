# A search that would take ages can be stopped, and one that is disturbed still ends with the right answer.
# The endless ones never finish, so it does not matter when their interrupt comes.
require "strscan"
require "timeout"

ENDLESS = /^(a*)*\1$/
SUBJECT = "#{"a" * 50}!"

def outcome
  p yield
rescue Regexp::TimeoutError, Timeout::Error, Interrupt => error
  p error.class
end

limited = Regexp.new(ENDLESS.source, timeout: 0.01)
100.times { StringScanner.new("a").scan(ENDLESS) }
outcome { SUBJECT =~ limited }
outcome { StringScanner.new(SUBJECT).scan(limited) }
outcome { Timeout.timeout(0.01) { SUBJECT =~ ENDLESS } }
outcome { Timeout.timeout(0.01) { ("ab" * 2_000_000).match?(/(a)[ab]*\1\d/) } }

trap(:INT, "DEFAULT")
outcome do
  spawn("sleep 0.05; kill -INT #{Process.pid}")
  SUBJECT =~ ENDLESS
end
Process.wait

busy = Thread.new { loop { Thread.pass } }
outcome { "#{"ab" * 2000}!aa1".match(/(a)[ab]*\1\d/).begin(0) }
busy.kill
