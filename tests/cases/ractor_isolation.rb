# What a Ractor other than the main one may touch.
Warning[:experimental] = false
Thread.report_on_exception = false

def try(label, &b)
  r = begin; Ractor.new(&b).value; rescue Ractor::RemoteError => e; [e.cause.class, e.cause.message]; end
  puts "#{label}: #{r.inspect}"
end
$g = 1
class C
  @n = 1; @s = +"x"; @@n = 1; @@s = +"x"
  S = +"x"; F = "x".freeze
  class << self
    attr_accessor :n, :s
    def gs = @s
    def gn = @n
    def sn = @n = 2
    def ds = defined?(@s)
    def cn = @@n
    def cs = @@s
    def cw = @@n = 3
    def cd = defined?(@@n)
    def cu = @@unknown
  end
  define_method(:dm) { 1 }
  define_method(:sm, &Ractor.shareable_proc { 2 })
  def k = S
end
TOP = [+"a"]
module M; X = +"x"; end
class D; include M; end
try(:gget) { $g }
try(:gset) { $g = 2 }
try(:gunset) { $nothing }
try(:gdef) { defined?($g) }
try(:galias) { alias $h $g }
try(:gvars) { global_variables.size > 0 }
%w[$stdout $stderr $stdin $> $VERBOSE $-v $-w $-W $DEBUG $-d $~ $_ $! $@ $0 $* $$ $? $: $" $, $/ $\\ $; $. $< $FILENAME $-0 $-a $-l $-p $-i $-F $-I $= $& $1 $PROGRAM_NAME].each { |n| eval "try(#{n.dump}) { #{n}; 1 }" }
try(:verbose) { $VERBOSE = nil; $VERBOSE }
p $VERBOSE
try(:so) { [$stdout.inspect, $stdout.sync, $stdout.fileno, $stderr.inspect, $stdin.inspect] }
try(:iv) { C.gn }
try(:ivs) { C.gs }
try(:ivw) { C.sn }
try(:ivd) { C.ds }
try(:attr) { C.s }
try(:attrn) { C.n }
try(:attrw) { C.n = 1 }
try(:ivg) { C.instance_variable_get(:@s) }
try(:ivset) { C.instance_variable_set(:@z, 1) }
try(:ivrem) { C.remove_instance_variable(:@n) }
try(:ivl) { C.instance_variables }
try(:own) { Class.new { @a = 1 }; 1 }
try(:cn) { C.cn }
try(:cs) { C.cs }
try(:cw) { C.cw }
try(:cd) { C.cd }
try(:cu) { C.cu }
try(:cvg) { C.class_variable_get(:@@n) }
try(:cvs) { C.class_variable_set(:@@q, 1) }
try(:cvd) { C.class_variable_defined?(:@@n) }
try(:cvr) { C.class_variables }
try(:k) { C::S }
try(:kf) { C::F }
try(:kl) { C.new.k }
try(:top) { TOP }
try(:inh) { D::X }
try(:kg) { C.const_get(:S) }
try(:kd) { defined?(C::S) }
try(:kset) { C.const_set(:A, +"x") }
try(:kset2) { C.const_set(:B, 1) }
try(:kset3) { C::Z = [] }
%w[ARGV ENV ARGF STDIN RUBY_VERSION RUBY_DESCRIPTION RUBY_PLATFORM TOPLEVEL_BINDING Encoding::UTF_8 File::SEPARATOR Float::INFINITY Complex::I File::NULL ThreadGroup::Default RUBY_COPYRIGHT RUBY_ENGINE RUBY_RELEASE_DATE RUBY_REVISION RUBY_ENGINE_VERSION File::PATH_SEPARATOR].each { |n| eval "try(#{n.dump}) { #{n}; 1 }" }
try(:dm) { C.new.dm }
try(:sm) { C.new.sm }
try(:owndm) { c = Class.new { define_method(:x) { 5 } }; c.new.x }
Ractor.new { C.define_method(:other) { 1 } }.join
begin; p C.new.other; rescue => e; p e; end
try(:thread) { Thread.new { $g }.value }
try(:req) { require "set"; require "ostruct"; require "time"; require "json"; JSON.generate([1]) }
autoload :Shellwords, "shellwords"
try(:autoload) { Shellwords.escape("a b") }

# Hot code is checked too, and the main Ractor is as free as before.
def total = (1..2000).sum { $g + C::S.size + C.gs.size }
p total
try(:hot) { total }
events = []
TracePoint.new(:call) { events << it.method_id }.enable { C.gs }
p events, total
try(:after_tracing) { C.gs }
