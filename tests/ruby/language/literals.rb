p 4611686018427387903, 4611686018427387904, -4611686018427387904, -4611686018427387905, 0xffff_ffff_ffff_ffff_ffff
p 1.5, -0.0, 3r, 1.25r, 2i, 1.5ri, ?a, :"a#{1}", %i[a b#{}], %W[a#{1} b], __LINE__, __ENCODING__
p "a" "b" "#{1}", "#@missing#$missing", <<~ONE, <<~'TWO'
  one
    #{1 + 1}
ONE
  two\n
  lines
TWO
p 2.times.map { "same".freeze }.then { |a, b| a.equal?(b) }
p 2.times.map { "fresh" }.then { |a, b| a.equal?(b) }
p [*1..2, 3, *nil, *[4], 5, 6], { a: 1, **{ b: 2, a: 3 }, c: 4, **nil }, (1..), (...2)
p [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
   0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9].join

def `(command) = "ran #{command}"
p `ls #{1}`
alias $other $original
$original = 1
p $other
none = {}
p [1, **none], [*[1], **none], [**{ a: 1 }]
p 2.times.map { 1..3 }.then { |a, b| a.equal?(b) }
