# Sequel: builds queries and loads models, against a mock database that answers from memory.
require "sequel"
require "zlib"

DB = Sequel.mock(host: "postgres")
DB.fetch = lambda do |sql|
  next Array.new(8) { { id: _1 + 1, name: "Customer #{_1}", city: "Oslo" } } if sql.include?('FROM "customers"')

  Array.new(16) { { id: _1 + 1, customer_id: _1 % 8 + 1, cents: 250 * _1, state: "open" } }
end
DB.numrows = 1

class Customer < Sequel::Model
  @columns = %i[id name city].each { def_column_accessor _1 }
  set_primary_key :id
  one_to_many :orders
end

class Order < Sequel::Model
  @columns = %i[id customer_id cents state].each { def_column_accessor _1 }
  set_primary_key :id
  many_to_one :customer
  plugin :validation_helpers

  def validate = validates_includes(%w[open paid], :state)
end

sum = 0
DB.sqls
7000.times do |index|
  DB[:orders].join(:customers, id: :customer_id).where(state: %w[open paid]).exclude(city: nil)
             .where { (cents > index) & (placed_on >= Date.new(2024, 1, 1) + index % 300) }
             .group(:city).select { [city, sum(cents).as(:total)] }.reverse(:total).limit(10, index % 5).all
  customers = Customer.where(Sequel.ilike(:name, "o'#{index}%")).eager(:orders).all
  customers[index % 8].orders.first.update(state: "paid", cents: index + 1)
  sum = Zlib.crc32("#{DB.sqls.join} #{customers.map { |customer| customer.orders.sum(&:cents) }}", sum)
end
puts sum
