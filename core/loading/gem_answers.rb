# autoload: Internal::GemAnswers

module Internal
  # What RubyGems did for each of a script's `require`s in earlier runs. While those answers last, it need not load.
  #
  # A question is the feature, the program's own file for it, and the situation: the active gems and the load
  # path. Its answer is the next situation. At the first question with no answer, or when the program names `Gem`, RubyGems
  # loads and activates those gems, and answers all the rest itself.
  module GemAnswers
    FOUND = "+"
    MISSING = "-"
    BETWEEN_PARTS = "\1"
    SETTINGS = %w[GEM RUBY BUNDLE XDG_ HOME PATH] # how the names of the variables that matter begin

    @active = [] # the paths of the gems' specifications
    @answers = {}

    def self.answers = @answers

    # Called for the first `require` that needs RubyGems. Returns whether there is a cache to try.
    def self.start
      return false if !Compiler.keeps_cache? || !Program.script
      return false if Primitive.sys_getenv("BUNDLER_SETUP") || Primitive.sys_getenv("RUBYGEMS_GEMDEPS")

      @name = "#{Paths.expand(Program.script, nil, false)} requires"
      @key = ["#{Primitive.string_checksum(Primitive.bytes_join("\0", settings))}"]
      read
      true
    end

    def self.settings = Primitive.sys_environment.select { |name, _| name.start_with?(*SETTINGS) }.sort.flatten

    # An entry is the state of the installed gems, the paths that it was read from, the gems' folders of code, and then each
    # question and its answer.
    def self.read
      entry = ImageCache.read(@name, @key) or return
      state, watched, @folders, *pairs = entry.split("\2", -1)
      return unless state == state_of(watched.split("\0"))

      @state = state
      @answers[pairs.pop] = pairs.pop until pairs.empty?
    end

    def self.write(state, watched, folders)
      pairs = @answers.flat_map { |question, answer| [answer, question] }
      parts = [state, Primitive.bytes_join("\0", watched), folders, *pairs]
      ImageCache.write(@name, @key, Primitive.bytes_join("\2", parts)) if parts.none? { Primitive.string_find_byte(it, 2, 0) >= 0 }
    end

    def self.state = @state
    def self.folders = @folders

    # Nil if one of them has changed too lately to tell.
    def self.state_of(paths)
      stamps = Lists.map(paths) { |path| Primitive.file_stamp(path) or return }
      "#{Primitive.string_checksum(Primitive.bytes_join("\0", stamps))}"
    end

    # Nil if the load path has an entry whose meaning can change.
    def self.situation(active)
      LoadPath.directories
      return unless LoadPath.absolute?

      Primitive.bytes_join(BETWEEN_PARTS, [Primitive.bytes_join("\0", active), Primitive.bytes_join("\0", LoadPath::LIST)])
    end

    def self.question(feature, situation)
      Primitive.bytes_join("\0", [feature, LoadPath.find_uninstalled(feature) || "", "#{Primitive.string_checksum(situation)}"])
    end

    def self.require(feature)
      return Loader.require(feature) if LoadPath.anchored?(feature)

      answer = (situation = situation(@active)) && @answers[question(feature, situation)]
      return ask(feature) if answer.nil? || (answer.start_with?(MISSING) && has_appeared?(feature))

      adopt(Primitive.string_byteslice(answer, 1, answer.bytesize - 1)) if answer.bytesize > 1
      Loader.require(feature)
    end

    # A file may have been added inside a gem.
    def self.has_appeared?(feature)
      files = ["", ".rb", ".so"].map { |suffix| Primitive.bytes_join("", [feature, suffix]) }
      @folders.split("\0").any? { |folder| files.any? { Primitive.loadable_file?(Primitive.bytes_join("/", [folder, it])) } }
    end

    def self.adopt(situation)
      active, entries = situation.split(BETWEEN_PARTS, -1).map { it.split("\0") }
      @active = active.map { Paths.tag(it) }
      present = LoadPath::LIST.to_h { [it.b, it] }
      LoadPath::LIST.replace(entries.map { present[it] || Paths.tag(it) })
    end

    def self.ask(feature)
      Loader.require("rubygems")
      GemRecorder.start
      Primitive.main_object.__send__(:require, feature)
    end

    # The load path has these gems already.
    def self.activate_gems
      entries = LoadPath::LIST.dup
      ::Gem::Specification.load(@active.shift).activate until @active.empty?
    ensure
      LoadPath::LIST.replace(entries)
    end
  end
end
