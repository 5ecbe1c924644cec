# autoload: Internal::Library_rubygems, Gem

# The part of RubyGems that running programs use. Gems themselves are found by `require` and by `pyrope build`.
module Gem
  VERSION = "4.0.3"

  class LoadError < ::LoadError
    attr_accessor :name, :requirement
  end

  class MissingSpecError < LoadError; end

  autoload :Version, "rubygems/version"
  autoload :Requirement, "rubygems/requirement"
  autoload :Deprecate, "rubygems/deprecate"

  def self.ruby = RbConfig.ruby
  def self.ruby_engine = RUBY_ENGINE
  def self.ruby_version = @ruby_version ||= Version.new(RUBY_VERSION)
  def self.ruby_api_version = RbConfig::CONFIG["ruby_version"]
  def self.rubygems_version = @rubygems_version ||= Version.new(VERSION)
  def self.win_platform? = false
  def self.java_platform? = false
  def self.path = Embedded.any? ? [] : Installation.gem_homes
  def self.user_home = Dir.home
  def self.source_date_epoch = Time.at(Integer(ENV.fetch("SOURCE_DATE_EPOCH", "315619200"))).utc.freeze
  def self.loaded_specs = @loaded_specs ||= {}

  def self.find_files(pattern, check_load_path = true)
    folders = check_load_path ? LoadPath.directories : []
    folders |= Installation.gems.map(&:library) unless Embedded.any?
    paths = folders.flat_map { |folder| Dir.glob("#{pattern}{,.rb}", base: folder).map { "#{folder}/#{it}" } }
    paths.select { |path| File.file?(path) }
  end
end

Internal::Library_rubygems = true
