module Internal
  # Where a program's text shows no use of a feature, its native code assumes that Runtime lacks the method that is
  # defined here on the first use. That code is then given up, like any whose assumptions fail.
  module Runtime
    def self.note_block_binding = @has_block_binding ||= def self.block_binding_was_made = nil
    def self.note_ruby2_keywords = @has_ruby2_keywords ||= def self.ruby2_keywords_was_used = nil
  end
end
