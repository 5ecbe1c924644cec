# autoload: Marshal
module Internal
  # What one dump or load has learnt about classes.
  class MarshalClasses
    KINDS = {
      "Regexp" => :regexp, "Struct" => :struct, "Data" => :struct, "Range" => :range, "Exception" => :exception,
      "Set" => :set, "String" => :string, "Array" => :array, "Hash" => :hash, "Module" => :module,
      "Rational" => :rational, "Complex" => :complex, "IO" => :io, "MatchData" => :match
    }

    # Their state belongs to the running process.
    %w[Proc Method UnboundMethod Binding Thread Thread::Mutex Fiber Enumerator Dir Encoding::Converter StringIO
       ObjectSpace::WeakMap ObjectSpace::WeakKeyMap Thread::Backtrace::Location].each { |name| KINDS[name] = :opaque }

    # The names under which CRuby dumps the state that the core keeps in hidden instance variables.
    RANGE_FIELDS = { excl: :@__exclusive, begin: :@__begin, end: :@__end }.freeze
    EXCEPTION_FIELDS = {
      mesg: :@__message, bt: :@__backtrace, cause: :@__cause, name: :@__name, args: :@__args,
      private_call?: :@__is_private_call, receiver: :@__receiver, key: :@__key, matchee: :@__matchee,
      status: :@__status, result: :@__result, tag: :@__tag, value: :@__value, errno: :@__errno, signo: :@__signo
    }.freeze

    NO_FIELDS = [].freeze

    # The class that a dump need not name.
    def self.base(kind)
      case kind
      when :string then String
      when :array then Array
      when :hash then Hash
      else Regexp
      end
    end

    def initialize
      @kinds = Lists.identity_table
      @names = Lists.identity_table
      @modules = {}
      @members = Lists.identity_table
    end

    def kind(klass) = @kinds[klass] ||= find_kind(klass)

    # A clone of String or its like is no subclass, so the object itself decides.
    def kind_of_object(object)
      return :string if Primitive.string?(object)
      return :array if Primitive.array?(object)
      return :hash if Primitive.hash?(object)

      kind = kind(Primitive.class_of(object))
      kind == :object && (Primitive.c_data?(object) || hidden_state?(object)) ? :opaque : kind
    end

    # The Symbol by which a dump refers to it.
    def name(mod, noun) = @names[mod] ||= checked_name(mod, noun)

    def module_named(path) = @modules[path] ||= Constants.module_at(path.name)

    def class_named(path)
      found = module_named(path)
      Primitive.class?(found) ? found : raise(ArgumentError, "#{path} does not refer to class")
    end

    def members(record)
      @members[Primitive.class_of(record)] ||=
        (Primitive.kind_of?(record, Struct) ? Struct : Data).instance_method(:members).bind_call(record)
    end

    private

    def hidden_state?(object)
      has_id = !Primitive.undefined?(Primitive.ivar_get(object, :@__id))
      Primitive.ivar_names(object).size > Primitive.visible_ivar_names(object).size + (has_id ? 1 : 0)
    end

    # By name, so that no class has to be loaded for the comparison.
    def find_kind(klass)
      return :object unless klass

      own = Primitive.core_module?(klass) && KINDS[Primitive.module_name(klass)]
      own || find_kind(Primitive.module_superclass(klass))
    end

    def checked_name(mod, noun)
      name = Convert.module_name(mod)
      raise TypeError, "can't dump anonymous #{noun} #{name}" if name.start_with?("#")
      raise TypeError, "#{name} can't be referred to" unless Primitive.same?(Constants.module_at(name), mod)

      name.to_sym
    end
  end
end
