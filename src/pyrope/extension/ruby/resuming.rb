# Defines thunks, and finishes a call in Ruby after a side exit. ruby_code.py and exits.py write the text of both.

@thunks, @exits, @exit_counts = table, table, table(::Hash.new(0))
@thunk_blocks = table.compare_by_identity

def self.thunk_at(site) = thunk(SITES[site][0])

# It is defined where its method is, under that method's name, and then given a name of its own that any object has.
def self.thunk(index)
  @thunks[index] ||= quietly do
    label, body, line, text = THUNKS[index]
    source = ["#{HEADER}::Module.new { def ", LITERALS[label].name, text, "\nend }"].map(&:b).join
    scope, path = body ? [@scopes[body], @path] : [TOPLEVEL_BINDING, __FILE__]
    method = scope.eval(source.force_encoding(::Encoding::UTF_8), path, line - 2).instance_method(LITERALS[label])
    own_name = :"pyrope_#{name[-12..]}_#{index}"
    each_code_in(::RubyVM::InstructionSequence.of(method)) { |code| @thunk_blocks[code] = true }
    reflect(::BasicObject, :define_method, own_name, method)
    reflect(::BasicObject, :private, own_name)
    own_name
  end
end

def self.define_all_thunks = THUNKS.each_with_index { |(_, body), index| thunk(index) if !body || @scopes.key?(body) }

def self.refuse_binding(block)
  code = ::RubyVM::InstructionSequence.of(block)
  return unless @thunk_blocks.key?(code)

  raise ::NotImplementedError, "the block at #{@path}:#{code.first_lineno} is in compiled code, and has no Binding"
end

# The innermost frame raises the error if there is one. After a call it takes the result.
def self.resume(number, generation, result, error, *live)
  begin
    frames, made = frames_of(number, generation, live)
  rescue ::Exception => error # an interrupt, which the frames may rescue
    frames, made = frames_of(number, generation, live)
  end
  return run_frames(frames, 0) unless error || EXITS[number][1]

  run_frames(frames, 0) { error ? unwind(error) : equal?(made) ? result : made }
ensure
  forget if @awaits_autoload
end

# Only CRuby's `ensure` can hold a jump while other Ruby runs. The frames are left by a `throw` that stands for it.
def self.resume_jump(number, generation, result, state, *live)
  jump_again(state)
ensure
  ::Kernel.catch { |jump| return resume(number, generation, result, jump, *live) }
end

def self.unwind(cause) = ::Exception === cause ? raise_again(cause) : ::Kernel.throw(cause)

def self.frames_of(number, generation, live)
  place, _, text = EXITS[number]
  @exit_counts[place] += 1
  live.each { |value| meet_subclass(watched_class_of(value)) }
  exit = @exits[number] ||= quietly { module_eval("->(v, classes) { #{text} }") }
  *frames, made = exit.call(live, @earlier_classes[generation] || @classes)
  [frames.each { |code,| thunk(CODES[code][0]) }, made]
end

def self.run_frames(frames, depth, &pending)
  code, registers, position, own_proc = frames[depth]
  registers[-2] = own_proc
  inner = depth + 1 < frames.size ? proc { run_callee(frames, depth, &pending) } : pending
  run_code(code, registers, inner ? ~position : position, &inner)
end

# An inlined `new` gives the object, and not what `initialize` returns.
def self.run_callee(frames, depth, &pending)
  result = run_frames(frames, depth + 1, &pending)
  replacement = frames[depth][-1]
  equal?(replacement) ? result : replacement
end

def self.run_code(code, registers, position, &pending)
  index, _, is_returned_to, clauses = CODES[code]
  return registers[0].__send__(thunk(index), registers, position, &pending) unless is_returned_to || clauses[0]

  catch(registers) { run_guarded(thunk(index), clauses, registers, position, &pending) }
end

CLAUSE_END = ::Object.new

# It starts in a clause if it has a `cause`: an error, or the tag that stands for a jump.
def self.run_guarded(name, clauses, registers, position, cause = nil, &pending)
  result = cause ? run_clause(name, clauses, registers, position, cause) : registers[0].__send__(name, registers, position, &pending)
  is_over = true
  result
