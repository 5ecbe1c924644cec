# frozen_string_literal: true

module Pyrope
  # A lock file may name a default gem of the Ruby that wrote it. That version is then installed nowhere as a gem.
  module LockedGems
    def default_stubs(pattern = "*.gemspec")
      stubs = super
      has_bundle = defined?(Bundler.default_lockfile) && Bundler::SharedHelpers.in_bundle?
      return stubs unless has_bundle && pattern == "*.gemspec"

      lock = Bundler.default_lockfile
      locked = lock.file? ? Bundler::LockfileParser.new(lock.read).specs : []
      ours = stubs.map(&:full_name)
      others = locked.reject { ours.include?(it.full_name) }
      stubs + others.filter_map { GemExtensions::PROVIDED.include?(it.name) ? LockedGems.stand_in(it) : LockedGems.borrow(it) }
    end

    class << self
      # Pyrope's own copy, under the locked version's number.
      def stand_in(locked)
        Gem::Specification.new(locked.name, locked.version) do |spec|
          spec.loaded_from = File.join(Gem.default_specifications_dir, spec.spec_name)
          locked.dependencies.each { spec.add_dependency(it.name, *it.requirement.as_list) }
        end
      end

      # The other Ruby's own copy, or nil. Its files lie among all of that Ruby's library, so they go to the cache.
      def borrow(locked)
        name = "#{locked.full_name}.gemspec"
        return if Gem.path.any? { File.file?("#{it}/specifications/#{name}") }

        source = (Gem.path | GemHomes.of_other_rubies).find { File.file?("#{it}/specifications/default/#{name}") } or return
        spec = Gem::Specification.load("#{source}/specifications/default/#{name}").dup
        return unless spec && (spec.extensions.empty? || GemExtensions.supplied?(spec.name))

        require_relative "cache"
        home = Cache.folder("gems", "keep #{spec.full_name}")
        copy(spec, File.join(File.dirname(source, 2), File.basename(source)), home) unless File.file?("#{home}/specifications/#{name}")
        Gem::Specification.load("#{home}/specifications/#{name}")
      end

      private

      # The specification goes last, and marks the copy as whole.
      def copy(spec, library, home)
        files = spec.files.map { it.delete_prefix("lib/") }.select { File.file?("#{library}/#{it}") }
        files.each { write("#{home}/gems/#{spec.full_name}/lib/#{it}", File.binread("#{library}/#{it}")) }
        spec.extensions = []
        write("#{home}/specifications/#{spec.spec_name}", spec.to_ruby)
      end

      def write(path, content)
        Cache.make_folder(File.dirname(path))
        File.binwrite(partial = "#{path}.#{Process.pid}", content)
        File.rename(partial, path)
      end
    end

    Gem::Specification.singleton_class.prepend(self)
  end
end
