module Internal
  # What any object can be asked: conversions, copies, methods and names.
  module CAPI
    T_OBJECT = 1
    T_DATA = 12
    # By their number in `enum ruby_value_type`.
    TYPE_NAMES = [
      nil, "Object", "Class", "Module", "Float", "String", "Regexp", "Array", "Hash", "Struct", "Integer", "File", "Data",
      "MatchData", "Complex", "Rational", nil, "nil", "true", "false", "Symbol", "Integer", "undef"
    ].freeze
    TYPES_BY_CLASS = {
      "Regexp" => 6, "Struct" => 9, "Data" => 9, "Range" => 9, "IO" => 11, "MatchData" => 13, "Complex" => 14,
      "Rational" => 15, "Exception" => T_OBJECT, "Numeric" => T_OBJECT, "BigDecimal" => T_DATA, "Pathname" => T_OBJECT
    }.freeze

    # The core's other classes are those that CRuby writes in C.
    def self.type_of_instances(klass)
      return T_OBJECT if Primitive.same?(klass, BasicObject)

      Lists.each(Mixins.ancestors(klass)) do |each|
        type = TYPES_BY_CLASS[Primitive.module_name(each)]
        return type if type
      end
      T_DATA
    end

    def self.refuse_type(value, expected) = raise(Errors.wrong_type(value, expected))

    #: (VALUE, int) -> never
    def self.rb_unexpected_type(value, type) = refuse_type(value, TYPE_NAMES[type])

    def self.to_text(value) = Convert.to_s(value)
    def self.to_string(value) = Convert.to_str(value)
    def self.try_string(value) = Convert.try_str(value)
    def self.try_array(value) = Convert.try_ary(value)
    def self.try_hash(value) = Convert.try_hash(value)
    def self.to_integer(value) = Convert.to_int(value)
    def self.to_hash(value) = Convert.to_hash(value)
    def self.to_symbol(value) = Convert.to_sym(value)
    def self.responds?(object, name, includes_private) = Convert.responds?(object, name, includes_private)

    def self.rb_to_float(value) = Convert.to_float(value)
    def self.rb_check_to_int(value) = rb_check_to_integer(value, :to_int)
    def self.rb_check_to_float(value) = (Convert.try_convert(value, Float, :to_f) if Primitive.kind_of?(value, Numeric))
    def self.rb_Array(value) = Kernel.Array(value)
    def self.rb_Float(value) = Kernel.Float(value)
    def self.rb_Hash(value) = Kernel.Hash(value)
    def self.rb_Integer(value) = Kernel.Integer(value)
    def self.rb_String(value) = Kernel.String(value)

    #: (VALUE, name) -> VALUE
    def self.rb_check_to_integer(value, method)
      result = Primitive.integer?(value) ? value : Convert.check_call(value, method)
      result if Primitive.integer?(result)
    end

    def self.refuse_conversion(value, type_name, method, result)
      source = Convert.class_name(value)
      unless Primitive.undefined?(result)
        raise TypeError, "can't convert #{source} to #{type_name} (#{source}##{method} gives #{Convert.class_name(result)})"
      end

      raise TypeError, Errors.no_conversion(value, Object, method).message.delete_suffix("Object") + type_name
    end

    def self.try_call(value, method) = Convert.check_call(value, method)

    #: (VALUE, ID, values) -> VALUE
    def self.rb_check_funcall(receiver, name, arguments) = Convert.check_call(receiver, name, *arguments)

    def self.rb_inspect(value) = Convert.inspect(value)
    def self.rb_any_to_s(value) = Convert.any_to_s(value)
    def self.rb_obj_id(object) = Primitive.object_id(object)
    def self.rb_memory_id(object) = Primitive.object_id(object)
    def self.rb_hash(value) = Primitive.hash_code(value)

    # Kernel's own method, whatever the object's class has under that name.
    def self.as_kernel(name, object, *arguments)
      Primitive.method_call(Primitive.method_find_original(Kernel, name), object, arguments, nil, nil)
    end

    def self.rb_obj_dup(object) = as_kernel(:dup, object)
    def self.rb_obj_clone(object) = as_kernel(:clone, object)
    def self.rb_obj_init_copy(copy, original) = as_kernel(:initialize_copy, copy, original)
    def self.rb_obj_method(object, name) = as_kernel(:method, object, name)
    def self.rb_obj_instance_variables(object) = Primitive.visible_ivar_names(object)
    def self.rb_obj_remove_instance_variable(object, name) = as_kernel(:remove_instance_variable, object, name)
    #: (values, VALUE) -> VALUE
    def self.rb_obj_singleton_methods(arguments, object) = as_kernel(:singleton_methods, object, *arguments)
    #: (VALUE, ID) -> int
    def self.rb_obj_method_arity(object, name) = rb_mod_method_arity(Primitive.dispatch_class(object), name)
    #: (VALUE, VALUE) -> void
    def self.rb_check_copyable(copy, _original) = Primitive.check_frozen(copy)

    #: (values, VALUE, block) -> VALUE
    def self.rb_obj_instance_eval(arguments, object, &block)
      Execution.check_eval_arguments(arguments, block)
      block ? Execution.in_instance(object, block, [object], nil) : Evaluation.in_instance(object, *arguments)
    end

    #: (values, VALUE, block) -> VALUE
    def self.rb_obj_instance_exec(arguments, object, &block) = Execution.in_instance(object, block, arguments, nil)

    HIDDEN_PREFIX = "@%c:"
    # The core's names for what CRuby keeps in hidden variables.
    CORE_VARIABLES = { mesg: :@__message, bt: :@__backtrace, cause: :@__cause }.freeze

    def self.hidden_variable(name) = CORE_VARIABLES[name] || Primitive.symbol_from_string("#{HIDDEN_PREFIX}#{name}")
    def self.own_variable?(name) = !Primitive.hidden_name?(name) || name.start_with?(HIDDEN_PREFIX)
    def self.own_variables(object) = Primitive.ivar_names(object).select { |name| own_variable?(name) }

    def self.variable_names(object)
      names = own_variables(object).map { |name| name.name.delete_prefix(HIDDEN_PREFIX).to_sym }
      return names unless Primitive.kind_of?(object, Exception)

      [:mesg, :bt, *(:cause if object.cause), *names]
    end

    # An exception makes its backtrace when that is first asked for.
    def self.unmade_backtrace(object) = (object.__backtrace if Primitive.kind_of?(object, Exception))

    #: (VALUE, VALUE) -> void
    def self.rb_copy_generic_ivar(copy, original)
      Primitive.check_frozen(copy)
      rb_free_generic_ivar(copy)
      own_variables(original).each { |name| Primitive.ivar_set(copy, name, Primitive.ivar_get(original, name)) }
    end

    #: (VALUE) -> void
    def self.rb_free_generic_ivar(object) = own_variables(object).each { |name| Primitive.ivar_remove(object, name) }

    def self.rb_obj_is_method(value) = Primitive.kind_of?(value, Method) || Primitive.kind_of?(value, UnboundMethod)
    #: (values, VALUE, block) -> VALUE
    def self.rb_method_call(arguments, method, &) = method.call(*arguments, &)
    #: (values, VALUE, VALUE) -> VALUE
    def self.rb_method_call_with_block(arguments, method, block) = method.call(*arguments, &block)
    #: (values, VALUE, bool, block) -> VALUE
    def self.rb_method_call_kw(arguments, method, has_keywords, &) = method.call(*with_keywords(arguments, has_keywords), &)

    #: (values, VALUE, VALUE, bool) -> VALUE
    def self.rb_method_call_with_block_kw(arguments, method, block, has_keywords)
      method.call(*with_keywords(arguments, has_keywords), &block)
    end

    #: (VALUE) -> int
    def self.rb_proc_arity(proc) = proc.arity
    def self.rb_proc_lambda_p(proc) = proc.lambda?

    def self.rb_sym_to_s(symbol) = Primitive.string_copy(Primitive.symbol_name(symbol))
    def self.rb_sym_to_proc(symbol) = Primitive.symbol_proc(symbol)
    def self.rb_sym_all_symbols = Symbol.all_symbols
    #: (ID) -> ID
    def self.rb_id_attrset(name) = name.end_with?("=") ? name : :"#{name}="
    #: (ID) -> bool
    def self.rb_is_const_id(name) = Names.constant?(name)
    #: (ID) -> bool
    def self.rb_is_local_id(name) = Evaluation.variable_name?(name)
    #: (ID) -> bool
    def self.rb_is_instance_id(name) = Primitive.sigil_name?(name, 1)
    #: (ID) -> bool
    def self.rb_is_class_id(name) = Primitive.sigil_name?(name, 2)
    #: (ID) -> bool
    def self.rb_is_global_id(name) = name.start_with?("$") && Symbols.global?(name.name)
    #: (ID) -> bool
    def self.rb_is_attrset_id(name) = Members.writer_name?(name)
    #: (ID) -> bool
    def self.rb_is_junk_id(name) = name.end_with?("?", "!") && Symbols.simple_key?(name)
    #: (name) -> bool
    def self.rb_symname_p(name) = !Symbols.inspect(name).start_with?(':"')

    #: (VALUE, VALUE) -> VALUE
    def self.rb_marshal_dump(value, port) = Primitive.nil?(port) ? Marshal.dump(value) : Marshal.dump(value, port)
    def self.rb_marshal_load(port) = Marshal.load(port)

    def self.rb_define_finalizer(object, finalizer) = ObjectSpace.define_finalizer(object, finalizer)
    def self.rb_undefine_finalizer(object) = ObjectSpace.undefine_finalizer(object)
    #: (VALUE, VALUE) -> void
    def self.rb_gc_copy_finalizer(copy, original) = Finalizers.copy(copy, original)

    def self.collect = GC.start
    def self.rb_gc_enable = GC.enable
    def self.rb_gc_disable = GC.disable
    def self.rb_gc_latest_gc_info(key) = GC.latest_gc_info(key)
    #: (VALUE) -> size_t
    def self.rb_gc_stat(key) = Primitive.symbol?(key) ? GC.stat(key) : GC.stat(key) && 0
  end
end
