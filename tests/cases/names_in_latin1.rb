# coding: iso-8859-1
class Maß
  attr_reader :größe

  def initialize(größe:) = @größe = größe
  def größer = Maß.new(größe: größe + 1)
end

last = Maß.new(größe: 0)
10_000.times { last = last.größer }
p last.größe, last.send("größer").größe, last.instance_variables.map(&:encoding), Maß.name.bytes
p :größe == "größe".to_sym
