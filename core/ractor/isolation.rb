# autoload: Internal::Isolation

module Internal
  # What a Ractor other than the main one may not touch. runtime/object/isolation.h says how users' code comes here.
  module Isolation
    # Each Ractor has its own value of these.
    OWN_GLOBALS = %i[$stdin $stdout $stderr $VERBOSE $DEBUG]
    OPEN_GLOBALS = OWN_GLOBALS + %i[$> $-v $-w $-W $-d $~ $_ $& $` $' $+ $! $@ $$ $? $/ $-0 $-a $-l $-p $-i]

    # The values of constants and the bodies of methods that were found to be shareable.
    @shared = ObjectSpace::WeakMap.new

    def self.start
      Primitive.isolation_start
      Runtime.note_traced_instructions(true)
      wrap_require unless RubyGems.dormant?
    end

    # RubyGems' `require` has state of its own, so it too must run in the main Ractor.
    def self.wrap_require
      wrapper = Module.new { private def require(feature) = Isolation.in_main_ractor { super(feature) } }
      Kernel.prepend(wrapper.set_temporary_name("<RactorRequire>"))
    end

    def self.first_globals = [STDIN, STDOUT, STDERR, $VERBOSE, $DEBUG]

    # Nil stands for the main Ractor.
    def self.switch(from, to)
      (from || Actor.main).globals = Lists.map(OWN_GLOBALS) { |name| Primitive.global_value(name) }
      OWN_GLOBALS.zip((to || Actor.main).globals) { |name, value| Primitive.global_store(name, value) }
      Primitive.set_in_other_ractor(to)
    end

    def self.in_main_ractor
      task = Scheduler.current
      actor = task.actor or return yield
      begin
        switch(actor, task.actor = nil)
        yield
      ensure
        switch(nil, task.actor = actor)
      end
    end

    def self.refuse(message) = raise(Ractor::IsolationError, message)
    def self.refuse_globals = refuse("can not access global variables from non-main Ractors")

    def self.refuse_class_variable(mod, name)
      refuse("can not access class variables from non-main Ractors (#{name} from #{Errors.display_name(mod)})")
    end

    def self.shareable?(value) = @shared.key?(value) || (Shareable.shareable?(value) && (@shared[value] = true))

    def self.check_variable(mod, name)
      value = Primitive.ivar_get(mod, name)
      return if Primitive.undefined?(value) || !Primitive.heap?(value) || shareable?(value)

      refuse("can not get unshareable values from instance variables of classes/modules from non-main Ractors " \
             "(#{name} from #{Errors.display_name(mod)})")
    end

    def self.refuse_assignment = refuse("can not set instance variables of classes/modules by non-main Ractors")

    def self.check_new_constant(value)
      refuse("can not set constants with non-shareable objects by non-main Ractors") unless Shareable.shareable?(value)
    end

    def self.constant(mod, path, inherit)
      Constants.follow(mod, path, inherit, false) do |scope, name, is_first|
        value = Constants.get(scope, name, inherit, is_first)
        refuse_constant(Constants.holder(scope, name, inherit, is_first), name, "Ractor") unless Shareable.shareable?(value)
        value
      end
    end

    # With no holder, the value came from `const_missing`.
    def self.refuse_constant(holder, name, word)
      return unless holder

      refuse("can not access non-shareable objects in constant #{Errors.display_name(holder)}::#{name} by non-main #{word}.")
    end

    def self.note_method_body(body)
      Primitive.ivar_set(body, :@__actor, Scheduler.current.actor) if Primitive.proc?(body)
    end
  end

  module Runtime
    def self.ractor_uses_global(name)
      return if Lists.index(Isolation::OPEN_GLOBALS, name)

      Isolation.refuse("can not access global variable #{name} from non-main Ractor")
    end

    def self.ractor_aliases_global = Isolation.refuse_globals
    def self.ractor_reads_variable(mod, name) = Isolation.check_variable(mod, name)
    def self.ractor_writes_variable(_mod) = Isolation.refuse_assignment

    # The scope is a module, or a lexical scope. CRuby's message differs by a letter for a constant of the scope itself.
    def self.ractor_reads_constant(scope, name, value)
      return if Isolation.shareable?(value)
      return Isolation.refuse_constant(Primitive.scoped_constant_holder(scope, name, true), name, "Ractor") if Primitive.module?(scope)

      holder = Primitive.constant_holder(scope, name)
      scope = Primitive.lexical_parent(scope) until !Primitive.lexical_parent(scope) || Primitive.same?(Primitive.lexical_module(scope), holder)
      Isolation.refuse_constant(holder, name, Primitive.lexical_parent(scope) ? "ractor" : "Ractor")
    end

    def self.ractor_calls_block_method(body)
      definer = Primitive.ivar_get(body, :@__actor)
      return if Primitive.same?(Primitive.undefined?(definer) ? nil : definer, Scheduler.current.actor)

      raise "defined with an un-shareable Proc in a different Ractor" unless Isolation.shareable?(body)
    end
  end
end