rescue ::Exception => cause
  _, _, position, register = clauses_at(clauses, registers[-3])[0]
  raise_again(cause) if (is_over = !position)
  registers[register] = cause
  retry
ensure
  _, _, target, register = clauses_at(clauses, registers[-3]).find { |*, is_ensure| is_ensure } unless is_over
  ::Kernel.catch { |jump| return run_guarded(name, clauses, registers, target, registers[register] = jump) } if target
end

def self.clauses_at(clauses, position) = clauses.select { |first, last| first <= position && position < last }

# For an error it runs inside a real `rescue`, so that `$!` is right. The clauses around it are left to the caller.
def self.run_clause(name, clauses, registers, position, cause)
  around = clauses_at(clauses, position).map { |_, _, target| target }
  inside = clauses.reject { |_, _, target| around.include?(target) }
  begin
    ::Exception === cause ? raise_again(cause) : is_jump = true
  rescue ::Exception
    result = run_guarded(name, inside, registers, position)
  end
  result = run_guarded(name, inside, registers, position) if is_jump
  CLAUSE_END.equal?(result) ? registers[0].__send__(name, registers, registers[-3]) : result
end

# The rest is for thunks and exits.

def self.run_block(code, own_proc, outer, *values)
  registers = environment(CODES[code][1], outer, *values)
  registers[-2] = own_proc
  run_code(code, registers, 0)
end

def self.new_proc(index, registers) = registers[0].__send__(thunk(index), registers)
def self.home_of(registers) = registers[-1] ? home_of(registers[-1]) : registers
def self.block_of(&block) = block
def self.given(parameters) = parameters.reject { |each| equal?(each) }

def self.new_object(klass, is_frozen, *parts)
  object = allocate(klass)
  parts.each_slice(2) { |key, part| set_part(object, key, part) }
  is_frozen ? frozen(object) : object
end

def self.jump(tag, value, reason)
  throw tag, value
rescue ::UncaughtThrowError
  error = ::LocalJumpError.new(reason == :break ? "break from proc-closure" : "unexpected return")
  { :@exit_value => value, :@reason => reason }.each { |name, part| set_part(error, name, part) }
  raise error, cause: nil
end

def self.no_block
  error = ::LocalJumpError.new("no block given (yield)")
  set_part(error, :@reason, :noreason)
  raise error
end

def self.rescues?(matcher, error)
  ::Module === matcher ? matcher === error : raise(::TypeError, "class or module required for rescue clause")
end

def self.send_publicly(receiver, ...) = ::Kernel.instance_method(:public_send).bind_call(receiver, ...)

# Compiled code that goes on with it reads the hidden variables.
def self.enumerator(source, name, argument)
  made = :"%none".equal?(argument) ? source.__send__(name) : source.__send__(name, argument)
  { "@%__source": source, "@%__name": name, "@%__argument": argument }.each { |key, part| set_part(made, key, part) }
  made
end

# Stands for the prelude's classes of Enumerators, when an exit comes just before one is made.
Enumeration = ::Object.new
maker = method(:enumerator)
Enumeration.define_singleton_method(:new) { |*parts| maker.call(*parts) }

def self.super_method(receiver, index)
  name = name_of(index)
  find = ::Kernel.instance_method(:method).bind(receiver)
  found = after(find.call(name), index) and return found
  missing = find.call(:method_missing)
  return proc { |*all, &block| missing.call(name, *all, &block) }.ruby2_keywords unless ::BasicObject.equal?(missing.owner)

  raise ::NoMethodError.new("super: no superclass method '#{name}'", name, receiver: receiver)
end

# The frame of a C method that compiled code called shows the guard's line, so its error is raised anew from the call's.
def self.raise_at(site, error)
  frames = error.backtrace_locations || []
  entry = frames.index { |frame| frame.base_label.match?(/\Arun\d+\z/) }
  is_direct = entry && frames.first(entry + 1).map { |frame| [frame.path, frame.lineno] }.uniq.one?
  raise_again(error) if !is_direct || error.frozen?

  error.set_backtrace(nil)
  ::Kernel.eval("->(error) { raise error, cause: error.cause }", binding, @path, THUNKS[SITES[site][0]][2]).call(error)
end
