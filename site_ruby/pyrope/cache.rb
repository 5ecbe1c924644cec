# frozen_string_literal: true

module Pyrope
  # The folders of the user's cache that gems' code is loaded from.
  module Cache
    class << self
      # `purpose` is for the error.
      def folder(name, purpose)
        home = [ENV["XDG_CACHE_HOME"], ENV["HOME"] && "#{ENV["HOME"]}/.cache"].find { it&.start_with?("/") }
        candidates = [*("#{home}/pyrope" if home), "#{ENV["TMPDIR"] || "/tmp"}/pyrope-#{Process.euid}"]
        root = candidates.find { private_folder?(it) && private_folder?("#{it}/#{name}") }
        root ? "#{root}/#{name}" : raise(LoadError, "there is no folder to #{purpose} in: set XDG_CACHE_HOME")
      end

      # Not in another user's home, where `sudo` would leave it behind.
      def make_folder(path)
        return if File.exist?(path)

        make_folder(parent = File.dirname(path))
        Dir.mkdir(path, 0o700) if File.owned?(parent) || File.sticky?(parent)
      rescue Errno::EEXIST
        nil
      end

      private

      # Makes it if need be. No other user may write there.
      def private_folder?(path)
        make_folder(path)
        File.stat(path).then { it.owned? && it.mode.nobits?(0o022) && File.writable?(path) }
      rescue SystemCallError
        false
      end
    end
  end
end
