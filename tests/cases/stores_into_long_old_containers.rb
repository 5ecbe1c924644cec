# Young values in long, old Arrays and Hashes survive, however they are then moved or shared.
def churn = 300.times { |index| "garbage #{index}" * 4 }
def old_list = Array.new(700) { |index| "old #{index}" }.tap { |list| list.concat(list.first(300)).pop(300) && GC.start }
def digest(list) = list.each_with_index.sum { |item, index| item.to_s.sum * (index + 1) }

moves = {
  none: ->(list) { list }, reverse: :reverse!.to_proc, sort: :sort!.to_proc, rotate: ->(list) { list.rotate!(3) },
  far_rotate: ->(list) { list.rotate!(300) }, insert: ->(list) { list.insert(2, "new") },
  early_removal: ->(list) { list.tap { list.delete_at(250) } }, late_removal: ->(list) { list.tap { list.delete_at(450) } },
  delete: ->(list) { list.tap { list.delete("old 1") } }, unshift: ->(list) { list.unshift("new") },
  grow: ->(list) { list.concat(list, list) }, shrink: ->(list) { list.tap { list.pop(690) }.unshift("new") },
  slice: ->(list) { list[5..] }, slices: ->(list) { list[5..][5..].dup },
  written_slice: ->(list) { list[5..].tap { |part| part[9] = "written #{part.size}" } },
  replaced_slice: ->(list) { list[5..].replace(Array.new(600) { |index| "other #{index}" }) },
  filter: ->(list) { list.reject! { |item| item.end_with?("3") } }
}
moves.each do |name, move|
  list = old_list
  0.step(699, 7) { |index| list[index] = "young #{index}" }
  result = move.call(list)
  list.clear unless result.equal?(list)
  GC.start(full_mark: false)
  churn
  young = digest(result)
  GC.start
  churn
  p [name, young, digest(result)]
end

table = 700.times.to_h { |index| [index, "old #{index}"] }
GC.start
8.times do |round|
  100.times do |index|
    table[index] = "round #{round} of #{index}"
    table["key #{round} #{index}"] = [round, "value #{index}"]
    table.delete(index * 7 + round)
  end
  GC.start(full_mark: false)
  churn
end
p digest(table.to_a)

# More stores than are remembered between two collections.
list = old_list
young = Array.new(3) { |index| "young #{index}" }
140_000.times { |index| list[index % 700] = young[index / 50_000] }
young.clear
GC.start(full_mark: false)
churn
p list.tally
