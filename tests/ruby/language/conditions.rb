BEGIN { puts "first" }
2.times { END { puts "last" } }

p (1..10).select { |n| true if (n % 4 == 0)..(n % 2 == 0) }
p (1..10).select { |n| true if (n % 4 == 0)...(n % 2 == 0) }

values = [true, false, nil]
values.product(values, values) do |a, b, c|
  value = a && b || c
  chosen = if a && b || c then 1 else 0 end
  inverse = unless a || b && !c then 1 else 0 end
  print value.inspect[0], chosen, inverse, " "
end
puts

def name_of(value)
  case value
  when 1, 2 then :small
  when *%w[a b], "c" then :letter
  when Symbol, ->(other) { other.nil? } then :symbol
  end
end
p [2, "b", "c", :x, nil, 9].map { name_of(it) }
p(case when false, nil then 1 when *[nil, 2] then 2 end)

if /(?<year>\d+)-(?<day>\d+)?/ =~ "in 2020-"
  p [year, day, $`, $&, $', $+, $1]
end
p 3.times.map { |n| /#{n}/o }
$_ = "line"
puts "matched" if /in/
