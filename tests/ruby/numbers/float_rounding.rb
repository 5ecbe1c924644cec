[2.5, -2.5, 0.285, 6.59585, -743.825, 22.228, 291.39999999999998, 1e-9, 12345.678e10].each do |float|
  [-2, 0, 1, 2, 4, 7, 16].each do |digits|
    ties = %i[up even down].map { |half| float.round(digits, half:) }
    p [*ties, float.floor(digits), float.ceil(digits), float.truncate(digits)]
  end
end
p Math.log(3**200, 3), Math.log(2**2000), Math.cbrt(27), Math.gamma(21), Math.sqrt(-0.0)
