/* Calls from compiled code back into CRuby, their caches, and the accounts that tell whether compiling pays. */
#include "support.h"

#include "collections.h"
#include "ticker.h"

#define MOST_WAYS 32
#define FREQUENT 1000
/* For the frames of compiled code beyond the window, and for raising. */
#define STACK_MARGIN (2 * STACK_WINDOW)

/* In nanoseconds: how much more each costs than under YJIT, and how much an entry may lose or have saved up. */
#define COST_OF_C_CALL 15
#define COST_OF_YIELD 18
#define COST_OF_THUNK 30
#define COST_OF_FRAGMENT 70
#define MOST_DEBT (5 * TICK_NANOSECONDS)
#define MOST_SAVINGS (100 * TICK_NANOSECONDS)

volatile uintptr_t stack_window;
Entry *running_entry;
VALUE characters[3][128];

static VALUE bridge;
static long version = 1, connected_at;
static bool has_caches = true, is_broken; /* the sites are cleared before their first use */
static bool are_caches_suspect;

void suspect_caches(void) {
  __atomic_store_n(&are_caches_suspect, true, __ATOMIC_SEQ_CST);
  stack_window = 0;
}

static VALUE ask(const char *name, int count, const VALUE *values) {
  Entry *entry = running_entry;
  VALUE answer = rb_funcallv(bridge, rb_intern(name), count, values);
  running_entry = entry;
  return answer;
}

static void connect_core(void) {
  long asked_at = version;
  VALUE classes = ask("intact_classes", 0, NULL);
  if (asked_at != version) return;
  for (long index = 0; index < counts.intact; index++) intact[index] = RARRAY_AREF(classes, index);
  connected_at = version;
}

static __attribute__((noinline)) bool is_stack_low(void) {
  char *margin = __builtin_alloca(STACK_MARGIN);
  __asm__ volatile("" : : "r"(margin));
  return ruby_stack_check();
}

static void judge(Entry *entry) {
  if (entry->balance >= -MOST_DEBT) return;
  entry->balance = 0;
  ask("retire", 1, (VALUE[]){LONG2NUM(entry - entries)});
}

/* A tick is a sample: one that falls in compiled code, and not in the collector, is taken to have saved its share. */
void attend(bool is_in_compiled_code) {
  Entry *entry = running_entry;
  if (ticker_take()) {
    static size_t collections;
    bool has_saved = is_in_compiled_code && collections == rb_gc_count();
    collections = rb_gc_count();
    if (has_saved && entry->balance < MOST_SAVINGS) entry->balance += entry->share * TICK_NANOSECONDS;
    judge(entry);
    rb_thread_check_ints();
    running_entry = entry;
  }
  if (__atomic_exchange_n(&are_caches_suspect, false, __ATOMIC_SEQ_CST)) ask("check_operators", 0, NULL);
  while (connected_at != version) connect_core();
  if (is_broken) ask("raise_broken", 0, NULL);
  if (is_stack_low()) rb_raise(rb_eSysStackError, "stack level too deep");
  ticker_watch(&stack_window, (uintptr_t)__builtin_frame_address(0) - STACK_WINDOW / 2);
}

static Entry *leave(long cost) {
  poll_in_loop();
  Entry *entry = running_entry;
  entry->calls_back++;
  entry->balance -= cost;
  return entry;
}

/* Nothing tells when an ordinary object's singleton class changes. */
static bool is_watched(VALUE receiver, VALUE klass) {
  return !RB_FL_TEST_RAW(klass, RUBY_FL_SINGLETON) || is_module(receiver) || receiver == literals[0];
}

/* The name is that which `send` was given, or else false. */
static int target_for(Site *site, VALUE receiver, VALUE name) {
  VALUE klass = CLASS_OF(receiver);
  for (int index = 0; index < site->way_count; index++) {
    const Way *way = &site->ways[index];
    if (way->name == name && way->klass == klass) return (site->last = *way).target;
  }
  if (site->way_count == MOST_WAYS || !is_watched(receiver, klass)) return TARGET_RUBY;
  long asked_at = version;
  VALUE answer = ask("resolve", 4, (VALUE[]){LONG2NUM(site - sites), klass, receiver, name});
  if (!site->ways) site->ways = ALLOC_N(Way, MOST_WAYS);
  site->name = SYM2ID(RARRAY_AREF(answer, 0));
  if (asked_at != version || site->way_count == MOST_WAYS) return TARGET_RUBY;
  has_caches = true;
  VALUE detail = rb_ary_entry(answer, 2);
  if (SYMBOL_P(detail)) site->attribute.name = SYM2ID(detail);
  site->last = (Way){klass, name, FIX2INT(RARRAY_AREF(answer, 1)), FIXNUM_P(detail) ? FIX2INT(detail) : 0};
  site->ways[site->way_count++] = site->last;
  int target = site->last.target;
  if (target == TARGET_MEMBER && holds_members_inside(klass)) site->record = klass, site->member = site->last.member;
  return target;
}

