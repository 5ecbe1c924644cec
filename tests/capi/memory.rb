require "sample"

def churn = 3000.times { +"garbage" * 5 }
def grow_old = 5.times { GC.start(full_mark: false) }

# Old holders are given young values.
cells = [Sample::Cell.new, Sample::SafeCell.new]
items = Array.new(20)
grow_old
3.times do |round|
  cells.each { it.content = "round #{round}" }
  Sample.remember("kept #{round}")
  Sample.fill(items) { |index| GC.start(full_mark: false) || "#{round}.#{index}" }
  GC.start(full_mark: false)
  churn
  p cells.map(&:content), Sample.recall, items.values_at(0, 9, 19)
end

[Sample::Cell, Sample::SafeCell].each do |kind|
  before = Sample.freed
  1000.times { kind.new }
  GC.start
  p Sample.freed - before > 900
end

class Labelled < Sample::Cell
  attr_reader :label, :weight

  def initialize(label)
    @label = label
    @weight = 0.5
    self.content = label.to_s * 2
  end
end

labelled = Array.new(20_000) { Labelled.new(it) }
p labelled.sum { it.label + it.weight + it.content.size }
copy = labelled.last.dup
def copy.shout = "#{content}!"
GC.start
p copy.shout, copy.instance_variables, copy.clone.shout, labelled.last.content.equal?(copy.content)

[Object.new, nil, "text"].each do |other|
  Sample.content_of(other)
rescue TypeError => error
  puts error.message
end

text = Sample.alphabet(300)
p text.size, text[0, 30], text[-4..], text.encoding
p Sample.c_length(text << "more"), Sample.c_length(text.slice!(4..) && text), Sample.c_length(("x" * 400)[0, 300])
p [+"", String.new, "text".dup.clear, [].join].map { Sample.has_room(it) }
p %w[UTF-8 ISO-8859-1 UTF-16LE].map { Sample.initial(Encoding.find(it)).bytes }

# Once this is hot, the class's allocator must still run.
def relabel(count) = (1..count).sum { Labelled.new(it).then { |cell| cell.content.size + cell.label } }
p Array.new(30) { relabel(1000) }.uniq

Sample.hide(holder = Object.new, "hidden")
p Sample.reveal(holder), holder.instance_variables

begin
  Marshal.dump(copy = Labelled.new(1))
rescue TypeError => error
  puts error.message
end

class Labelled
  def _dump_data = content
  def _load_data(content) = self.content = content
end
p Marshal.load(Marshal.dump(copy)).then { [it.content, it.label] }

safe_cell = Sample::SafeCell.new
safe_cell.content = [+"inside"]
p Ractor.shareable?(safe_cell.freeze), Ractor.make_shareable(safe_cell).content[0].frozen?, Ractor.shareable?(safe_cell)
begin
  Ractor.make_shareable(copy)
rescue Ractor::Error
  p copy.frozen?
end
