# Cases on which `python -m tools.fuzz` has found a difference.
require_relative "../../../tools/fuzz/cases"
Cases.run(DATA.each_line)

__END__
watch([(-6), 8]).repeated_permutation("")
watch([3, "b", (-3), true]).tally({"a"=>:a, 7=>[[2]]})
watch([5, 9, (-7), 9]).to_h(&->(x,y){[y,x]})
watch([[2,1.0]]).zip((6..3),&->(x,y){[y,x]})
watch({"b"=>(-5), [2,1]=>"a"}).assoc("b")
{"\n ".to_sym=>1}.inspect
watch(Set.new([(-2), 2, 9, 1, (-1)])).&(Set.new([(-3), 1, (-5), (-5), (-4), (-2)]))
watch(Set.new([2, 3, 2, 0, 4])).inspect
watch(Set[Set.new([2, (-6), 2r, 4, 5]),2.5]).join(encoded("\x09\x00\\\x00", "UTF-16LE"))
watch(Set[Set.new([8, 2, (-1), 2]),1.0]).join()
("08".."08").reverse_each(&spy{|x|x})
("08"..."10").reverse_each
("08"...nil).step
("10".."10").step("a",&spy{|*x|x})
("10".."é").last
("9"..."10").each(&spy{|x,y|[y,x]})
("9"...nil).first(7)
("a".."e").max
("a".."e").min
("a".."e").minmax
("aa".."e").first
((7...(-3))%2).inspect
(-0.0).step(by: (3/2.0),to: nil)
(7..(-1)).step(3).last((-7))
(Rational((-2))..(-3)).%(Rational(5000000000000000000000000000000000,8.abs+1))
(Rational(0,2)...(-1)).step(((-5)/2.0))
(nil..1).inspect
Rational((-2),3).step(((-3)/2.0))
Struct.new(:z,:"+").new(1).to_h
watch(Named.new(a: :a)).inspect
Pair.new(true,nil).zip({[0,1]=>[(-6),(-3)]},&->(x,y){[y,x]})
Rows.new(*[[2,"a",(-6)], [(-1),4]]).grep_v(((-4)...1),&->(x,y){[y,x]})
Rows.new(*[[6,nil,2], [true,1.0], [[0,2],3,1]]).minmax_by(&->(x,y){[y,x]})
Rows.new(*[[9], [8,2r], ["a"]]).tally({a:1,b:2})
Rows.new(*[[[],[],"b"]]).cycle("\xF0\x9Fǅ")
Rows.new(*[[nil,2.5]]).reject(&->(_,y){y})
[[[4]], "a", [], 1, 1, "a"].each.tally
{(-4)=>true, []=>2.5, 3=>nil}.map(&lambda{|(b,*c),e=2,g,h:,**j|locals(binding)})
{nil=>"b", [[(-2)]]=>"a", []=>"b"}.map(&lambda{|a,e=2,g|locals(binding)})
[Rows.new([1, 2]).select(&->(a, b, c) { c.nil? }), Rows.new([1, 2]).group_by(&->(a = 3, b = 4) { a })]
[Rows.new([]).group_by(&-> { 1 }), Rows.new([1, 2]).group_by(&->(*a) { a })]
[{ a: 1 }.find(&->(_, b) { b }), { a: 1 }.map(&->(a, b, c = 1) { [a, b, c] }), [[1, 2]].to_h(&->(a, b) { [b, a] })]
word = +"a"; [word].tally.keys[0].equal?(word)
[-5000, 5/3r, -0.4049144268604121, 1/2r, -2r].sum(-69.915)
[9, 2, 2, 0, -4].rotate(-2**63)
[1.step(Float::INFINITY, 2) { break it }, 1.step(-Float::INFINITY, -1) { break it }, 1.step(Float::INFINITY).first]
[(-3..1).step(0.1).last(4), 1.0.step(2.0, 0.3).last(9), ("z".."9").include?("9")]
