# autoload: Internal::Signatures
module Internal
  # What a Method says of its parameters. The core's methods are described as C functions are, with no names, except
  # for those that CRuby too writes in Ruby. Test doubles check calls against the keywords that those declare.
  module Signatures
    COLLECTION = "full_mark: immediate_mark: immediate_sweep:"
    POP = "non_block= timeout:"

    # An optional parameter ends in `=`. The core's aliases go by the name in their `def`.
    DECLARED = {
      "Array#fetch_values" => "*indexes &block", "Array#first" => "n=", "Array#last" => "n=",
      "Array#pack" => "fmt buffer:", "Array#sample" => "n= random:", "Array#shuffle" => "random:",
      "Array#shuffle!" => "random:", "Enumerable#to_set" => "*args &block",
      "Hash#initialize" => "ifnone= capacity: &block",
      "Dir#initialize" => "name encoding:", "Dir.[]" => "*args base: sort:", "Dir.open" => "name encoding: &block",
      "Dir.glob" => "pattern _flags= flags: base: sort:",
      "GC#garbage_collect" => COLLECTION, "GC.start" => COLLECTION, "ObjectSpace.garbage_collect" => COLLECTION,
      "GC.config" => "hash=", "GC.measure_total_time=" => "flag", "GC.stat" => "hash_or_key=", "GC.stress=" => "flag",
      "IO#read_nonblock" => "len buf= exception:", "IO#readline" => "sep= limit= chomp:",
      "IO#write_nonblock" => "buf exception:",
      "Integer#ceildiv" => "other", "NilClass#rationalize" => "eps=",
      "Kernel#clone" => "freeze:", "Kernel#Float" => "arg exception:", "Kernel#Integer" => "arg base= exception:",
      "Kernel#Pathname" => "path", "Kernel#pp" => "*objs", "Kernel#warn" => "*msgs uplevel: category:",
      "Marshal.load" => "source proc= freeze:",
      "String#unpack" => "fmt offset:", "String#unpack1" => "fmt offset:",
      "Thread::ConditionVariable#wait" => "mutex timeout=", "Thread::Mutex#sleep" => "timeout=",
      "Thread::Queue#pop" => POP, "Thread::SizedQueue#pop" => POP,
      "Thread::SizedQueue#push" => "object non_block= timeout:",
      "Time#initialize" => "year= mon= mday= hour= min= sec= zone= in: precision:",
      "Time.at" => "time subsec= unit= in:", "Time.now" => "in:"
    }.freeze

    def self.parameters(method) = declared(method) || Parameters.list(method, true)

    def self.arity(method)
      list = declared(method) or return Parameters.method_arity(method)
      required = list.count { |kind, _name| kind == :req }
      required == list.count { |kind, _name| kind != :block } ? required : -required - 1
    end

    def self.declared(method)
      return [%i[req _]] if struct_writer?(method)

      code = Primitive.callable_code(method)
      return unless code && Primitive.code_is_core(code) && Primitive.code_kind(code) == Frames::METHOD

      DECLARED[Backtrace.method_label(code)]&.split&.map { |text| parameter(text) }
    end

    def self.struct_writer?(method)
      Primitive.method_kind(method) == Methods::WRITER && Primitive.hidden_name?(Primitive.method_data(method)) &&
        Primitive.module_inherits(Primitive.method_owner(method), Struct)
    end

    def self.parameter(text)
      kind = { "*" => :rest, "&" => :block }[text[0]] || { "=" => :opt, ":" => :key }[text[-1]] || :req
      [kind, text.delete("*&=:").to_sym]
    end
  end
end
