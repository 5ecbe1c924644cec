module Internal
  # Ractors.
  module CAPI
    def self.ractor_locals = Actor.current.locals

    def self.rb_ractor_make_shareable(object) = Shareable.freeze_deeply(object)
    def self.rb_ractor_make_shareable_copy(object) = Shareable.frozen_copy(object)
    #: (VALUE) -> bool
    def self.rb_ractor_shareable_p(object) = Shareable.shareable?(object)
    #: (VALUE) -> void
    def self.rb_ractor_stdin_set(io) = $stdin = io
    #: (VALUE) -> void
    def self.rb_ractor_stdout_set(io) = $stdout = io
    #: (VALUE) -> void
    def self.rb_ractor_stderr_set(io) = $stderr = io
  end
end
