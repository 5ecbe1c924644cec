# autoload: Internal::Library_bundler

module Internal
  # What a Gemfile asks for. It is loaded, and not read, because a binary holds it as code.
  class Gemfile
    Entry = Struct.new(:name, :groups, :features, :path)

    def self.current = @current ||= new(locate)

    def self.locate
      return Paths.expand(ENV["BUNDLE_GEMFILE"]) if ENV["BUNDLE_GEMFILE"] && !Embedded.any?

      script = Embedded.any? ? Embedded.main_path : Paths.expand(Program.script, nil, false)
      folders = [Pathname(script).dirname, Pathname.pwd].flat_map { |start| start.ascend.to_a }
      folders.lazy.filter_map { |folder| LoadPath.loadable((folder / "Gemfile").to_s) }.first
    end

    attr_reader :path

    def initialize(path)
      @path = path
    end

    def folder = Paths.directory(@path)

    def entries
      @entries ||= [].tap { |found| Loader.load(@path, vocabulary(found, [:default])) if @path }
    end

    # The folders of the gems that the bundle names.
    def libraries
      lock = Files.regular?("#{@path}.lock") ? File.readlines("#{@path}.lock", chomp: true) : []
      locked = lock.select { |line| line.match?(/\A {4}\S+ \(/) }.map { |line| line.strip.delete("()").tr(" ", "-") }
      homes = [*Dir.glob("vendor/bundle/ruby/*", base: folder).map { "#{folder}/#{it}" }, *Installation.gem_homes]
      installed = locked.reject { |name| Libraries::PROVIDED_GEMS.include?(name.rpartition("-").first) }
      roots = entries.filter_map(&:path) + homes.product(installed).map { |home, name| "#{home}/gems/#{name}" }
      roots.map { |root| Paths.expand("#{root}/lib", folder) }.select { |library| Files.directory?(library) }
    end

    def vocabulary(found, groups)
      Module.new do
        define_method(:gem) do |name, *, group: nil, **options|
          features = options.fetch(:require, true)
          found << Entry.new(name, [*(group || options[:groups] || groups)].map(&:to_sym), features, options[:path])
        end
        define_method(:gemspec) { |path: ".", **| found << Entry.new(nil, [], false, path) }
        define_method(:group) do |*names, **, &block|
          outer, groups = groups, names.flatten
          block.call
          groups = outer
        end
        %i[source git github path].each { |name| define_method(name) { |*, **, &block| block&.call } }
        %i[ruby git_source plugin].each { |name| define_method(name) { |*, **| } }
        define_method(:platforms) { |*names, &block| block.call if names.intersect?(%i[ruby mri]) }
        alias_method :platform, :platforms
      end
    end
  end
end

module Bundler
  def self.root = Pathname(Gemfile.current.path ? Gemfile.current.folder : raise("Could not locate Gemfile"))

  # A binary's bundle is settled when it is built.
  def self.setup(*)
    LoadPath::LIST.unshift(*(Gemfile.current.libraries - LoadPath::LIST)) if !Embedded.any? && Gemfile.current.path
    self
  end

  def self.require(*groups)
    setup
    groups = groups.empty? ? [:default] : groups.flatten.map(&:to_sym)
    Gemfile.current.entries.select { |entry| entry.features && entry.groups.intersect?(groups) }.each do |entry|
      entry.features == true ? __require_by_name(entry.name) : Array(entry.features).each { Kernel.require(it) }
    end
  end

  def self.__require_by_name(name)
    [name, name.tr("-", "/")].uniq.each do |feature|
      return Kernel.require(feature)
    rescue LoadError => error
      raise unless error.path == feature
    end
  end
end
