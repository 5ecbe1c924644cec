# autoload: Complex, Internal::Complexes
module Internal
  # Ways to make a Complex, and tests of its parts.
  module Complexes
    # The sign of the cosine at each eighth of a turn.
    OCTANT_SIGNS = [1, 1, 0, -1, -1, -1, 0, 1]

    def self.make(real, imaginary, type = Complex) = Primitive.allocate(type).__describe(real, imaginary)

    def self.polar(magnitude, angle, type = Complex)
      return make(magnitude, 0.0, type) if magnitude == 0 || angle == 0
      return make(-magnitude, 0.0, type) if Primitive.float?(angle) && angle == Math::PI
      return make(0.0, magnitude, type) if Primitive.float?(angle) && angle == Math::PI / 2
      return make(0.0, -magnitude, type) if Primitive.float?(angle) && angle == Math::PI * 1.5

      make(magnitude * Math.cos(angle), magnitude * Math.sin(angle), type)
    end

    # The angle is `half_turns` times pi. A right angle gives a real part of exactly zero.
    def self.from_half_turns(magnitude, half_turns)
      turned = Primitive.float_modulo(half_turns, 2.0)
      return make(0.0, turned == 0.5 ? magnitude : -magnitude) if turned == 0.5 || turned == 1.5

      make(magnitude * Primitive.math_cos(half_turns * Math::PI), magnitude * Primitive.math_sin(half_turns * Math::PI))
    end

    def self.real?(value)
      Primitive.float?(value) || Primitive.integer?(value) || (Primitive.kind_of?(value, Numeric) && value.real?)
    end

    def self.real(value)
      return value.__real if Primitive.kind_of?(value, Complex) && value.__imaginary == 0

      real?(value) ? value : raise(TypeError, "not a real")
    end

    def self.exact_zero?(number) = !Primitive.float?(number) && number == 0
    def self.exactly_real?(value) = Primitive.kind_of?(value, Complex) && exact_zero?(value.__imaginary)

    def self.simplified(number)
      return number if plain?(number)

      Primitive.kind_of?(number, Rational) && number.denominator == 1 ? number.numerator : number
    end

    # These three honour a program's own operators for the parts. Adding an Integer zero keeps the sign of a Float one.
    def self.sum(left, right)
      return left.__send__(:+, right) unless Primitive.has_core_method(left, :+)
      return right if Primitive.same?(left, 0)

      Primitive.same?(right, 0) ? left : left + right
    end

    def self.difference(left, right) = Primitive.has_core_method(left, :-) ? left - right : left.__send__(:-, right)
    def self.times(left, right) = Primitive.has_core_method(left, :*) ? left * right : left.__send__(:*, right)

    def self.sqrt(number)
      real = Convert.to_double(number.__real)
      imaginary = Convert.to_double(number.__imaginary)
      size = Primitive.math_hypot(real, imaginary)
      height = Primitive.math_sqrt((size - real) / 2.0)
      make(Primitive.math_sqrt((size + real) / 2.0), Primitive.float_has_sign_bit(imaginary) ? -height : height)
    end

    # A product of two parts. An infinity times zero is zero here, not NaN.
    def self.product(left, right)
      product = times(left, right)
      return product unless Primitive.float?(product) && Primitive.float_is_nan(product)

      1.0 * (left.infinite? || left) * (right.infinite? || right)
    end

    # Kernel#Complex
    def self.convert(real, imaginary, raises)
      return make(real, imaginary) if plain?(real) && plain?(imaginary)
      return real if Primitive.undefined?(imaginary) && Primitive.kind_of?(real, Complex)
      return raises ? raise(TypeError, "can't convert nil into Complex") : nil if real.nil? || Primitive.nil?(imaginary)

      real = operand(real, raises)
      return real && single(real, raises) if Primitive.undefined?(imaginary) || real.nil?

      imaginary = operand(imaginary, raises)
      combined(real, imaginary) if raises || Primitive.kind_of?(imaginary, Numeric)
    end

    def self.plain?(value) = Primitive.float?(value) || Primitive.integer?(value)

    def self.operand(value, raises)
      if Primitive.string?(value)
        reader = NumberReader.new(value)
        value = raises ? reader.whole_complex : Numbers.if_convertible { reader.whole_complex }
      end
      exactly_real?(value) ? value.__real : value
    end

    def self.single(value, raises)
      return value.real? ? make(value, 0) : value if Primitive.kind_of?(value, Numeric)

      raises ? Convert.convert(value, Complex, :to_c) : Numbers.quietly { Convert.convert(value, Complex, :to_c) }
    end

    def self.on_axis?(number) = Primitive.kind_of?(number, Complex) ? number.__imaginary == 0 : plain?(number)

    def self.combined(real, imaginary)
      return real if Primitive.kind_of?(real, Complex) && exact_zero?(imaginary)

      numeric = Primitive.kind_of?(real, Numeric) && Primitive.kind_of?(imaginary, Numeric)
      real, imaginary = real(real), real(imaginary) if numeric && on_axis?(real) && on_axis?(imaginary)
      numeric && !(real.real? && imaginary.real?) ? real + imaginary * make(0, 1) : make(real(real), real(imaginary))
    end
  end
end
