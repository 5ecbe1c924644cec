# json-schema: validates orders, some of them faulty, and gathers the messages.
require "json"
require "json-schema"
require "zlib"

SCHEMA = JSON.parse(<<~'TEXT')
  {"type": "object", "required": ["id", "customer", "lines"], "additionalProperties": false,
   "properties": {
     "id": {"type": "string", "pattern": "^ord-\\d+$"},
     "placed": {"type": "string", "format": "date-time"},
     "state": {"enum": ["open", "paid", "sent"]},
     "customer": {"type": "object", "properties": {"name": {"type": "string", "minLength": 2}, "age": {"type": ["integer", "null"]}}},
     "lines": {"type": "array", "minItems": 1, "uniqueItems": true, "items": {
       "type": "object", "required": ["sku"],
       "properties": {"sku": {"type": "string", "maxLength": 8}, "count": {"type": "integer", "minimum": 1},
                      "price": {"oneOf": [{"type": "number"}, {"type": "string", "pattern": "^free$"}]}}}}}}
TEXT

def order(index)
  lines = Array.new(index % 6) { { "sku" => "A#{_1 * index}", "count" => (index + _1) % 9, "price" => _1 == 2 ? "free" : _1 * 2.5 } }
  { "id" => "ord-#{index}", "placed" => "2024-03-#{10 + index % 18}T10:00:00Z", "state" => %w[open paid sent lost][index % 4],
    "customer" => { "name" => "N" * (index % 7), "age" => index.even? ? nil : index % 90 }, "lines" => lines }
end

sum = 0
4500.times do |index|
  errors = JSON::Validator.fully_validate(SCHEMA, order(index))
  sum = Zlib.crc32(errors.map { _1.sub(/ in schema .*/, "") }.join, sum)
end
puts sum
