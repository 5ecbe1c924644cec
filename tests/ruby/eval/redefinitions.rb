# The compiler inside the runtime takes no notice of what a program does to the core classes.
$VERBOSE = nil
names = { Integer => %i[+ - * < > & | << >>], Array => %i[[] []= << size pop push +], Hash => %i[[] []= key?],
          String => %i[== + size getbyte], Class => %i[new] }
saved = names.flat_map { |owner, list| list.map { |name| [owner, name, owner.instance_method(name)] } }
saved.each { |owner, name, _| owner.define_method(name) { |*| :broken } }
result = eval("def twice(x) = [x, x]\nif true then twice(:a) end")
saved.each { |owner, name, original| owner.define_method(name, original) }
p result
