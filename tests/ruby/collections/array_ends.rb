# Random edits at both ends and in the middle, across the sizes where an Array changes its storage.
seed = 1
draw = ->(limit) { (seed = (seed * 1_103_515_245 + 12_345) % 2_147_483_648) / 64 % limit }

[3, 20, 1500].each do |limit|
  list = []
  code = 0
  6000.times do |step|
    item = step.to_s
    result = case draw.call(list.size > limit ? 18 : 13)
             when 0, 1 then list.push(item).size
             when 2, 3, 4 then list.unshift(item).size
             when 5 then list.unshift(item, "x", "y").size
             when 6 then list.insert(draw.call(list.size + 2), item).size
             when 7 then list[draw.call(list.size + 1), draw.call(3)] = [item] * draw.call(4)
             when 8 then list.rotate!(draw.call(50) - 25).first
             when 9 then list.shift
             when 10 then list.pop
             when 11 then list.fill(item, draw.call(list.size + 2), 2).last
             when 12 then list.delete_at(draw.call(list.size + 1))
             when 13, 14 then list.shift(draw.call(4))
             when 15 then list.slice!(draw.call(list.size), draw.call(5))
             when 16 then list.reverse!.pop(2)
             when 17 then draw.call(200) == 0 ? list.clear : list.shift
             end
    code = (code * 31 + result.inspect.sum) % 1_000_003
  end
  p [code, list.size, list.join.sum]
end

list = [1, 2, 3]
list[1, 1] = list
list[9, 0] = list
p list, list.concat(list, list).size
