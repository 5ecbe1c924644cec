# `+string` copies a literal or a result of Symbol#to_s until its first change, which warns if deprecations are shown.
PREFIX = "Hello"
def greet(name) = +PREFIX << ", " << name
def with_suffix(text) = +text << ".bak"
def copied?(text) = !(+text).equal?(text)

def local(turn)
  text = "a"
  Integer.sqrt(turn) if turn == 777 # Native code leaves here with the literal not yet allocated.
  copy = +text
  copy << "b"
  text
end

def changed(turn)
  text = "a"
  case turn % 5
  when 0 then text << "b"
  when 1 then text << 98
  when 2 then text.setbyte(0, 98)
  when 3 then text.force_encoding("US-ASCII")
  else text.clear
  end
  copied?(text)
end

p 1000.times.map { greet("Ann") }.uniq.first(2), PREFIX
name = :config.to_s
p 1000.times.map { with_suffix(name) }.uniq, name
p 1000.times.map { local(it) }.uniq, 1000.times.map { changed(it) }.uniq
p [copied?("a"), copied?("a" "b"), copied?(+"a"), copied?("a".dup), copied?("a#{1}"), copied?(%w[a][0]), copied?(:a.id2name)]
p eval("# frozen_string_literal: false\ncopied?('a')"), "a".frozen?
p [copied?("a".clone), copied?(__FILE__), copied?("a".tap(&:object_id)), copied?("a".tap { it.instance_eval { @a = 1 } })]
text = "a"
def text.own = 1
p copied?(text)

def Warning.warn(message, category: nil) = puts("#{category}: #{message[/warning: (.*)/, 1]}")
Warning[:deprecated] = true
5.times { changed(it) }
:name.to_s << "=" << "!"
+"a" << "b"
