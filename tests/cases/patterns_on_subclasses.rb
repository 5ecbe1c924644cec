# A pattern asks an Array or a Hash through its own methods, and in CRuby's order.
CALLS = []

def logging(base, *names)
  Class.new(base) do
    names.each { |name| define_method(name) { |*given| super(*given).tap { CALLS << [name, *given].join(" ") } } }
  end
end

def show
  result = begin
    yield
  rescue NoMatchingPatternError => error
    error.message
  end
  p [result, CALLS]
  CALLS.clear
end

SEEN = ->(value) { CALLS << "=== #{value}" }
list = logging(Array, :respond_to?, :length, :[])[1, 2, 3, 4]
show { (list in [SEEN, *middle, SEEN, SEEN]) && middle }
show { list in [SEEN, *] }
show { list in [*, SEEN] }
show { (list in [*left, 2, SEEN, *right]) && [left, right] }
show { list in [*, 9, *] }
show { list => [1] }

table = logging(Hash, :deconstruct_keys, :key?, :[], :dup, :delete, :empty?)[a: 1, b: 2, c: 3]
show { table in {a: SEEN, b: SEEN} }
show { (table in {a: SEEN, **rest}) && [rest.to_a, rest.instance_of?(table.class)] }
show { table => {a: 5, z: SEEN} }
show { table => {a: 1, **nil} }
show { table => {} }
show { table in {**} }

class Params < Hash
  def key?(name) = super(name.to_s)
  def [](name) = super(name.to_s)
end

def route(request)
  case request
  in {action: "show", id:} then "show #{id}"
  else "no route"
  end
end

p 1000.times.map { route(it < 999 ? {action: "show", id: 1} : Params.new.update("action" => "show", "id" => 7)) }.uniq

# A block with several parameters asks even an Integer for `to_ary`.
def pair(value) = yield(value)
p 1000.times.map { |turn|
  Integer.define_method(:to_ary) { [1, 2] } if turn == 999
  pair(5) { |first, second| [first, second] }
}.uniq
