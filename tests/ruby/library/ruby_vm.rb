sequence = RubyVM::InstructionSequence.compile("puts :ran; [__FILE__, __LINE__, self, defined?(sequence)]", "name.rb", nil, 7)
p sequence.class, sequence.path, sequence.eval
p RubyVM::InstructionSequence.new("'a'.frozen?", nil, nil, 1, { frozen_string_literal: true }).eval
["def a", "1 +* 2", "yield"].each do |source|
  RubyVM::InstructionSequence.compile(source)
rescue SyntaxError => error
  p error.message[/\A.*?:\d+/]
end

require "error_highlight"
puts((nil + 1 rescue $!).detailed_message(highlight: false).lines.first.chomp)
