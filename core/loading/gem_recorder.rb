# autoload: Internal::GemRecorder

module Internal
  # Watches RubyGems' own `require`, and adds to the GemAnswers.
  #
  # That first looks for a default gem with the feature, which is when the question is noted. It then activates what it
  # must and calls the core's `require`, which is when the answer is. After a miss it may activate a gem and call again.
  module GemRecorder
    MOST_ANSWERS = 10_000

    module Watching
      def find_default_spec(feature)
        GemRecorder.note_question(feature) if GemRecorder.called_by_require?
        super
      end

      def try_activate(feature) = GemRecorder.called_by_require? ? GemRecorder.note_miss(feature) { super(feature) } : super
    end

    @asked = {}
    @answered = {}

    def self.start
      @homes = ::Gem.path.dup
      @watched = ::Pyrope::GemHomes.deciding_paths + [*@homes, ::Gem.default_dir].flat_map { paths_in(it) }
      @state = GemAnswers.state_of(@watched) or return
      is_current = GemAnswers.state == @state && GemAnswers.answers.size < MOST_ANSWERS
      is_current ? @folders = GemAnswers.folders : GemAnswers.answers.clear
      ::Gem.singleton_class.prepend(Watching)
      Loader.recorder = self
      Termination.finally { GemAnswers.write(@state, @watched, @folders || "") if @has_news }
    end

    def self.paths_in(home)
      specifications = Dir.glob("specifications/{,default/}*.gemspec", base: home)
      ["gems", "specifications", "specifications/default", *specifications].map { "#{home}/#{it}" }
    end

    def self.called_by_require?
      code, = Program.caller_place
      code && Primitive.code_path(code).end_with?("/rubygems/core_ext/kernel_require.rb>")
    end

    # Nil once something is at work that a situation does not show.
    def self.situation
      specifications = ::Gem.loaded_specs.values
      return if ::Gem.path != @homes || Constants.loaded?(Object, :Bundler)
      return unless specifications.all?(::Gem::Specification) # a program may put anything there
      return if specifications.any? { !it.loaded_from || ::Pyrope::GemExtensions.of(it) }

      GemAnswers.situation(specifications.map(&:loaded_from))
    end

    def self.note_question(feature)
      before = situation unless LoadPath.anchored?(feature)
      @asked[feature] = before && [GemAnswers.question(feature, before), before, Scheduler.switch_count]
    end

    def self.note_call(feature) = answer(@answered[feature] = @asked.delete(feature), GemAnswers::FOUND)

    def self.note_miss(feature)
      asked = @answered.delete(feature) or return yield
      GemAnswers.answers.delete(asked[0])
      yield.tap { |is_activated| is_activated ? @asked[feature] = asked : note_missing(asked) }
    end

    def self.note_missing(asked)
      @folders = Primitive.bytes_join("\0", [::Pyrope::GemHomes::DEBIAN_LIBRARY, *::Gem::Specification.stubs.flat_map(&:full_require_paths)])
      answer(asked, GemAnswers::MISSING)
    end

    # If another thread has run meanwhile, it may have activated gems too.
    def self.answer(asked, outcome)
      question, before, switch_count = asked
      return unless switch_count == Scheduler.switch_count && (after = situation)

      answer = Primitive.bytes_join("", [outcome, after == before ? "" : after])
      @has_news ||= GemAnswers.answers[question] != answer
      GemAnswers.answers[question] = answer
    end
  end
end
