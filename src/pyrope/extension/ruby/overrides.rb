# Sees through an override of one of Range's methods, such as ActiveSupport's, that makes no difference to compiled code.
#
# Compiled code only handles Ranges of plain values: Integers, Floats and Strings. So the override's bytecode is followed
# with a token for any such value. It may test classes and call its own helpers, and must then return what `super` gives
# for the same arguments. Any other instruction or call means that it has to be run.

PLAIN, RANGE, RESULT = ::Array.new(3) { ::Object.new }
PLAIN_CLASSES = [::Integer, ::Float, ::String].freeze
# The arguments that compiled code gives, whether it gives a block, and the default of one more that the core's takes.
OVERRIDDEN = {
  each: [[], true], step: [[PLAIN], true], sum: [[], true, 0], "===": [[PLAIN]], include?: [[PLAIN]], cover?: [[PLAIN]]
}.freeze
MOST_STEPS = 200
SPLAT_OR_BLOCK = 3 # among a call's flags

@bindings = table.compare_by_identity

def self.passes_on?(method)
  given, has_block, *defaults = OVERRIDDEN[method.original_name]
  @steps = 0
  given && ::Kernel.catch(:opaque) { RESULT.equal?(follow(method, given, has_block, [given, given + defaults])) }
end

def self.opaque = ::Kernel.throw(:opaque, false)

# `passed` has the lists of arguments that `super` may be given, once.
def self.follow(method, given, has_block, passed)
  *, locals, parameters, handlers, body = (code = ::RubyVM::InstructionSequence.of(method) || opaque).to_a
  skipped, starts = given.size - parameters.fetch(:lead_num, 0), parameters.fetch(:opt, [body[0]])
  opaque unless code.label == method.name.name && handlers.empty? && skipped >= 0 && starts[skipped]
  opaque unless (parameters.keys - %i[lead_num opt block_start use_block]).empty?
  scope = @bindings[code] ||= method.bind(0..0).to_proc.binding
  variables, stack, position = given.dup, [], body.index(starts[skipped]) - 1
  while (@steps += 1) < MOST_STEPS
    next unless ::Array === (instruction = body[position += 1])

    name, operand, block = instruction
    case name
    when :nop, :opt_setinlinecache then next
    when :leave then return stack.pop
    when :pop then stack.pop
    when :dup then stack << stack[-1]
    when :putself then stack << RANGE
    when :putnil, :opt_getinlinecache then stack << nil
    when :putobject then stack << operand
    when :putobject_INT2FIX_0_, :putobject_INT2FIX_1_ then stack << name[-2].to_i
    when :getlocal_WC_0 then stack << variables[locals.size + 2 - operand]
    when :setlocal_WC_0 then variables[locals.size + 2 - operand] = stack.pop
    when :jump then position = body.index(operand)
    when :branchif, :branchunless
      opaque if RESULT.equal?(stack[-1])
      position = body.index(operand) if !stack.pop == (name == :branchunless)
    when :opt_getconstant_path then stack << constant_at(scope, *operand)
    when :getconstant then stack << constant_at(scope, *stack.pop(2)[0, 1].grep(::Module), operand)
    when :invokesuper
      opaque if block || operand[:flag] & SPLAT_OR_BLOCK != 0 || operand[:kw_arg] || !passed.include?(stack.pop(operand[:orig_argc]))
      passed, stack[-1] = [], RESULT
    when :opt_send_without_block
      opaque if operand[:flag] & SPLAT_OR_BLOCK != 0 || operand[:kw_arg]
      arguments = stack.pop(operand[:orig_argc])
      stack << answer(stack.pop, operand[:mid], arguments, has_block)
    else opaque
    end
  end
  opaque
end

# The path starts with a name, or with the module that the rest is in. The empty name stands for Object.
def self.constant_at(scope, start, *names)
  [start, *names].grep(::Symbol).each { |name| @watched_names[name] = true }
  found = ::Module === start ? [start] : start == :"" ? [::Object] : lexical_constant(scope, start)
  names.each { |name| found &&= scoped_constant(found[0], name) }
  found ? found[0] : opaque
end

def self.answer(receiver, name, arguments, has_block)
  @watched_names[name] = true
  classes = RANGE.equal?(receiver) ? [::Range] : PLAIN.equal?(receiver) ? PLAIN_CLASSES : opaque
  methods = classes.map { |klass| hear_from(klass) && method_in(klass, name) || opaque }
  is_core = methods.all? { |method| built_in?(method, name) }
  return follow(methods[0], arguments, false, []) if !is_core && RANGE.equal?(receiver)

  case is_core && [name, *arguments]
  in [:block_given?] then has_block
  in [:begin | :end | :first | :last] if RANGE.equal?(receiver) then PLAIN
  in [:is_a? | :kind_of?, ::Module => tested]
    classes.map { |klass| !!reflect(klass, :<=, tested) }.uniq.then { |answers| answers.size == 1 ? answers[0] : opaque }
  else opaque
  end
end
