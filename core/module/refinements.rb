class Module
  def self.used_modules = Refinements.in_use.map { |refinement| Primitive.ivar_get(refinement, :@__refiner) }.uniq
  def self.used_refinements = Refinements.in_use

  def refinements = @__refinements ? @__refinements.values : []

  private

  def refine(target, &block)
    raise ArgumentError, "no block given" unless block
    raise ArgumentError, "can't pass a Proc as a block to Module#refine" unless Primitive.literal_block?(block)
    raise Errors.wrong_type(target, "Class or Module") unless Primitive.module?(target)

    Refinements.refine(self, @__refinements ||= Lists.identity_table, target, block)
  end

  def using(mod)
    Refinements.use_in_module(self, mod)
    self
  end
end
