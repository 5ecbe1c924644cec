# CRuby's side of the compiled methods: it switches them on and off, and defines their thunks.

@scopes, @thunks, @retired, @watched_names = {}, {}, [], {}
@thunk_blocks = {}.compare_by_identity

def self.prepare_in_place(program)
  @literals = quietly { ::Kernel.eval(HEADER + LITERALS, TOPLEVEL_BINDING, @path, -1) }
  keep_literals(@literals)
  watched = [*@literals.grep(::Symbol), *NEEDS.flatten(1).map(&:last), *OPERATORS, *CALLBACKS, :initialize, :==]
  @watched_names = watched.to_h { |name| [name, true] }
  @method_indexes = method_indexes(program)
  check_operators
  return if IN_PLACE_ENTRIES.empty?

  can_listen? ? listen : stop_in_place("the core's classes are frozen")
  ::Kernel.at_exit { report_in_place } if reports?
end

def self.keep_scope(index, scope) = @scopes[index] = scope

def self.check_operators
  @lost = lost_operators
  report("everything runs in CRuby while the program has its own #{@lost.join(", ")}") if @lost.any?
  IN_PLACE_ENTRIES.each_index { |index| switch(:"RUNS#{index}", @lost.empty? && !@retired[index]) }
  forget_calls
end

def self.forget_calls = forget(@lost.any?)

def self.retire(index)
  return if IS_FORCED

  @retired[index] = true
  switch(:"RUNS#{index}", false)
end

def self.stop_in_place(reason)
  report("everything runs in CRuby, since #{reason}") unless @retired.count(true) == IN_PLACE_ENTRIES.size
  @retired = [true] * IN_PLACE_ENTRIES.size
  @method_indexes.clear
  check_operators
end

# With no name, the scope's ancestors have changed.
def self.notice(scope, name = nil)
  return if name && !@watched_names.key?(name)

  may_be_operator = (name.nil? || OPERATORS.include?(name)) && IMMEDIATES.any? { |klass| reflect(klass, :<=, scope) }
  may_be_operator ? check_operators : forget_calls
end

def self.report_in_place
  IN_PLACE_ENTRIES.each_with_index do |method, index|
    state = @retired[index] ? "was handed back to CRuby after" : "ran compiled with"
    report("line #{METHODS[method][1]}, #{name_of(method)}: #{state} #{calls_back(index)} calls back")
  end
end

def self.thunk_at(site) = thunk(SITES[site][0])

# It is defined where its method is, under that method's name, and then given a name of its own that any object has.
def self.thunk(index)
  @thunks[index] ||= quietly do
    method, line, text = THUNKS[index]
    source = ["#{HEADER}::Module.new { def ", name_of(method).name, text, "\nend }"].map(&:b).join
    holder = @scopes[METHODS[method][2]].eval(source.force_encoding(::Encoding::UTF_8), @path, line - 2)
    body, own_name = holder.instance_method(name_of(method)), :"pyrope_#{name[-12..]}_#{index}"
    each_code_in(::RubyVM::InstructionSequence.of(body)) { |code| @thunk_blocks[code] = true }
    reflect(::BasicObject, :define_method, own_name, body)
    reflect(::BasicObject, :private, own_name)
    own_name
  end
end

def self.define_all_thunks
  THUNKS.each_with_index { |(method), index| thunk(index) if @scopes.key?(METHODS[method][2]) }
end

# A block in a thunk sees only copies of the variables that it names, so its Binding would mislead.
def self.refuse_binding(block)
  code = ::RubyVM::InstructionSequence.of(block)
  return unless @thunk_blocks.key?(code)

  raise ::NotImplementedError, "the block at #{@path}:#{code.first_lineno} is in compiled code, and has no Binding"
end

# The rest is for thunks.

def self.once(cells)
  value = yield
  cells[0] = 2 if 0.equal?(cells[0])
  value
end

def self.super_method(receiver, index)
  name = name_of(index)
  after(::Kernel.instance_method(:method).bind_call(receiver, name), index) or
    raise ::NoMethodError.new("super: no superclass method '#{name}'", name, receiver: receiver)
end

def self.raise_again(error) = raise(error, cause: error.cause)

# The frame of a C method that compiled code called shows the guard's line, so its error is raised anew from the call's.
def self.raise_at(site, error)
  frames = error.backtrace_locations || []
  entry = frames.index { |frame| frame.base_label.match?(/\Arun\d+\z/) }
  is_direct = entry && frames.first(entry + 1).map { |frame| [frame.path, frame.lineno] }.uniq.one?
  raise_again(error) if !is_direct || error.frozen?

  error.set_backtrace(nil)
  ::Kernel.eval("->(error) { raise error, cause: error.cause }", binding, @path, THUNKS[SITES[site][0]][1]).call(error)
end

def self.raise_kept_block(line)
  raise ::NotImplementedError, "the block at #{@path}:#{line} shares a variable with compiled code, and was called " \
    "after the method that it was given to had returned"
end

def self.raise_broken
  raise ::NotImplementedError, "#{@lost.join(", ")} was redefined while compiled code of #{@path} was running"
end
