# autoload: Internal::Loader

module Internal
  # `require` and `load`.
  module Loader
    # The thread that is loading each path.
    @loading = {}
    @waiters = {}

    def self.recorder=(recorder)
      @recorder = recorder
    end

    # For Kernel#require, which RubyGems may have a say in.
    def self.require_by_name(feature)
      return Isolation.in_main_ractor { require_by_name(feature) } if Primitive.in_other_ractor?
      return RubyGems.require(feature) if RubyGems.following? || RubyGems.starting_elsewhere?

      @recorder&.note_call(feature)
      require(feature)
    end

    def self.require(feature)
      return Isolation.in_main_ractor { require(feature) } if Primitive.in_other_ractor?
      return false if LoadedFeatures.provide?(feature.end_with?(".rb", ".so") ? feature : "#{feature}.rb")

      if (path = LoadPath.find_source(feature))
        return RubyGems.set_up_bundle(path) if path.end_with?("/bundler/setup.rb") && RubyGems.foreign?(feature)

        RubyGems.note_start if RubyGems.main_file?(path)
        return RubyGems.require(feature) if RubyGems.wanted_for?(feature, path)

        real_path = resolved(path)
        once(path, real_path) { run_feature(path, real_path) }
      elsif (name = NativeLibrary.find(feature))
        once(name, name) { NativeLibrary.load(name) }
      elsif LoadedFeatures.provide?("#{feature}.so") || LoadedFeatures.provide?(feature)
        false
      elsif (path = Extensions.find(feature))
        once(path, path) { Extensions.load(path) }
      elsif RubyGems.dormant? && !RubyGems.following? && !Embedded.any? && !LoadPath.anchored?(feature) && RubyGems.present?
        RubyGems.require(feature)
      else
        raise Extensions.left_out(feature) || not_found(feature)
      end
    end

    def self.relative_feature(feature)
      code = caller_code
      raise LoadError, "cannot infer basepath" if code.nil? || Evaluation.anonymous?(code)

      base = real_path(code) || Primitive.code_path(code)
      raise LoadError, "cannot infer basepath" if base == "-e" || base == "-"

      Paths.expand(feature, Paths.directory(base), false)
    end

    def self.load(file, wrap)
      path = LoadPath.find(file) || (file if !LoadPath.anchored?(file) && LoadPath.loadable(Paths.expand(file)))
      raise not_found(file) if path.nil?

      receiver = Primitive.main_object
      lexical = Primitive.lexical_top_level
      if wrap
        wrapper = Primitive.module?(wrap) && !Primitive.class?(wrap) ? wrap : Module.new
        receiver = receiver.clone.extend(wrapper)
        lexical = Primitive.lexical_new(lexical, wrapper, false, false)
        Primitive.lexical_set_visibility(lexical, 2)
      end
      run(file.start_with?("./", "../") && !Embedded.source_path(path) ? file : path, receiver, lexical)
      true
    end

    def self.run_feature(path, real_path)
      case path
      when Embedded::RUBYGEMS then BuiltInGems.load_rubygems { run_at_top_level(path, real_path) }
      when Embedded::BUNDLER then BuiltInGems.load_bundler { run_at_top_level(path, real_path) }
      else run_at_top_level(path, real_path)
      end
      RubyGems.finish_start if RubyGems.main_file?(path)
    end

    def self.run_at_top_level(path, real_path) = run(path, Primitive.main_object, Primitive.lexical_top_level, real_path)

    def self.run(path, receiver, lexical, real_path = nil)
      code = Embedded.code(path) || Compiler.file_at(path)
      Program.note_file(code, real_path || resolved(path))
      environment = Primitive.environment_new(code, receiver, lexical, nil)
      Embedded.any? ? Primitive.environment_run(environment) : EvaluationCache.during(path) { Primitive.environment_run(environment) }
    end

    def self.resolved(path) = Embedded.source_path(path) || LoadPath.real_file(path)

    def self.once(path, real_path)
      while (owner = @loading[real_path])
        if Primitive.same?(owner, Thread.current)
          warn_of_circle(path) if $VERBOSE
          return false
        end
        (@waiters[real_path] ||= Thread::Queue.new).pop
      end
      return false if LoadedFeatures.include?(path) || LoadedFeatures.include_real_path?(real_path)

      begin
        @loading[real_path] = Thread.current
        yield
        LoadedFeatures.add(path, real_path)
      ensure
        @loading.delete(real_path)
        @waiters.delete(real_path)&.close
      end
      true
    end

    # Whether this thread is in the middle of requiring the feature.
    def self.loading?(feature)
      return false if @loading.empty?

      path = LoadPath.find_source(feature)
      Primitive.same?(@loading[path ? resolved(path) : NativeLibrary.find(feature)], Thread.current)
    end

    def self.loaded?(feature)
      return true if LoadedFeatures.provide?(feature.end_with?(".rb", ".so") ? feature : "#{feature}.rb")

      LoadedFeatures.include?("#{feature}.so") && LoadPath.find_source(feature).nil?
    end

    def self.not_found(feature)
      error = LoadError.new("cannot load such file -- #{feature}#{Extensions.describe(feature)}")
      Primitive.ivar_set(error, :@path, feature)
      error
    end

    def self.warn_of_circle(path)
      frames = Backtrace.strings(Primitive.backtrace_capture(-1)).reverse.map { "\n\tfrom #{it}" }
      Warnings.verbose("loading in progress, circular require considered harmful - #{path}#{frames.join}\n")
    end

    def self.caller_code = Program.caller_place&.first

    # Nil for the text of an `eval`.
    def self.real_path(code) = Program.real_path(code)
  end
end
