# Turns nested records into what a JSON API sends.
class Serializer
  HIDDEN = %i[password_digest internal_note].freeze

  def initialize = @names = {}

  def serialize(value)
    case value
    when Hash
      value.each_with_object({}) do |(key, part), result|
        result[camelize(key)] = serialize(part) unless part.nil? || HIDDEN.include?(key)
      end
    when Array then value.map { |item| serialize(item) }
    when Symbol then value.to_s
    when Float then value.round(2)
    else value
    end
  end

  def changes(before, after)
    changed = {}
    after.each { |key, value| changed[key] = [before[key], value] unless before[key] == value }
    changed
  end

  private

  def camelize(key)
    @names[key] ||= key.to_s.split("_").each_with_index.map { |word, index| index.zero? ? word : word.capitalize }.join.freeze
  end
end
__END__
users = Array.new(100) do |id|
  orders = Array.new(4) { |n| { order_id: id * 10 + n, total_price: n * 1.375, state: :paid, internal_note: "x", shipped_at: nil } }
  { id:, first_name: "Ann", last_name: "Lee", password_digest: "secret", sign_in_count: id % 7, orders: }
end
serializer = Serializer.new
Array.new(200) { [serializer.serialize(users).size, users.each_cons(2).sum { |a, b| serializer.changes(a, b).size }] }.last
