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
      include_after(target, target, added)
      each_includer(target) { |includer| include_after(includer, target, added) }
    end

    def self.prepend(target, mod)
      added = prepare(target, mod, "prepend")
      former = Primitive.module_chain(target)
      prepended = Primitive.array_slice(former, 0, Lists.index(former, target))
      prepend_before(target, target, prepended, added)
      each_includer(target) { |includer| prepend_before(includer, target, prepended, added) }
    end

    def self.prepare(target, mod, action)
      raise Errors.wrong_type(target, "Class") unless Primitive.module?(target)

      Methods.check_modifiable(target)
      raise Errors.wrong_type(mod, "Module") if Primitive.class?(mod)

      added = Primitive.module_chain(mod)
      raise ArgumentError, "cyclic #{action} detected" if Lists.index(added, target)

      added
    end

    def self.each_includer(mod, &) = Primitive.class?(mod) || Lists.each(Primitive.module_heirs(mod), &)

    # A module that is there already stays where it is, and those after it in `added` go behind it.
    def self.include_after(holder, anchor, added)
      chain = Primitive.module_chain(holder)
      superclass = Primitive.module_superclass(holder)
      position = Lists.index(chain, anchor)
      start = Primitive.same?(holder, anchor) ? 0 : position
      Lists.each(added) do |mod|
        if (found = Lists.index(chain, mod, start))
          position = found if found > position
        elsif !(superclass && Primitive.module_inherits(superclass, mod))
          chain = Lists.with_inserted(chain, position += 1, mod)
        end
      end
      Primitive.module_set_chain(holder, chain)
    end

    # `prepended` is what was prepended to `anchor` before.
    def self.prepend_before(holder, anchor, prepended, added)
      chain = Primitive.module_chain(holder)
      position = Lists.index(chain, anchor)
      position -= 1 while position > 0 && Lists.index(prepended, chain[position - 1])
      Lists.each(added) do |mod|
        if Lists.index(prepended, mod)
          found = Lists.index(chain, mod, position)
          position = found + 1 if found && found < Lists.index(chain, anchor)
        else
          chain = Lists.with_inserted(chain, position, mod)
          position += 1
        end
      end
      Primitive.module_set_chain(holder, chain)
    end
  end
end
