# frozen_string_literal: true

module Pyrope
  module CExtensions
    # Extends each of RubyGems' and Bundler's installers.
    module Installer
      def run_post_install_hooks
        super
        extension = GemExtensions.of(spec)
        return unless extension&.precompiled? && extension.for_ruby? && !extension.source_gem

        alert_warning "#{spec.full_name} is precompiled for CRuby, and may lack the sources that Pyrope needs.\n#{extension.advice}"
      end

      def build_extensions
        return if spec.extensions.empty? || GemExtensions.supplied?(spec.name)

        options.delete(:bundler_extension_cache_path) # which it would share with CRuby
        super
        copy_other_products
      rescue Gem::Ext::BuildError
        failure = Failure.new(spec.full_name, spec.extension_dir)
        raise unless failure.lacks_api?

        # A debugger in a Gemfile should not keep the rest of the bundle from installing.
        alert_warning "#{failure.message}\nIts Ruby files are installed."
      end

      private

      # A recipe may also make Ruby files, or a library for ffi. The gem looks for those in its own folder.
      def copy_other_products
        made = Dir.glob("**/*", base: spec.extension_dir) - %w[gem.build_complete gem_make.out mkmf.log]
        made.each do |name|
          source, target = File.join(spec.extension_dir, name), File.join(spec.full_gem_path, spec.raw_require_paths.first, name)
          next if File.directory?(source) || CExtensions.ours?(source)

          FileUtils.mkdir_p(File.dirname(target))
          FileUtils.cp(source, target)
        end
      end
    end
  end
end
