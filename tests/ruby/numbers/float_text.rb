# Float#to_s is the shortest text that reads back, and changes to an exponent where CRuby's does.
p [1e14, 1e15, 1e16, 2015137326561045.0, 1234567890123456.5, 0.0001, 0.00001, 1e23, 5e-324, Float::MAX, -0.0]
random = Random.new(5)
texts = Array.new(3000) { random.bytes(8).unpack1("D") }.select(&:finite?).map { [it, it.to_s] }
p texts.all? { |float, text| Float(text) == float }, texts.sum { |_, text| text.sum }
p (-1074..1023).sum { (2.0**it).to_s.sum }
