require "date"

def attempt
  yield
rescue StandardError => error
  error.class
end

puts "no field is dropped"
["Tue Mar 5 09:10:11 東京 2019", "03 02.-001", "2001--034", "10 :2+30.5 JST", "12h 30m 15s pm", "20010203[+9:JST]"].each do |text|
  p Date._parse(text).sort
end
p Date._iso8601("---03T040506Z").sort, Date._iso8601("-034").sort, Date._xmlschema("---03").sort
p Date._strptime("+0.12345678", "%z"), Date._strptime("%EA", "%EA"), Date._strptime("-001", "%L")
p attempt { Date.strptime("2001 3", "%Y %u") }, Date.strptime("2001 05 6", "%G %V %w")

puts "arguments"
p Date.valid_civil?(2001, 2.5, -28.5), Date.valid_civil?(2001, "2", 3), Date.commercial(2001, 3, 2.5).day_fraction
p attempt { DateTime.new(2001, 2, 3, nil, 0) }, attempt { Date.new(2001).strftime("%100000z") }

puts "Marshal"
date = Date.new(2001, 2, 3)
date.instance_variable_set(:@note, 1)
p Marshal.load(Marshal.dump(date)).instance_variables
p Date.allocate.marshal_load([Rational(4_903_887, 2), 0, Date::ITALY])

puts "a program's own methods are not called from within"
class Day < Date
  def initialize(*) = raise("initialize")
  def +(_other) = raise("+")
  def year = raise("year")
  def self._parse(*) = raise("_parse")
end
day = Day.civil(2001, 2, 3)
p day.next_day.strftime("%F"), day.upto(day.succ).count, Day.parse("2001-02-03").iso8601, day.deconstruct_keys([:year])
"kept" =~ /kept/
DateTime.parse("2001-02-03 04:05 EST").new_offset("JST")
p $~