static int target_of(Site *site, VALUE receiver) {
  return CLASS_OF(receiver) == site->last.klass ? site->last.target : target_for(site, receiver, Qfalse);
}

int target_by_name(Site *site, VALUE receiver, VALUE name) {
  return SYMBOL_P(name) ? target_for(site, receiver, name) : TARGET_RUBY;
}

static ID thunk_of(Site *site) {
  if (!site->thunk) site->thunk = SYM2ID(ask("thunk_at", 1, (VALUE[]){LONG2NUM(site - sites)}));
  return site->thunk;
}

VALUE run_thunk(Site *site, VALUE self, int count, const VALUE *values) {
  Entry *entry = leave(COST_OF_THUNK);
  VALUE result = rb_funcallv(self, thunk_of(site), count, values);
  resume(entry);
  return result;
}

typedef struct DirectCall {
  ID name;
  int count;
  const VALUE *values;
} DirectCall;

static VALUE call_directly(VALUE data) {
  const DirectCall *call = (DirectCall *)data;
  return rb_funcallv(call->values[0], call->name, call->count - 1, call->values + 1);
}

static VALUE raise_at_site(VALUE site, VALUE error) { return ask("raise_at", 2, (VALUE[]){site, error}); }

VALUE send_from(Site *site, VALUE self, int count, const VALUE *values) {
  int target = target_of(site, values[0]);
  if (target == TARGET_MEMBER) {
    VALUE member = tag(site->last.member);
    if (count == 1) return rb_struct_aref(values[0], member);
    if (is_thawed(values[0])) return rb_struct_aset(values[0], member, values[1]);
  }
  if (target == TARGET_ATTRIBUTE) {
    if (count == 1) return read_field(values[0], &site->attribute, true);
    if (write_field(values[0], &site->attribute, values[1], true)) return values[1];
  }
  if (target != TARGET_C && target != TARGET_BUILT_IN) return run_thunk(site, self, count, values);
  /* A thunk gives the best backtrace, which is worth its price until the call is frequent. */
  if (site->calls < FREQUENT) return site->calls++, run_thunk(site, self, count, values);
  Entry *entry = leave(COST_OF_C_CALL);
  DirectCall call = {site->name, count, values};
  VALUE result = rb_rescue2(call_directly, (VALUE)&call, raise_at_site, tag(site - sites), rb_eException, (VALUE)0);
  resume(entry);
  return result;
}

VALUE yield_to_host(int count, const VALUE *values) {
  Entry *entry = leave(COST_OF_YIELD);
  VALUE result = rb_yield_values2(count, values);
  resume(entry);
  return result;
}

typedef struct Fragment {
  VALUE self;
  ID thunk;
  int count;
  const VALUE *values;
  bool with_block;
} Fragment;

static VALUE call_fragment(VALUE data) {
  const Fragment *call = (Fragment *)data;
  if (!call->with_block) return rb_funcallv(call->self, call->thunk, call->count, call->values);
  /* The function that passes the block on calls only public methods. */
  VALUE values[call->count + 1];
  values[0] = ID2SYM(call->thunk);
  MEMCPY(values + 1, call->values, VALUE, call->count);
  return rb_funcall_passing_block(call->self, rb_intern("__send__"), call->count + 1, values);
}

VALUE run_fragment(Site *site, VALUE self, int count, const VALUE *values, bool with_block, int *unwinding) {
  Entry *entry = leave(COST_OF_FRAGMENT);
  Fragment call = {self, thunk_of(site), count, values, with_block};
  VALUE result = rb_protect(call_fragment, (VALUE)&call, unwinding);
  if (!*unwinding) resume(entry);
  return result;
}

static VALUE give_error(VALUE unused, VALUE error) { return (void)unused, error; }

static int run_pair(VALUE key, VALUE value, VALUE data) {
  Part *part = (Part *)data;
  return (part->ending = part->body(part->variables, key, value)) ? ST_STOP : ST_CONTINUE;
}

static VALUE run_body(VALUE data) {
  if (NIL_P(((Part *)data)->hash)) run_pair(Qnil, Qnil, data);
  else rb_hash_foreach(((Part *)data)->hash, run_pair, data);
  return Qnil;
}

VALUE run_part(Part *part) {
  Entry *entry = running_entry;
  VALUE error = rb_rescue2(run_body, (VALUE)part, give_error, Qnil, rb_eException, (VALUE)0);
  resume(entry);
  return error;
}

