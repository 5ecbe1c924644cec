# frozen_string_literal: true

# Answers `pyrope build`'s questions about gems, by asking RubyGems and Bundler.
#
# Each question is a line of JSON: a method's name and its arguments.
# Each answer has the method's result or an error, and the gems that were activated meanwhile.
require "rubygems"

# The program may need another version of json, so this one must not count as activated.
Gem.discover_gems_on_require = false
require "json"
Gem.discover_gems_on_require = true

module Pyrope
  class GemOracle
    def initialize
      @reported = {}
      @local = []
    end

    # `project` is a Gemfile, a gemspec, or empty.
    def start(project)
      @project = project
      return start_bundle(project) unless project.empty? || project.end_with?(".gemspec")

      spec = Dir.chdir(File.dirname(project)) { Gem::Specification.load(project) } unless project.empty?
      return unless spec

      spec.full_gem_path = File.dirname(project)
      @local << spec
      spec.runtime_dependencies.each { gem(it.name, *it.requirement.as_list) }
      nil
    end

    # Activates what RubyGems' own `require` would, and loads nothing.
    def require_feature(feature)
      @is_dry = true
      require(feature) unless @bundle
      nil
    rescue LoadError => error
      raise if error.is_a?(Gem::LoadError)
    ensure
      @is_dry = false
    end

    def activate(name, *requirements) = gem(name, *requirements)

    def activate_matching(glob)
      Gem::Specification.latest_specs.each { gem(it.name) if it.matches_for_glob(glob).any? } unless @bundle
      nil
    end

    # Chooses as `require` would. `Gem.finish_resolve` also checks each gem's `required_ruby_version`, which `require` does not.
    def finish
      until @bundle || Gem::Specification.unresolved_deps.empty?
        _, dependency = Gem::Specification.unresolved_deps.shift
        versions = dependency.to_specs.sort_by(&:version).reverse
        (versions.find { !it.has_conflicts? } || versions.first).activate
      end
    end

    # For each feature, the installed gem that has it.
    def owners(*features) = features.map { Gem::Specification.find_by_path(it)&.name }

    def extensions(name, cross)
      extension = GemExtensions.of(@reported.fetch(name))
      return {} unless extension.for_ruby?

      cross.empty? ? extension.libraries : extension.libraries_for_target(cross)
    end

    def defaults = Gem::Specification.default_stubs.to_h { [it.name, [it.full_name, specification(it.to_spec)]] }

    def answer(name, *arguments)
      { result: public_send(name, *arguments), gems: newly_activated }
    rescue StandardError, ScriptError => error
      place = error.backtrace_locations&.find { it.path == @project }
      { error: "#{"#{place.path}:#{place.lineno}: " if place}#{error.message.dup.force_encoding("UTF-8").scrub.strip}", gems: newly_activated }
    end

    private

    def gem_original_require(feature)
      return super unless @is_dry

      $LOAD_PATH.resolve_feature_path(feature) or raise LoadError.new.tap { it.instance_variable_set(:@path, feature) }
    end

    # The result is what `Bundler.require` needs.
    def start_bundle(gemfile)
      ENV["BUNDLE_GEMFILE"] = gemfile
      require "bundler"
      Bundler.ui.silence { Bundler.setup }
      @bundle = Bundler.definition
      @local = @bundle.requested_specs.select { it.source.path? || it.source.is_a?(Bundler::Source::Gemspec) }
      @bundle.requested_dependencies.select(&:should_include?).map do |dependency|
        features = dependency.autorequire&.map { it == true ? dependency.name : it }
        { name: dependency.name, groups: dependency.groups, features: }
      end
    end

    def newly_activated
      specs = [*@local, *(@bundle ? @bundle.requested_specs : Gem.loaded_specs.values)].uniq(&:name)
      fresh = specs.reject { @reported[it.name] || it.default_gem? || it.name == "bundler" }
      fresh.map { describe(@reported[it.name] = it) }
    end

    def describe(spec)
      is_local = @local.include?(spec)
      is_provided = GemExtensions::PROVIDED.include?(spec.name)
      root = spec.full_gem_path
      { name: spec.name, full_name: spec.full_name, root:, is_local:,
        libraries: is_provided ? [] : spec.full_require_paths.select { it.start_with?(root) && File.directory?(it) },
        dependencies: spec.runtime_dependencies.map(&:name), files: is_local ? spec.files : [],
        extensions: GemExtensions.names(spec), specification: specification(spec) }
    end

    # The lists of files are long, and a local gem's would show names that are not in the binary.
    def specification(spec)
      spec.to_ruby.gsub(/^(# stub: ext\S*|  s\.(files|test_files|extra_rdoc_files|extensions|cert_chain) = .*)\n/, "")
    end
  end
end

answers = $stdout.dup
answers.sync = true
$stdout.reopen($stderr) # a Gemfile may print
oracle = Pyrope::GemOracle.new
$stdin.each_line { answers.puts(JSON.generate(oracle.answer(*JSON.parse(it)))) }
