# Sources that some versions of Prism refuse or misread.
total = 1 + Integer("z") rescue puts "not a number"
p total
p 1.0_1r, 1_0.2_5_0ri, -0.5_0r, 1_0r, 2.5

p [(a = 5 rescue 1 and 2), a], [(b = nil rescue nil or 7), b], [(c = 5 rescue 1 in Integer), c]
p [(d = e = raise rescue 1 and 2 or 3), d, e], [(a += 5 rescue 1 and 2), a], [(not b = 5 rescue 1 and 2), b]
table = {}
p [(table[1] = 5 rescue 1 and 2), table], [(def endless = 5 rescue 1 in Symbol), endless]
p((5 rescue 1 and 2), (a = 5 rescue 1 && 2))
a = 6 rescue 1 => copy
p copy

def classify(value)
  case value
  in [item]
    return :one if item.abs in 1
    item.abs in 2
  in {key:}
    not key.abs in 1
  in 5 then p 6 in 7 then 8
  else 0
  end
end
p [[-1], [2], [3], {key: 1}, 5, 7, 9].map { classify(it) }

def or!(value) = [value]
def and? = :called
def leading
  p
  and?
  or!(1)
end
p leading, DATA.read
__END__
data
