# A scanner, a recursive parser, and a tree of several classes.
module Calculator
  class Node
    def constant? = false
  end

  class Number < Node
    def initialize(value)
      @value = value
    end

    def evaluate(_) = @value
  end

  class Name < Node
    def evaluate(x) = x
  end

  class Operation < Node
    def initialize(operator, left, right)
      @operator, @left, @right = operator, left, right
    end

    def evaluate(x)
      left, right = @left.evaluate(x), @right.evaluate(x)
      case @operator
      when "+" then left + right
      when "-" then left - right
      when "*" then left * right % 1_000_003
      end
    end
  end

  class Parser
    def initialize(text)
      @text = text
      @position = 0
    end

    def sum
      node = product
      node = Operation.new(take, node, product) while peek == "+" || peek == "-"
      node
    end

    private

    def peek = @text[@position]

    def take
      @position += 1
      @text[@position - 1]
    end

    def product
      node = atom
      node = Operation.new(take, node, atom) while peek == "*"
      node
    end

    def atom
      case (letter = take)
      when "x" then Name.new
      when "(" then sum.tap { take }
      when "0".."9"
        value = letter.to_i
        value = value * 10 + take.to_i while peek&.between?("0", "9")
        Number.new(value)
      else raise ArgumentError, "unexpected #{letter.inspect} at #{@position}"
      end
    end
  end
end
__END__
text = Array.new(50) { |i| "(x*#{i}+17)*(x-#{i * 31})" }.join("+")
Array.new(300) { tree = Calculator::Parser.new(text).sum; (1..50).sum { |x| tree.evaluate(x) } }.last
