# autoload: Refinement, Internal::Refinements
class Refinement < Module
  undef_method :append_features, :prepend_features, :extend_object

  def target = @__refined

  private

  def import_methods(*modules)
    modules.each do |mod|
      raise Errors.wrong_type(mod, "Module") if !Primitive.module?(mod) || Primitive.class?(mod)
      next if Primitive.module_chain(mod).size == 1

      Warnings.warn("#{Convert.to_s(mod)} has ancestors, but Refinement#import_methods doesn't import their methods")
    end
    modules.each { |mod| Refinements.import(self, mod) }
    self
  end
end

module Internal
  # A lexical scope's refinements are an Array of tables from a target to its Refinement, the latest first.
  module Refinements
    def self.refine(refiner, table, target, block)
      refinement = table[target] ||= create(refiner, target)
      body = Primitive.proc_rebind(block, refinement, false)
      lexical = Primitive.callable_lexical(body)
      Primitive.code_note_refinements(Primitive.callable_code(body))
      Primitive.lexical_set_refinements(lexical, [table])
      Primitive.ivar_set(refinement, :@__lexical, lexical)
      Primitive.proc_call(body, [], nil, nil)
      refinement
    end

    def self.create(refiner, target)
      refinement = Primitive.module_new(Refinement)
      Primitive.ivar_set(refinement, :@__refined, target)
      Primitive.ivar_set(refinement, :@__refiner, refiner)
      refinement
    end

    def self.import(refinement, mod)
      Lists.each_pair(Primitive.module_methods(mod)) do |name, method|
        code = Primitive.method_kind(method) == Methods::RUBY && Primitive.callable_code(method)
        unless code && !Primitive.code_is_core(code)
          raise ArgumentError, "Can't import method which is not defined with Ruby code: #{Convert.to_s(mod)}##{name}"
        end

        Primitive.code_note_refinements(code)
        Primitive.fast_paths_note_import
        lexical = Primitive.lexical_copy(Primitive.callable_lexical(method))
        Primitive.lexical_set_refinements(lexical, tables(Primitive.ivar_get(refinement, :@__lexical)))
        Methods.add(refinement, name, Primitive.method_with_scope(method, refinement, lexical))
      end
    end

    def self.use_at_top_level(mod)
      scope = Primitive.definition_scope
      is_permitted = Frames.caller_at_top_level? || (scope && !Primitive.lexical_parent(scope))
      raise "main.using is permitted only at toplevel" unless is_permitted

      activate(Primitive.caller_environment, mod)
    end

    def self.use_in_module(receiver, mod)
      environment = Primitive.caller_environment
      raise "Module#using is not permitted in methods" unless environment && Primitive.definition_scope

      caller_self = Primitive.environment_get(environment, 0)
      raise "Module#using is not called on self" unless Primitive.same?(caller_self, receiver)

      activate(environment, mod)
    end

    def self.activate(environment, mod)
      raise Errors.wrong_type(mod, "Module") if !Primitive.module?(mod) || Primitive.class?(mod)
      raise ArgumentError, "refinement module is not allowed" if Primitive.kind_of?(mod, Refinement)

      lexical = Primitive.lexical_copy(Primitive.callable_lexical(Primitive.environment_callee(environment)))
      active = active(lexical)
      added = Primitive.module_chain(mod).filter_map do |refiner|
        table = Primitive.ivar_get(refiner, :@__refinements)
        table.reject { |_target, refinement| Lists.index(active, refinement) } unless Primitive.undefined?(table)
      end
      Primitive.lexical_set_refinements(lexical, added + (Primitive.lexical_refinements(lexical) || []))
      rescope(environment, lexical)
    end

    # From within a block it also holds for the block's later calls, and for the code around it.
    def self.rescope(environment, lexical)
      callee = Primitive.environment_callee(environment)
      if Primitive.code_kind(Primitive.callable_code(callee)) == Frames::BLOCK && !Primitive.lexical_parent(lexical)
        Primitive.callable_set_lexical(callee, lexical)
        return rescope(Primitive.callable_outer(callee), lexical)
      end
      Primitive.environment_set_lexical(environment, lexical)
    end

    def self.tables(lexical)
      tables = []
      while lexical
        Lists.each(Primitive.lexical_refinements(lexical) || []) { |table| tables << table }
        lexical = Primitive.lexical_parent(lexical)
      end
      tables
    end

    def self.active(lexical) = tables(lexical).flat_map(&:values)

    def self.caller_lexical
      environment = Primitive.caller_environment
      environment && Primitive.callable_lexical(Primitive.environment_callee(environment))
    end

    def self.in_use = active(caller_lexical)
    def self.reached(receiver, name) = for_caller(Primitive.dispatch_class(receiver), name)

    def self.for_caller(klass, name)
      lexical = caller_lexical
      lexical && Primitive.method_find_refined(lexical, klass, name)
    end
  end
end
