def all(a, b = a + 1, *c, (d, *e), f:, g: f * 2, **h, &i) = p([a, b, c, d, e, f, g, h, i&.call])
all(1, [2, 3], f: 4)
all(1, 2, 3, 4, f: 5, g: 6, z: 7) { 8 }

def itself_by_default(a = a) = p(a)
itself_by_default

def show(*list, **keywords) = p([list, keywords, block_given?])
def anonymous(*, **, &) = show(0, *, **, &)
def forward(first, ...) = [1].each { show(first, ...) }
anonymous(1, k: 2) {}
forward(1, 2, k: 3) {}
forward(1)
show(**nil)
show("text" => 1, k: 2)
k = 5
show(k:)

def pair = yield([1, 2])
pair { |a| p a }
pair { |a,| p a }
pair { |a, b| p [a, b] }
pair { |a = 5| p a }
pair { |a = 5, b = 6| p [a, b] }
pair { |a = 5, *b| p [a, b] }
pair { |*a| p a }
pair { |*, a| p a }
pair { |a, k: 1| p a }
pair { |_, _| p _ }
pair { p it }
pair { p _1 }
pair { p [_1, _2] }
pair { |(a, b); k| p [a, b, k] }

class Parent
  def go(*list, **keywords) = p([list, keywords, (yield if block_given?)])
end

class Child < Parent
  def go(a, b = 2, *c, d, e: 5, **f)
    a = :changed
    super
    [1].each { super }
    super()
    super(a) { :other }
    super(&nil)
  end
end
Child.new.go(1, 2, 3, 4, z: 0) { :given }

def repeated(_, _, (_, last)) = p([_, last])
repeated(1, 2, [3, 4])
show(a: 1, b: 2, a: 3)

private def secret = :reached
p self.secret, ((self).secret rescue $!.class)
