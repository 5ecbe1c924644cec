module Internal
  # `include` and `prepend`. A module's chain is its own part of its ancestors: the prepended modules, itself, and the
  # included ones.
  module Mixins
    def self.ancestors(mod)
      result = []
      while mod
        chain = Primitive.module_chain(mod)
        Primitive.array_append(result, chain, 0, chain.size)
        mod = Primitive.module_superclass(mod)
      end
      result
    end

    def self.check_arguments(modules, action)
      raise Errors.arity(0, 1, -1) if modules.empty?

      Lists.each(modules) do |mod|
        raise Errors.wrong_type(mod, "Module") if !Primitive.module?(mod) || Primitive.class?(mod)
        unless Primitive.undefined?(Primitive.ivar_get(mod, :@__refined))
          raise TypeError, "Cannot #{action} refinement"
        end
      end
    end

    # Calls the method that mixes each module in and then its hook, last module first.
    def self.apply(target, modules, mixer, hook)
      index = modules.size
      while (index -= 1) >= 0
        Methods.call_hook(modules[index], mixer, target)
        Methods.call_hook(modules[index], hook, target)
      end
      target
    end

    def self.include(target, mod)
      added = prepare(target, mod, "include")
      prepended = prepended_to(target)
      include_after(target, prepended.size, prepended, added)
      each_inclusion(target) { |includer, position| include_after(includer, position, prepended, added) }
    end

    def self.prepend(target, mod)
      added = prepare(target, mod, "prepend")
      prepended = prepended_to(target)
      prepend_before(target, prepended.size, prepended, added)
      each_inclusion(target) { |includer, position| prepend_before(includer, position, prepended, added) }
    end

    def self.prepare(target, mod, action)
      raise Errors.wrong_type(target, "Class") unless Primitive.module?(target)

      Methods.check_modifiable(target)
      raise Errors.wrong_type(mod, "Module") if Primitive.class?(mod)

      added = Primitive.module_chain(mod)
      raise ArgumentError, "cyclic #{action} detected" if Lists.index(added, target)

      added
    end

    def self.prepended_to(mod)
      chain = Primitive.module_chain(mod)
      Primitive.array_slice(chain, 0, Lists.index(chain, mod))
    end

    # Where the modules that are prepended to the one at `position` begin.
    def self.front_of(chain, position, prepended)
      position -= 1 while position > 0 && Lists.index(prepended, chain[position - 1])
      position
    end

    # A chain holds a module twice if it was included and then prepended.
    def self.each_inclusion(mod)
      return if Primitive.class?(mod)

      Lists.each(Primitive.module_heirs(mod)) do |includer|
        position = 0
        while (position = Lists.index(Primitive.module_chain(includer), mod, position))
          yield includer, position
          position = Lists.index(Primitive.module_chain(includer), mod, position) + 1
        end
      end
    end

    # A module that is there already stays where it is, and those after it in `added` go behind it.
    def self.include_after(holder, position, prepended, added)
      chain = Primitive.module_chain(holder)
      start = front_of(chain, position, prepended)
      superclass = Primitive.module_superclass(holder)
      Lists.each(added) do |mod|
        if (found = Lists.index(chain, mod, start))
          position = found if found > position
        elsif !(superclass && Primitive.module_inherits(superclass, mod))
          chain = Lists.with_inserted(chain, position += 1, mod)
        end
      end
      Primitive.module_set_chain(holder, chain)
    end

    def self.prepend_before(holder, position, prepended, added)
      chain = Primitive.module_chain(holder)
      anchor = chain[position]
      position = front_of(chain, position, prepended)
      Lists.each(added) do |mod|
        if Lists.index(prepended, mod)
          found = Lists.index(chain, mod, position)
          position = found + 1 if found && found < Lists.index(chain, anchor, position)
        else
          prepended = Lists.with_inserted(prepended, 0, mod)
          chain = Lists.with_inserted(chain, position, mod)
          position += 1
        end
      end
      Primitive.module_set_chain(holder, chain)
    end
  end
end
