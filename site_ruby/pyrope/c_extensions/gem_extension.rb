# frozen_string_literal: true

require_relative "../cache"

module Pyrope
  module CExtensions
    # One gem's C extensions: what they are called, and where Pyrope's build of them is.
    #
    # This runs inside the user's program, so it requires no library. Compiling is left to another process.
    class GemExtension
      SOURCES = "**/*.{c,cc,cpp,cxx,h,hpp,S,rb}"
      # The convention by which a recipe leaves out the libraries that it would download or unpack.
      SYSTEM_LIBRARIES = "--enable-system-libraries"
      LARGEST_128_BIT_PRIME = (2**128) - 159

      # `cross` is the environment for compiling it for another target.
      def initialize(spec, cross = {})
        @spec = spec
        @cross = cross
        @root = spec.full_gem_path
      end

      # The base names that they are required by.
      def names = @names ||= installed.empty? ? names_in_sources : installed.keys.map { File.basename(it) }.uniq

      def installed_as?(feature) = installed.key?(feature.delete_suffix(".so"))

      # Some gems only compile a library for ffi to open.
      def for_ruby?
        installed.empty? ? names.any? : installed.values.any? { File.binread(it).include?("Init_#{File.basename(it, ".so")}") }
      end

      def library_for(feature)
        return unless names.include?(File.basename(feature))

        folder = require_paths.find { feature.start_with?("#{it}/") }
        libraries[folder ? feature.delete_prefix("#{folder}/") : feature] if folder || !feature.start_with?("/")
      end

      # Our shared libraries by feature. Each also stands for any copy that another Ruby has under another folder.
      def libraries
        raise @failure if @failure

        @libraries ||= begin
          own = libraries_in(compiled_folder)
          by_name = own.transform_keys { File.basename(it) }
          installed.to_h { |feature, _| [feature, by_name[File.basename(feature)]] }.compact.merge(own)
        end
      rescue LoadError => error
        raise @failure = error
      end

      def libraries_for_target(environment) = GemExtension.new(@spec, environment).libraries

      def precompiled? = @spec.platform != Gem::Platform::RUBY

      # The same version from source, which may be installed beside a precompiled or a packaged one.
      def source_gem
        @source_gem ||= Gem.path.lazy.filter_map do |home|
          spec = Gem::Specification.load("#{home}/specifications/#{@spec.name}-#{@spec.version}.gemspec")
          GemExtension.new(spec, @cross).then { it if it.recipes.any? } if spec
        end.first
      end

      # How to get a copy of the gem that has its source.
      def advice
        install = "pyrope-ruby -S gem install #{@spec.name} -v #{@spec.version} --platform ruby"
        return "Install the source gem: #{install}" unless precompiled? && defined?(Bundler.settings)

        "Install the source gem: bundle config set --local force_ruby_platform true && pyrope-ruby -S bundle install"
      end

      protected

      def recipes
        @recipes ||= (precompiled? ? Dir.glob("ext/**/extconf.rb", base: @root) : @spec.declared_extensions)
                     .select { File.file?(File.join(@root, it)) }
      end

      def compiled_folder
        return @spec.extension_dir if File.file?(@spec.gem_build_complete_path) && !local? && @cross.empty?
        return source_gem.compiled_folder if (precompiled? || recipes.empty?) && source_gem
        raise LoadError, "#{@spec.full_name} has a C extension for CRuby, and not its source.\n#{advice}" if recipes.empty?

        entry = "#{cache}/#{@spec.full_name}-#{fingerprint(@root, *arguments, *@cross.values)[0, 12]}"
        version = fingerprint(*sources.map { [it, File.size(it), File.mtime(it).to_r] })
        compile(entry, version) unless File.file?("#{entry}/compiled-#{version}")
        "#{entry}/lib"
      end

      private

      def specification = @spec.is_a?(Gem::Specification) ? @spec : @spec.to_spec

      # A default gem, or one that a distribution packaged, may have no folder of its own.
      def roots = File.directory?(@root) ? [@root, File.realpath(@root)] : []
      def require_paths = @spec.raw_require_paths.flat_map { |path| roots.map { File.join(it, path) } }
      def local? = @spec.respond_to?(:source) && @spec.source.respond_to?(:path?) && @spec.source.path?

      # What any Ruby compiled, by feature.
      def installed
        @installed ||= begin
          homes = Dir.glob("*/*/#{File.basename(@spec.extension_dir)}", base: (all = File.dirname(@spec.extension_dir, 3)))
          [*require_paths.uniq, *homes.map { File.join(all, it) }].map { libraries_in(it) }.reduce({}, :merge)
        end
      end

      def libraries_in(folder) = Dir.glob("**/*.so", base: folder).to_h { [it.delete_suffix(".so"), File.join(folder, it)] }

      def sources
        folders = recipes.map { File.join(@root, it.include?("/") ? it.partition("/").first : "") }.uniq
        folders.flat_map { |folder| Dir.glob(SOURCES, base: folder).map { File.join(folder, it) } }.select { File.file?(it) }
      end

      def names_in_sources
        texts = sources.map { File.binread(it) }
        made = texts.flat_map { it.scan(%r{create_\w*makefile[ (]+["'](?:[\w/-]+/)?(\w+)["']}n).flatten }
        made.empty? ? texts.flat_map { it.scan(/\bvoid\s+Init_(\w+)/n).flatten }.uniq : made.uniq
      end

      def arguments
        configured = Bundler.settings["build.#{@spec.name}"] if defined?(Bundler.settings)
        [*(specification.build_args unless configured), *configured&.split, *(SYSTEM_LIBRARIES if precompiled?)]
      end

      def fingerprint(*parts) = (parts.join("\0").unpack1("H*").to_i(16) % LARGEST_128_BIT_PRIME).to_s(16).reverse

      def cache = "#{Cache.folder("extensions", "compile #{@spec.full_name}")}/#{CExtensions.interface}"

      def compile(entry, version)
        job = { name: @spec.name, full_name: @spec.full_name, root: @root, package: specification.cache_file,
                require_paths: @spec.raw_require_paths, recipes:, arguments:, entry:, version: }
        problem = Thread.new { run_compiler(job) }.value # the thread keeps the program's `$?` as it was
        return if File.file?("#{entry}/compiled-#{version}")

        raise LoadError, precompiled? ? "#{problem}\nThis copy was precompiled for CRuby, and may lack sources. #{advice}" : problem
      end

      # A recipe may need gems that the bundle hides, so it runs outside it.
      def run_compiler(job)
        outer = %w[RUBYOPT RUBYLIB BUNDLER_SETUP BUNDLE_GEMFILE RUBYGEMS_GEMDEPS PYROPE_STRESS PYROPE_STATS].to_h { [it, nil] }
        environment = { **outer, "GEM_PATH" => Gem.path.join(":"), "PYROPE_DISABLE_JIT" => "1", **@cross }
        IO.popen([environment, RbConfig.ruby, "#{__dir__}/compile.rb"], "r+b") do |compiler|
          compiler.write(Marshal.dump(job))
          compiler.close_write
          compiler.read.force_encoding(Encoding::UTF_8)
        end
      end
    end
  end
end
