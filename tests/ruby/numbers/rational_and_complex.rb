def attempt
  yield.inspect
rescue StandardError => error
  "#{error.class}: #{error.message}"
end

NUMBERS = [3, -0.0, 2.5, -7/2r, Complex(1, 2), Complex(0, 1.5), Complex(1, -1)].freeze

%i[+ - * / ** <=>].each do |operator|
  NUMBERS.each { |left| puts NUMBERS.grep_v(0).map { |right| attempt { left.send(operator, right) } }.join(" ") }
end
p 3.14.rationalize(0.01), 0.3.rationalize, 0.3.to_r, (22/7r).round(2), Rational(10**400, 3 * 10**399).to_f
p Complex.polar(3, 0), Complex(0, 3).abs, Complex(1, 2)**-2
