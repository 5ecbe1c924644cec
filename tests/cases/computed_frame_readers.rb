# Methods that look at their caller's frame give the right answer when their names are computed.
def name_of(*parts) = parts.join

def digit(text) = (text =~ /(\d)/; Regexp.send(name_of("last_", "match"), 1))
def word(text, pattern) = (text[pattern]; Regexp.public_send(name_of("last_", "match"), 0))
def both(text, pattern) = (text.send(name_of("mat", "ch"), pattern); Regexp.send(name_of("last_", "match"), 0))
def has_block = __send__(name_of("block_", "given?"))
def has_block_inside = [1].map { send(name_of("block_", "given?")) }
def own_name = [send(name_of("__meth", "od__")), send(name_of("__call", "ee__"))]
alias other_name own_name

def variables(number)
  half = number / 2.0
  unused = [number, "text"]
  scope = send(name_of("bind", "ing"))
  [scope.local_variables, scope.local_variable_get(:half), scope.local_variable_get(:unused)]
end

def evaluated(number)
  total = number
  spare = 7
  2.times { |step| send(name_of("ev", "al"), "total += step + spare") }
  total
end

def twice_removed(number) = send(name_of("se", "nd"), name_of("local_", "variables"))
def either(flag) = send(flag ? :block_given? : :itself)

def of_own_block(number)
  unused = number * 1.5
  proc {}.send(name_of("bind", "ing")).local_variable_get(:unused)
end

results = nil
2_000.times do |round|
  results = [digit("a#{round % 7}"), word("ab cd", /c./), both("xyz", /y/), has_block, has_block {}, has_block_inside,
             has_block_inside {}, own_name, other_name, variables(round), evaluated(round), twice_removed(round),
             either(true) {}, of_own_block(round)]
end
results.each { p it }

def through_method(number)
  unused = number + 1
  [method(name_of("block_", "given?")).call, method(name_of("ev", "al")).call("unused")]
end

def through_alias = called_as
2_000.times do |round|
  Object.alias_method(:called_as, name_of("__call", "ee__")) if round == 1_000
  results = [through_alias, through_method(round) {}] if round >= 1_000
end
p results