VALUE result_of_stopped_loop(VALUE error) {
  if (!RTEST(rb_obj_is_kind_of(error, rb_eStopIteration))) rb_exc_raise(error);
  return rb_funcallv(error, rb_intern("result"), 0, NULL);
}

int find_target(Site *site, VALUE receiver, int count) {
  int target = target_of(site, receiver);
  int index = target >= TARGET_OWN ? target - TARGET_OWN : target == TARGET_ATTRIBUTE ? count : MOST_EXPECTED;
  if (index < MOST_EXPECTED) site->expected[index] = site->last.klass;
  if (target == TARGET_BUILT_IN) site->built_in = site->last.klass;
  return target;
}

/* The thunk tells whether the constant is defined, since what `const_missing` gives may differ each time. */
VALUE find_constant(Site *site, VALUE self) {
  long asked_at = version;
  unsigned long long state = CONSTANT_STATE;
  VALUE answer = run_thunk(site, self, 0, NULL), value = RARRAY_AREF(answer, 1);
  if (asked_at == version && RTEST(RARRAY_AREF(answer, 0))) {
    has_caches = true;
    site->constant = value;
    site->constant_state = state;
  }
  return value;
}

/* The methods that bridge.rb uses. */

static VALUE forget(VALUE self, VALUE has_lost_operators) {
  version++;
  is_broken = RTEST(has_lost_operators);
  stack_window = 0;
  MEMZERO(intact, VALUE, counts.intact);
  for (long index = 0; has_caches && index < counts.sites; index++) {
    Site *site = &sites[index];
    MEMZERO(site->expected, VALUE, MOST_EXPECTED);
    site->built_in = site->record = site->last.klass = site->way_count = 0;
    site->constant = Qundef;
  }
  has_caches = false;
  return self;
}

static VALUE keep_literals(VALUE self, VALUE list) {
  for (long index = 0; index < counts.literals; index++) {
    rb_gc_register_mark_object(literals[index] = RARRAY_AREF(list, index));
  }
  for (Field *field = fields; field < fields + counts.fields; field++) field->name = SYM2ID(literals[field->name]);
  return self;
}

/* It counts, since threads may overlap. */
static VALUE hush(VALUE self, VALUE change) {
  static long depth;
  static VALUE verbose;
  if (depth == 0) verbose = ruby_verbose;
  depth += FIX2LONG(change);
  ruby_verbose = depth == 0 ? verbose : Qnil;
  return self;
}

static VALUE calls_back(VALUE self, VALUE index) { return (void)self, LONG2NUM(entries[NUM2LONG(index)].calls_back); }

static VALUE list_tallies(VALUE self) {
  VALUE list = rb_ary_new();
  for (long index = 0; index < counts.tallies; index++) rb_ary_push(list, LONG2NUM(tallies[index]));
  return (void)self, list;
}

static void mark_caches(void *unused) {
  (void)unused;
  for (long index = 0; index < counts.intact; index++) rb_gc_mark(intact[index]);
  for (Site *site = sites; site < sites + counts.sites; site++) {
    rb_gc_mark(site->constant);
    for (int way = 0; way < site->way_count; way++) rb_gc_mark(site->ways[way].klass), rb_gc_mark(site->ways[way].name);
  }
}

VALUE lend_character(int encoding, char byte) {
  VALUE character = rb_obj_freeze(rb_enc_str_new(&byte, 1, rb_enc_from_index(encoding)));
  rb_gc_register_mark_object(character);
  return characters[encoding][(int)byte] = character;
}

static bool has_known_representations(void) {
  const double samples[] = {0.0, -1.5, 3.25, 0x1.8p-255, 0x1.fp256};
  for (size_t index = 0; index < sizeof samples / sizeof *samples; index++) {
    VALUE made = DBL2NUM(samples[index]);
    if (made != box_real(samples[index]) || flonum_value(made) != samples[index]) return false;
  }
  return rb_ascii8bit_encindex() == BINARY && rb_utf8_encindex() == UTF_8 && rb_usascii_encindex() == US_ASCII;
}

void define_support(VALUE module) {
  static const rb_data_type_t type = {.wrap_struct_name = "pyrope", .function = {.dmark = mark_caches}};
  if (!has_known_representations()) rb_raise(rb_eLoadError, "Pyrope does not know how this Ruby keeps its values");
  rb_gc_register_mark_object(bridge = module);
  rb_gc_register_mark_object(TypedData_Wrap_Struct(0, &type, &bridge));
  rb_define_singleton_method(module, "forget", forget, 1);
  rb_define_singleton_method(module, "keep_literals", keep_literals, 1);
  rb_define_singleton_method(module, "calls_back", calls_back, 1);
  rb_define_singleton_method(module, "hush", hush, 1);
  rb_define_singleton_method(module, "tallies", list_tallies, 0);
  define_hooks(module);
  define_fields();
  define_entries(module);
}
