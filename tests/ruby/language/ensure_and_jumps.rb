def returns_through
  value = 1
  begin
    begin
      return value
    ensure
      value = 2
      puts "inner"
    end
  ensure
    puts "outer"
  end
end
p returns_through

def ensure_raises_once
  begin
    return :never
  rescue RuntimeError
    puts "not mine"
  ensure
    puts "cleaning"
    raise "from ensure"
  end
end
p((ensure_raises_once rescue $!.message))

i = 0
while i < 3
  i += 1
  begin
    next if i == 1
    break if i == 2
  ensure
    puts "turn #{i}"
  end
end

def from_block
  [1].each do
    return :block
  ensure
    p $!
  end
ensure
  puts "method"
end
p from_block

attempts = 0
begin
  p $!
  raise "again" if (attempts += 1) < 3
rescue RuntimeError
  retry
else
  p attempts
ensure
  p $!
end

begin
  raise "outer"
rescue
  begin
    begin
      raise ArgumentError, "inner"
    rescue TypeError
      puts "not this"
    ensure
      p $!
    end
  rescue *[KeyError, ArgumentError] => error
    p error.cause
  end
  p $!
  [1].each { raise "left" rescue break }
  catch(:out) { raise "thrown" rescue throw :out }
  p $!
end
p $!

again = true
[1, 2].each do |item|
  p item
  (again = false; redo) if again
end
again = true
i = 0
while (i += 1) < 3
  p i
  (again = false; redo) if again
end
begin
  i -= 1
  next if i == 2
  p i
end while i > 0

p -> { [1].each { return 1, 2 }; 3 }.call
p -> { break *[1] }.call
p [1, 2].map { next it, 0 }
begin
  begin raise "x"; rescue 1; end
rescue TypeError => error
  puts error.message
end

def from_singleton_class(leaves)
  $leaves = leaves
  class << Object.new
    return :inside if $leaves
  ensure
    puts "body"
  end
  :after
end
p from_singleton_class(true), from_singleton_class(false)
