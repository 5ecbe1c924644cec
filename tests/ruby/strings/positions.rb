# Indexes into long non-ASCII strings are remembered, so compare them with an Array through many changes.
seed = 1
random = ->(limit) { (seed = ((seed * 1_103_515_245) + 12_345) % 2_147_483_648) / 256 % limit }
pieces = ["a", "é", "あ", "😀", "bc"]
model = Array.new(80) { pieces[random.(4)] }
text = model.join
mistakes = 0
1500.times do
  index = random.(model.size)
  piece = pieces[random.(5)]
  case random.(7)
  when 0 then text << piece and model.concat(piece.chars)
  when 1 then text[index] = piece and model[index, 1] = piece.chars
  when 2 then text.insert(index, piece) and model.insert(index, *piece.chars)
  when 3 then text.slice!(index, 2) and model.slice!(index, 2) if model.size > 40
  when 4 then text.chop! and model.pop if model.size > 40
  when 5 then text.reverse! and model.reverse!
  when 6 then mistakes += 1 unless text[0...-3].then { it[index] == model[0...-3][index] && it.size == model.size - 3 }
  end
  index = random.(model.size)
  mistakes += 1 unless text[index] == model[index] && text[-index - 1, 3] == model[-index - 1, 3].join
  mistakes += 1 unless text.size == model.size && text.index(model[index], index) == index
end
p mistakes, text.size, text.bytesize

# By way of ASCII and back.
text = "é" + ("a" * 100)
p text[90], text.size
text.setbyte(0, 98)
text.setbyte(1, 98)
p text.size
text << "é"
p text[101], text[102], text.size
