# frozen_string_literal: true

# Compiles a gem's C extensions into the cache, with RubyGems' own builders. It prints only what went wrong.
#
# The work is done in a copy of the gem, whose own folder may be read-only, and may hold CRuby's objects.
require "rubygems"
require "rubygems/ext"
require "rubygems/package"
require "etc"
require "fileutils"

module Pyrope
  module CExtensions
    Compilation = Data.define(:name, :full_name, :root, :package, :require_paths, :recipes, :arguments, :entry, :version)

    class Compilation
      LEFT_OUT = /\.o\z|\A(?!lib).*\.so\z|\A(\.git|tmp)\z/
      SECONDS_KEPT = 30 * 24 * 60 * 60

      def run
        FileUtils.mkdir_p(File.dirname(entry), mode: 0o700)
        File.open("#{entry}.lock", File::RDWR | File::CREAT, 0o600) do |lock|
          lock.flock(File::LOCK_EX)
          File.file?(refusal) ? print(File.read(refusal)) : File.file?(success) || compile
        end
      end

      private

      def success = "#{entry}/compiled-#{version}"
      def copy = "#{entry}/#{full_name}"

      # Installing a library may mend any other failure, so only this one is remembered.
      def refusal = "#{entry}/refused-#{version}"

      def compile
        warn "pyrope: compiling the C extension of #{full_name}, which is done only once" if $stderr.tty?
        remove_outdated
        copy_gem
        Gem::DefaultUserInteraction.use_ui(Gem::SilentUI.new) { Gem::Ext::Builder.new(specification, arguments).build_extensions }
        FileUtils.rm_rf(copy) if Dir.glob("**/lib*.so{,.*}", base: copy).empty? # which the extension may need
        FileUtils.touch(success)
      rescue Gem::Ext::BuildError
        failure = Failure.new(full_name, "#{entry}/lib")
        File.write(refusal, failure.message) if failure.lacks_api?
        print failure.message
      end

      def remove_outdated
        FileUtils.rm_rf(entry)
        others = Dir.children(all = File.dirname(entry, 2)) - [CExtensions.interface]
        FileUtils.rm_rf(others.map { File.join(all, it) }.select { File.mtime(it) < Time.now - SECONDS_KEPT })
      end

      # Some recipes delete their bundled sources when they are done, so the package fills in for the folder.
      def copy_gem
        FileUtils.mkdir_p(copy)
        Gem::Package.new(package).extract_files(copy) if File.file?(package)
        copy_folder(root, copy)
      end

      def copy_folder(from, to)
        FileUtils.mkdir_p(to)
        Dir.children(from).grep_v(LEFT_OUT).each do |child|
          source, target = File.join(from, child), File.join(to, child)
          next copy_folder(source, target) if File.lstat(source).directory?

          FileUtils.rm_rf(target)
          File.symlink?(source) ? File.symlink(File.readlink(source), target) : FileUtils.cp(source, target)
          File.chmod(File.stat(source).mode | 0o200, target) unless File.symlink?(source)
          File.lutime(nil, File.lstat(source).mtime, target)
        end
      end

      def specification
        Gem::Specification.new(name, "0") do |spec|
          spec.extensions = recipes
          spec.require_paths = require_paths
          spec.full_gem_path = copy
          spec.extension_dir = "#{entry}/lib"
        end
      end
    end
  end
end

ENV["MAKEFLAGS"] = "-k -j#{Etc.nprocessors}" # going on after an error finds all the functions that are lacking
ENV["RUBYOPT"] = "-rpyrope/c_extensions/cross" if ENV["PYROPE_TARGET"]
Pyrope::CExtensions::Compilation.new(**Marshal.load($stdin.binmode)).run
