# Run with a limit on memory. Each way of using it up must raise, and leave the program able to go on.
Node = Struct.new(:next, :value)

# A process for each, since a stale word on the stack may keep the last one's data alive.
def exhaust(name)
  child = fork do
    yield
  rescue NoMemoryError => error
    puts "#{name}: #{error.message}, #{Array.new(1000) { it.to_s }.size}"
  end
  Process.wait(child)
end

exhaust("small objects") { list = nil; loop { list = Node.new(list, 1) } }
exhaust("strings in an array") { all = []; loop { all << "x" * 1000 } }
exhaust("objects in an array") { all = []; all << Object.new while true }
exhaust("Array#<<") { all = []; all << 1 while true }
exhaust("Array#[]=") { all = []; all[all.size] = 1 while true }
exhaust("Array#unshift") { all = []; all.unshift(1) while true }
exhaust("a queue") { all = []; loop { all.push(1, 2, 3).shift } }
exhaust("endless map") { (1..).map { it } }
exhaust("Array#+") { all = [1]; loop { all += all } }
exhaust("Array#concat") { all = [1]; loop { all.concat(all) } }
exhaust("Array#dup") { all = [1] * 3_000_000; copies = []; loop { copies << all.dup.push(1) } }
exhaust("Hash#[]=") { table = {}; table[table.size] = 1 while true }
exhaust("String#<<") { text = +""; text << "0123456789" * 10 while true }
exhaust("String#<< itself") { text = +"x"; loop { text << text } }
exhaust("String#+") { text = "x"; loop { text += text } }
exhaust("interpolation") { text = "x"; loop { text = "#{text}#{text}" } }
exhaust("join") { text = "x"; loop { text = [text, text].join } }
exhaust("gsub") { text = "x" * 3000; loop { text = text.gsub("x", text) } }
exhaust("String#*") { "x" * 2**40 }
exhaust("Array.new") { Array.new(2**40) }
exhaust("Integer#<<") { 1 << 4_000_000_000 }
exhaust("Integer#**") { 3**4_000_000_000 }
exhaust("Integer#*") { number = 1 << 100_000_000; loop { number *= number } }
exhaust("reading") { File.read("/dev/zero") }
exhaust("reading a line") { File.open("/dev/zero", &:gets) }
