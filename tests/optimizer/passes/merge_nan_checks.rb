class Ball
  def initialize = (@height, @speed = 9.5, 0.25)
  def subject(time) = (@height += @speed * time; nil)
end

ball = Ball.new
100.times { ball.subject(0.5) }
