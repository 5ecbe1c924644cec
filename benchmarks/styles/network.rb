# Trains a small neural network by backpropagation.
class Layer
  def initialize(inputs, outputs, random)
    @weights = Array.new(outputs) { Array.new(inputs) { random.rand - 0.5 } }
    @biases = Array.new(outputs, 0.0)
  end

  def forward(input)
    @input = input
    @output = @weights.zip(@biases).map do |row, bias|
      Math.tanh(row.each_with_index.sum { |weight, i| weight * input[i] } + bias)
    end
  end

  def backward(errors, rate)
    deltas = errors.zip(@output).map { |error, out| error * (1 - out**2) }
    upstream = @input.each_index.map { |i| deltas.each_with_index.sum { |delta, j| delta * @weights[j][i] } }
    deltas.each_with_index do |delta, j|
      @weights[j].each_index { |i| @weights[j][i] -= rate * delta * @input[i] }
      @biases[j] -= rate * delta
    end
    upstream
  end
end

random = Random.new(3)
layers = [2, 16, 16, 1].each_cons(2).map { |inputs, outputs| Layer.new(inputs, outputs, random) }
samples = Array.new(200) do
  x, y = random.rand * 2 - 1, random.rand * 2 - 1
  [[x, y], Math.hypot(x, y) < 0.7 ? 0.9 : -0.9]
end

41.times do |epoch|
  loss = samples.sum do |input, target|
    error = layers.reduce(input) { |signal, layer| layer.forward(signal) }.first - target
    layers.reverse.reduce([error]) { |errors, layer| layer.backward(errors, 0.03) }
    error * error
  end
  puts format("%2d %.6f", epoch, loss / samples.size) if (epoch % 10).zero?
end
