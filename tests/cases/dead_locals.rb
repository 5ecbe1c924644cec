# A local keeps its object until it is reassigned or its frame is gone, even if it is never read again.
SEEN = ObjectSpace::WeakMap.new

class Resource
  def initialize(name) = SEEN[name] = self
end

class Holder
  def initialize(content = nil) = @content = content
  def fill(name) = (@content = Resource.new(name); nil)

  def wait(name)
    churn
    SEEN.key?(name)
  end
end

def churn
  total = 0
  2_000.times { |i| total += "row #{i}".size }
  GC.start
  total
end

def plain(name)
  resource = Resource.new(name)
  churn
  SEEN.key?(name)
end

def as_parameter(resource, name) = churn && SEEN.key?(name)

def on_one_branch(name, is_wanted)
  held = 1.5
  held = Resource.new(name) if is_wanted
  churn
  SEEN.key?(name)
end

def inside_containers(name)
  pair = [1, { content: Holder.new(Resource.new(name)) }] if name > 0
  churn
  SEEN.key?(name)
end

def filled_later(name)
  holder = Holder.new
  holder.fill(name)
  churn
  SEEN.key?(name)
end

def from_last_iteration(name)
  index = 0
  is_kept = true
  while index < 3
    churn
    is_kept &&= SEEN.key?(name + index - 1) if index > 0
    last = [Resource.new(name + index)]
    index += 1
  end
  churn
  is_kept && SEEN.key?(name + 2)
end

def set_by_block(name)
  held = nil
  2.times { |i| held = Resource.new(name + i) }
  churn
  SEEN.key?(name + 1)
end

def in_block(name) = [name].map { |each| resource = Resource.new(each); churn; SEEN.key?(each) }.first

def closure_over(name)
  resource = Resource.new(name)
  -> { churn && SEEN.key?(name) }
end

def across_exit(name, addend)
  resource = Resource.new(name)
  sum = name + addend
  $later = -> { churn && sum }
  nil
end

def around_loop(name)
  before = Resource.new(name)
  index = 0
  while index < 300
    before = nil if index > 1_000
    index += 1
  end
  churn
  SEEN.key?(name)
end

checks = {
  plain: ->(name) { plain(name) },
  as_parameter: ->(name) { as_parameter(Resource.new(name), name) },
  as_receiver: ->(name) { Holder.new(Resource.new(name)).wait(name) },
  on_one_branch: ->(name) { on_one_branch(name, true) },
  inside_containers: ->(name) { inside_containers(name) },
  filled_later: ->(name) { filled_later(name) },
  from_last_iteration: ->(name) { from_last_iteration(name) },
  set_by_block: ->(name) { set_by_block(name) },
  in_block: ->(name) { in_block(name) },
  closure_over: ->(name) { closure = closure_over(name); closure.call },
  escaped_closure: ->(name) { $later = closure_over(name); $later.call },
  across_exit: ->(name) { across_exit(name, name.odd? ? 1 : 2**64); $later.call && SEEN.key?(name) },
  around_loop: ->(name) { around_loop(name) }
}
name = 0
checks.each do |label, check|
  puts "#{label}: #{Array.new(4) { check.call(name += 11) }.uniq}"
end
