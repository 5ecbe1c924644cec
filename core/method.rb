# autoload: Method, UnboundMethod, Internal::MethodObjects
module Internal
  # What Method and UnboundMethod have in common. `@__entry` is the method table's entry, which was reached by
  # `@__name` from the class `@__start`, in the table of `@__owner`.
  module MethodObjects
    def name = @__name
    def original_name = Primitive.method_name(@__entry)
    def owner = @__owner
    def arity = Signatures.arity(@__entry)
    def parameters = Signatures.parameters(@__entry)
    def source_location = Parameters.location(@__entry)
    def clone = Copying.finish_clone(__copy, self, nil)

    def dup
      copy = __copy
      copy.__send__(:initialize_dup, self)
      copy
    end

    def super_method
      entry = Primitive.method_find_super(@__start, @__entry) or return
      name = Primitive.method_name(@__entry)
      owner = MethodObjects.holder_after(@__start, Primitive.method_owner(@__entry), name)
      __copy.__set(entry, name, @__start, owner || Primitive.method_owner(entry))
    end

    def __entry = @__entry

    def __set(entry, name, start, owner)
      @__entry = entry
      @__name = name
      @__start = start
      @__owner = owner
      self
    end

    def __copy = Copying.blank(self)

    def __same_method?(other)
      Primitive.same?(Primitive.dispatch_class(self), Primitive.dispatch_class(other)) &&
        Primitive.same_definition?(@__entry, other.__entry) &&
        Primitive.same?(Primitive.method_owner(@__entry), Primitive.method_owner(other.__entry))
    end

    # The entry that `define_method` stores.
    def __copy_for(mod, name, level)
      Runtime.note_alias(@__entry, name)
      if Primitive.class?(@__owner) && !Primitive.module_inherits(mod, @__owner)
        raise TypeError, "can't bind singleton method to a different class" if Primitive.singleton_class?(@__owner)

        raise TypeError, "bind argument must be a subclass of #{Convert.to_s(@__owner)}"
      end
      Primitive.method_alias(Primitive.method_copy(@__entry, mod, level), name)
    end

    def __describe(place)
      original = Primitive.method_name(@__entry)
      path, line = Parameters.location(@__entry)
      "#<#{Convert.class_name(self)}: #{place}#{@__name}#{"(#{original})" if original != @__name}" \
        "(#{MethodObjects.signature(Signatures.parameters(@__entry))})#{" #{path}:#{line}" if path}>"
    end

    def self.signature(parameters)
      parts = parameters.map { |kind, name| parameter_text(kind, name) }
      parts[-3, 3] = "..." if parts.last(3) == ["*", "**", "&"]
      parts[-1] = "..." if parts.last == "&" && parts.include?("*") && parts.any? { |part| part.start_with?("**") }
      parts.join(", ")
    end

    def self.parameter_text(kind, name)
      case kind
      when :req then "#{name || "_"}"
      when :opt then "#{name || "_"}=..."
      when :keyreq then "#{name}:"
      when :key then "#{name}: ..."
      when :rest then name == :* ? "*" : "*#{name}"
      when :keyrest then name == :** ? "**" : "**#{name}"
      when :block then name == :& ? "&" : "&#{name}"
      else "**nil"
      end
    end

    def self.lookup(start, name, is_public_only)
      entry = refined(start, name) || Primitive.method_find(start, name) or return
      level = Primitive.method_visibility(entry)
      if is_public_only && level != Methods::PUBLIC
        problem = level == Methods::PRIVATE ? "private" : "protected"
        raise Errors.name("method '#{name}' for #{Errors.module_phrase(start)} is #{problem}", start, name)
      end
      entry
    end

    def self.refined(start, name) = Primitive.refined_name?(name) && Refinements.for_caller(start, name)

    def self.owner_of(entry, start, name)
      refined(start, name) ? Primitive.method_owner(entry) : Primitive.method_holder(start, name)
    end

    # A module that only changes a method's visibility counts as its owner.
    def self.holder_after(start, previous, name)
      ancestors = Mixins.ancestors(start)
      index = Lists.index(ancestors, previous) or return
      ancestors.drop(index + 1).find { |mod| Methods.own(mod, name) }
    end

    def self.bound(receiver, name, is_public_only)
      start = Primitive.dispatch_class(receiver)
      entry = lookup(start, name, is_public_only) or return claimed(receiver, name, start, is_public_only)
      build(receiver, entry, name, start, owner_of(entry, start, name))
    end

    def self.claimed(receiver, name, start, is_public_only)
      is_claimed = receiver.__send__(:respond_to_missing?, name, !is_public_only)
      raise Errors.undefined_method(missing_scope(receiver), name) unless is_claimed

      build(receiver, Primitive.method_new_missing(start, name), name, start, start)
    end

    def self.missing_scope(receiver)
      Primitive.module?(receiver) ? Primitive.singleton_class(receiver) : Primitive.dispatch_class(receiver)
    end

    def self.singleton(receiver, name)
      start = Primitive.dispatch_class(receiver)
      if Primitive.singleton_class?(start) && (entry = lookup(start, name, false))
        owner = owner_of(entry, start, name)
        return build(receiver, entry, name, start, owner) if Lists.index(Primitive.module_chain(start), owner)
      end
      raise Errors.name("undefined singleton method '#{name}' for '#{Convert.inspect(receiver)}'", receiver, name)
    end

    def self.unbound(mod, name, is_public_only)
      entry = lookup(mod, name, is_public_only) or raise Errors.undefined_method(mod, name)
      Primitive.allocate(UnboundMethod).__set(entry, name, mod, owner_of(entry, mod, name))
    end

    def self.build(receiver, entry, name, start, owner)
      Runtime.note_method_taken(entry)
      Primitive.allocate(Method).__set(entry, name, start, owner).__bind(receiver)
    end

    # Users must not see a shared ancestor, so each class gets the methods themselves.
    def self.share_with(klass)
      Lists.each(%i[@__entry @__name @__start @__owner]) { |name| Primitive.class_declare_slot(klass, name) }
      Lists.each_pair(Primitive.module_methods(self)) do |name, method|
        Primitive.method_store(klass, name, Primitive.method_copy(method, klass, Methods::PUBLIC))
      end
      klass.singleton_class.undef_method(:new, :allocate)
    end
  end
end

class Method
  MethodObjects.share_with(self)

  def receiver = @__receiver
  def call(*arguments, **keywords, &block) = Primitive.method_call(@__entry, @__receiver, arguments, keywords, block)
  Primitive.shortcut_install(self, :call)
  alias [] call
  alias === call

  def to_proc = Primitive.method_proc(@__entry, @__receiver)
  def unbind = Primitive.allocate(UnboundMethod).__set(@__entry, @__name, @__start, @__owner)
  def curry(arity = nil) = Functions.curry(Primitive.method_proc(@__entry, @__receiver), arity)
  def >>(other) = Functions.compose(self, Functions.callable(other), true)
  def <<(other) = Functions.after(self, other)

  def ==(other) = __same_method?(other) && Primitive.same?(@__receiver, other.__receiver)
  alias eql? ==

  def hash
    Primitive.hash_code_combine(Primitive.identity_hash_code(@__receiver), Primitive.method_hash_code(@__entry))
  end

  def inspect
    definer = Primitive.method_owner(@__entry)
    if Primitive.singleton_class?(definer)
      attached = Primitive.module_attached(definer)
      inherited = "(#{Convert.inspect(attached)})" unless Primitive.same?(attached, @__receiver)
      return __describe("#{Convert.inspect(@__receiver)}#{inherited}.")
    end
    klass = Primitive.module?(@__receiver) ? Primitive.singleton_class(@__receiver) : Primitive.class_of(@__receiver)
    __describe("#{Convert.inspect(klass)}#{"(#{Convert.inspect(definer)})" unless Primitive.same?(klass, definer)}#")
  end
  alias to_s inspect

  def __receiver = @__receiver

  def __bind(receiver)
    @__receiver = receiver
    self
  end
end

class UnboundMethod
  MethodObjects.share_with(self)

  def bind(receiver)
    MethodObjects.build(receiver, __entry_for(receiver), @__name, Primitive.dispatch_class(receiver), @__owner)
  end

  def bind_call(receiver, *arguments, **keywords, &block)
    Runtime.note_method_taken(@__entry)
    Primitive.method_call(__entry_for(receiver), receiver, arguments, keywords, block)
  end

  def ==(other) = __same_method?(other)
  alias eql? ==

  def hash = Primitive.method_hash_code(@__entry)
  def inspect = __describe("#{Convert.inspect(Primitive.method_owner(@__entry))}#")
  alias to_s inspect

  def __entry_for(receiver)
    owner = Primitive.method_owner(@__entry)
    target = Primitive.ivar_get(owner, :@__refined)
    owner = target unless Primitive.undefined?(target)
    return @__entry if !Primitive.class?(owner) || Primitive.kind_of?(receiver, owner)
    raise TypeError, "singleton method called for a different object" if Primitive.singleton_class?(owner)

    raise TypeError, "bind argument must be an instance of #{Convert.to_s(owner)}"
  end
end
