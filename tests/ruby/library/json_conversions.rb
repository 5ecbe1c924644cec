# Where JSON.generate asks an object, or `as_json`, for its text.
require "json"

def show
  puts yield
rescue StandardError => error
  p error.class
end

class Masked < String
  def to_s = self
  def to_json(*) = '"***"'
end
puts JSON.generate({ Masked.new("card number") => 1 })

secret = { password: "hunter2" }
def secret.to_json(*) = '"hidden"'
puts JSON.generate([secret])
show { JSON.generate([secret], strict: true) }

deepening = Object.new
def deepening.to_json(state) = (state.depth += 1).to_s
state = JSON::State.new
puts state.generate(deepening), state.depth

show { JSON::Coder.new { |text| text.bytes }.dump(["\xFF"]) }
show { JSON::Coder.new { |text| text.bytes }.dump({ "\xFF" => 1 }) }
show { JSON::Coder.new { |text| text.scrub("?") }.dump({ "a\xFF" => "b\xFF" }) }
show { JSON::Coder.new { |text| text }.dump("\xFF") }
show { JSON.generate({ 1 => 1, "1" => 2 }, allow_duplicate_key: false) }
