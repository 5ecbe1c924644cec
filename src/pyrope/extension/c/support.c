/* Calls from compiled code back into CRuby, side exits, and the accounts that tell whether compiling pays. */
#include "support.h"

#include <time.h>

#include "ticker.h"

#define MOST_WAYS 32
#define FREQUENT 1000
#define STATE_OF_RAISING 6 /* as `rb_protect` gives it */
/* For the frames of compiled code beyond the window, and for raising. */
#define STACK_MARGIN (2 * STACK_WINDOW)

/* In nanoseconds: how much more each costs than under YJIT, and how much an entry may lose or have saved up. */
#define COST_OF_DECLINING 10
#define COST_OF_C_CALL 15
#define COST_OF_YIELD 18
#define COST_OF_THUNK 30
#define COST_OF_MAKING 100
#define COST_OF_BLOCK_CALL 100
#define COST_OF_EXIT 1000
#define COST_OF_LINKING 100000
#define SAVING_PER_TICK (TICK_NANOSECONDS / 2)
#define MOST_DEBT (2 * TICK_NANOSECONDS)
#define MOST_SAVINGS (100 * TICK_NANOSECONDS)

volatile uintptr_t stack_window;
Entry *running_entry;
long generation;
unsigned long long linked_constant_state;
struct Abnormality abnormal;
VALUE bridge;

static VALUE deferred_state; /* of an interrupt; CRuby keeps the rest, for as long as no Ruby runs */
static VALUE chilled_flags, foundations;
static long version = 1, linked_at;
static bool are_caches_suspect;

void suspect_caches(void) {
  __atomic_store_n(&are_caches_suspect, true, __ATOMIC_SEQ_CST);
  stack_window = 0;
}

static VALUE ask(const char *name, int count, const VALUE *values) { return rb_funcallv(bridge, rb_intern(name), count, values); }

/* Unlike `raise`, these call no method of the error's. */
static VALUE jump_again(VALUE self, VALUE state) { (void)self, rb_jump_tag(FIX2INT(state)); }
static VALUE raise_again(VALUE self, VALUE error) { return rb_set_errinfo(error), jump_again(self, box_fixnum(STATE_OF_RAISING)); }

/* Linking */

bool is_like(const Class *model, VALUE klass) {
  for (int index = 0; index < MOST_LIKES && model->likes[index]; index++) {
    if (model->likes[index] == klass) return true;
  }
  return false;
}

static VALUE forget(VALUE self) {
  version++;
  stack_window = 0;
  return self;
}

/* `members` has the class or false, and then its likes. Tells whether one of the earlier ones is gone. */
static bool link_class(Class *model, VALUE members) {
  Class old = *model;
  *model = (Class){.exact = RTEST(rb_ary_entry(members, 0)) ? RARRAY_AREF(members, 0) : Qundef};
  for (long index = 1; index < RARRAY_LEN(members) && index <= MOST_LIKES; index++) model->likes[index - 1] = RARRAY_AREF(members, index);
  bool has_lost = is_heap(old.exact) && old.exact != model->exact;
  for (int index = 0; index < MOST_LIKES; index++) has_lost |= old.likes[index] && old.likes[index] != model->likes[index];
  return has_lost;
}

/* Given a module, CRuby would cache an entry that compaction then loses. */
static VALUE is_basic(VALUE self, VALUE klass, VALUE name) { return (void)self, Check_Type(klass, T_CLASS), box_bool(rb_method_basic_definition_p(klass, SYM2ID(name))); }

/* linking.rb cannot be believed while one of the methods that it is written with has been replaced. */
static bool has_sound_foundations(void) {
  for (long index = 0; index < RARRAY_LEN(foundations); index += 2) {
    if (!RTEST(is_basic(bridge, RARRAY_AREF(foundations, index), RARRAY_AREF(foundations, index + 1)))) return false;
  }
  return true;
}

static void unlink_functions(void) {
  memset(is_valid, false, counts.functions);
  generation++, linked_at = version, linked_constant_state = CONSTANT_STATE;
}

static void link_functions(void) {
  if (!has_sound_foundations()) return unlink_functions();
  long asked_at = version;
  unsigned long long state = CONSTANT_STATE;
  VALUE answer = ask("link", 1, (VALUE[]){LONG2NUM(generation)}), members = RARRAY_AREF(answer, 0), verdicts = RARRAY_AREF(answer, 1);
  if (asked_at != version) return;
  for (long index = 0; index < counts.classes; index++) generation += link_class(&classes[index], RARRAY_AREF(members, index));
  for (long index = 0; index < counts.constants; index++) {
    VALUE value = from_ruby(RARRAY_AREF(RARRAY_AREF(answer, 2), index));
    generation += constants[index] != Qundef && constants[index] != value;
    constants[index] = value;
  }
  for (long index = 0; index < counts.functions; index++) {
    generation += is_valid[index] && !RTEST(RARRAY_AREF(verdicts, index));
    is_valid[index] = RTEST(RARRAY_AREF(verdicts, index));
  }
  for (Site *site = sites; site < sites + counts.sites; site++) site->built_in = site->attribute = site->last.klass = site->way_count = 0;
  for (long index = 0; index < counts.entries; index++) entries[index].declined = 0;
  linked_at = version;
  linked_constant_state = state;
}

/* Attention */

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

static VALUE take(VALUE *place) {
  VALUE value = *place;
  return *place = 0, value;
}

/* A tick is a sample: one that falls in compiled code, and not in the collector, is taken to have saved time. */
void attend(bool is_in_compiled_code) {
  Entry *entry = running_entry;
  if (deferred_state) rb_jump_tag(take(&deferred_state));
  if (ticker_take()) {
    static size_t collections;
    bool has_saved = is_in_compiled_code && collections == rb_gc_count();
    collections = rb_gc_count();
    if (has_saved && entry->balance < MOST_SAVINGS) entry->balance += SAVING_PER_TICK;
    judge(entry);
    rb_thread_check_ints();
  }
  if (__atomic_exchange_n(&are_caches_suspect, false, __ATOMIC_SEQ_CST)) version++;
  while (linked_at != version || linked_constant_state != CONSTANT_STATE) link_functions(), entry->balance -= COST_OF_LINKING;
  running_entry = entry;
  if (is_stack_low()) rb_raise(rb_eSysStackError, "stack level too deep");
  ticker_watch(&stack_window, (uintptr_t)__builtin_frame_address(0) - STACK_WINDOW / 2);
}

/* Calls back */

typedef struct Call Call;
struct Call {
  VALUE (*perform)(const Call *);
  Site *site;
  VALUE self;
  int count;
  const VALUE *values;
};

static VALUE perform_and_attend(VALUE data) {
  const Call *call = (const Call *)data;
  Entry *entry = running_entry;
  if (UNLIKELY(deferred_state)) attend(false);
  VALUE result = call->perform(call);
  running_entry = entry;
  if (UNLIKELY(needs_attention())) attend(false);
  return result;
}

/* As an Abnormality has it. */
static VALUE error_of(int state) {
  if (state != STATE_OF_RAISING) return state ? box_fixnum(state) : 0;
  VALUE error = rb_errinfo();
  return rb_set_errinfo(Qnil), error;
}

static ALWAYS_INLINE VALUE call_back(Frame *frame, const Call *call, long cost) {
  running_entry->balance -= cost;
  running_entry->calls_back += cost > 0;
  int state = 0;
  VALUE result = frame->clauses ? rb_protect(perform_and_attend, (VALUE)call, &state) : perform_and_attend((VALUE)call);
  if (LIKELY(!state && generation == frame->generation)) return result;
  if (state && state != STATE_OF_RAISING && !(frame->clauses & ENSURE)) rb_jump_tag(state);
  abnormal = (struct Abnormality){result, error_of(state)};
  return Qundef;
}

static VALUE perform_poll(const Call *unused) { return (void)unused, attend(true), Qnil; }
bool attend_at_poll(Frame *frame) { return call_back(frame, &(Call){.perform = perform_poll}, 0) != Qundef; }

static VALUE perform_stringify(const Call *call) { return rb_obj_as_string(call->self); }
VALUE stringify(Frame *frame, VALUE value) { return call_back(frame, &(Call){.perform = perform_stringify, .self = value}, COST_OF_C_CALL); }

static VALUE perform_thunk(const Call *call) {
  Site *site = call->site;
  if (!site->thunk) site->thunk = SYM2ID(ask("thunk_at", 1, (VALUE[]){LONG2NUM(site - sites)}));
  return rb_funcallv(call->self, site->thunk, call->count, call->values);
}

VALUE run_thunk(Frame *frame, Site *site, VALUE self, int count, const VALUE *values) {
  return call_back(frame, &(Call){perform_thunk, site, self, count, values}, COST_OF_THUNK);
}

typedef struct Making {
  Call call;
  int state;
  VALUE made;
} Making;

static VALUE perform_making(VALUE making) { return ((Making *)making)->made = perform_thunk(&((Making *)making)->call); }
static VALUE jump_with(VALUE state) { return jump_again(bridge, state); }
static VALUE make_while_unwinding(VALUE making) { return rb_ensure(jump_with, box_fixnum(((Making *)making)->state), perform_making, making); }

/* Compiled code cannot exit here, so an interrupt that comes meanwhile waits for the next poll, call back or exit. */
VALUE make_in_ruby(Site *site, VALUE self, int count, const VALUE *values) {
  Making making = {{perform_thunk, site, self, count, values}, take(&deferred_state), 0};
  running_entry->balance -= COST_OF_MAKING;
  if (!making.state) rb_protect(perform_making, (VALUE)&making, &making.state);
  if (!making.state) return making.made;
  rb_protect(make_while_unwinding, (VALUE)&making, &making.state);
  if (!making.made) rb_jump_tag(making.state);
  deferred_state = making.state;
  stack_window = 0;
  return making.made;
}

static VALUE perform_yield(const Call *call) {
  if (call->self == HOST_BLOCK) return rb_yield_values2(call->count, call->values);
  return rb_proc_call_with_block(call->self, call->count, call->values, Qnil);
}

VALUE yield_to(Frame *frame, VALUE block, int count, const VALUE *values) {
  return call_back(frame, &(Call){perform_yield, NULL, block, count, values}, COST_OF_YIELD);
}

/* Nothing tells when an ordinary object's singleton class changes. */
static bool is_watched(VALUE receiver, VALUE klass) {
  return !RB_FL_TEST_RAW(klass, RUBY_FL_SINGLETON) || is_module(receiver) || receiver == literals[0];
}

static bool has_way(Site *site, VALUE klass) {
  if (LIKELY(site->last.klass == klass)) return true;
  for (int index = 0; index < site->way_count; index++) {
    if (site->ways[index].klass == klass) return site->last = site->ways[index], true;
  }
  return false;
}

bool has_built_in_way(Site *site, VALUE klass) { return has_way(site, klass) && site->last.target == TARGET_BUILT_IN && (site->built_in = klass); }

static VALUE perform_first_send(const Call *call) {
  Site *site = call->site;
  VALUE receiver = call->values[0], klass = CLASS_OF(receiver);
  if (site->way_count == MOST_WAYS || !is_watched(receiver, klass)) return perform_thunk(call);
  long asked_at = version;
  VALUE answer = ask("resolve", 2, (VALUE[]){LONG2NUM(site - sites), klass}), detail = rb_ary_entry(answer, 2);
  if (!site->ways) site->ways = ALLOC_N(Way, MOST_WAYS);
  site->name = SYM2ID(RARRAY_AREF(answer, 0));
  if (SYMBOL_P(detail)) site->field.name = SYM2ID(detail);
  Way way = {klass, FIX2INT(RARRAY_AREF(answer, 1)), is_fixnum(detail) ? FIX2INT(detail) : 0};
  if (asked_at == version && site->way_count < MOST_WAYS) site->ways[site->way_count++] = way;
  return perform_thunk(call);
}

static VALUE send_directly(VALUE data) {
  const Call *call = (const Call *)data;
  return rb_funcallv(call->values[0], call->site->name, call->count - 1, call->values + 1);
}

static VALUE raise_at_site(VALUE site, VALUE error) { return ask("raise_at", 2, (VALUE[]){site, error}); }

static VALUE perform_c_call(const Call *call) {
  return rb_rescue2(send_directly, (VALUE)call, raise_at_site, box_fixnum(call->site - sites), rb_eException, (VALUE)0);
}

VALUE send_from(Frame *frame, Site *site, VALUE self, int count, const VALUE *values) {
  VALUE receiver = values[0], klass = CLASS_OF(receiver);
  if (!has_way(site, klass)) return call_back(frame, &(Call){perform_first_send, site, self, count, values}, COST_OF_THUNK);
  int target = site->last.target;
  bool can_access = count == 1 || is_unfrozen(receiver);
  if (target == TARGET_MEMBER && can_access) {
    VALUE member = box_fixnum(site->last.member);
    return count == 1 ? rb_struct_aref(receiver, member) : rb_struct_aset(receiver, member, values[1]);
  }
  if (target == TARGET_ATTRIBUTE && can_access) {
    site->attribute = klass;
    return count == 1 ? read_field(receiver, &site->field) : (write_field(receiver, &site->field, values[1]), values[1]);
  }
  /* A thunk gives the best backtrace, which is worth its price until the call is frequent. */
  bool is_in_c = target == TARGET_C || target == TARGET_BUILT_IN;
  if (!is_in_c || (site->calls < FREQUENT && ++site->calls)) return run_thunk(frame, site, self, count, values);
  return call_back(frame, &(Call){perform_c_call, site, self, count, values}, COST_OF_C_CALL);
}

/* A virtual `self` is only looked at for its class, by a protected method. */
VALUE stand_in_for(VALUE klass) {
  static VALUE last = Qnil;
  if (NIL_P(last)) rb_gc_register_address(&last);
  return has_exact_class(last, klass) ? last : (last = rb_obj_alloc(klass));
}

/* Exits */

static long nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

/* What runs after an exit is taken to be half as fast as the source would be. */
static VALUE perform_exit(const Call *call) {
  Entry *entry = running_entry;
  long start = nanoseconds();
  VALUE result = ask(is_fixnum(call->values[3]) ? "resume_jump" : "resume", call->count, call->values);
  entry->balance -= word_min((nanoseconds() - start) / 2, MOST_DEBT / 4);
  return result;
}

static VALUE box_live(char kind, VALUE bits) {
  switch (kind) {
    case 'w': return box_word(bits);
    case 'f': return box_float(float_from_bits(bits));
    case 'b': return box_bool(bits);
    default: return to_ruby(as_proc(owned(bits)));
  }
}

VALUE run_exit(Frame *frame, const char *script, const VALUE *live) {
  char *kinds;
  long number = strtol(script, &kinds, 10);
  bool takes_error = *kinds == '*' || (*kinds == '!' && !is_fixnum(abnormal.error));
  if (abnormal.error && !takes_error) return Qundef;
  if (!abnormal.error) abnormal.error = error_of(take(&deferred_state));
  kinds += strspn(kinds, "!*");
  int count = strchr(kinds, ';') - kinds;
  VALUE values[count + 4];
  values[0] = box_fixnum(number), values[1] = frame->generation == generation ? Qnil : LONG2NUM(frame->generation);
  values[2] = take(&abnormal.result), values[3] = take(&abnormal.error);
  for (int position = 0; position < count; position++) values[position + 4] = box_live(kinds[position], live[position]);
  running_entry->exits++;
  running_entry->balance -= COST_OF_EXIT;
  return call_back(frame, &(Call){perform_exit, NULL, Qnil, count + 4, values}, 0);
}

VALUE decline(Entry *outer, VALUE self) {
  Entry *entry = running_entry;
  VALUE klass = CLASS_OF(self);
  entry->balance -= COST_OF_DECLINING;
  entry->declined_calls++;
  if (klass != entry->declined && is_watched(self, klass) && has_sound_foundations()) {
    entry->balance -= COST_OF_EXIT;
    entry->declined = klass;
    ask("meet_receiver", 2, (VALUE[]){LONG2NUM(entry - entries), klass});
  }
  if (outer) running_entry = outer;
  return bridge;
}

VALUE copy_literal(VALUE literal, bool is_chilled) {
  VALUE string = rb_str_resurrect(literal);
  if (is_chilled) RBASIC(string)->flags |= chilled_flags;
  return string;
}

VALUE new_environment(long size, VALUE outer, VALUE self) {
  VALUE environment = rb_ary_new_capa(size + 3);
  rb_ary_store(environment, size + 2, outer);
  rb_ary_store(environment, 0, self);
  return environment;
}

/* The methods that the bridge's Ruby uses. */

static VALUE copy(VALUE self, VALUE literal, VALUE is_chilled) { return (void)self, copy_literal(literal, RTEST(is_chilled)); }

/* It takes the size, the outer Environment and the first registers. */
static VALUE environment(int count, VALUE *values, VALUE self) {
  rb_check_arity(count, 2, UNLIMITED_ARGUMENTS);
  VALUE made = new_environment(NUM2LONG(values[0]), values[1], Qnil);
  for (int index = 2; index < count; index++) rb_ary_store(made, index - 2, values[index]);
  if (running_entry) running_entry->balance -= COST_OF_BLOCK_CALL;
  return (void)self, made;
}

/* Since 3.4 a literal, such as the sample, is "chilled": `+` copies it, and changing it may warn. */
static VALUE keep_literals(VALUE self, VALUE list, VALUE sample, VALUE methods) {
  rb_gc_register_mark_object(foundations = methods);
  for (long index = 0; index < counts.literals; index++) rb_gc_register_mark_object(literals[index] = RARRAY_AREF(list, index));
  for (Field *field = fields; field < fields + counts.fields; field++) field->name = field->name ? SYM2ID(literals[field->name]) : 0;
  for (long index = 0; index < counts.constants; index++) constants[index] = Qundef;
  if (RUBY_API_VERSION_CODE >= 30400) chilled_flags = RBASIC(sample)->flags & (RUBY_FL_USER2 | RUBY_FL_USER3);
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

static VALUE accounts(VALUE self, VALUE index) {
  const Entry *entry = &entries[NUM2LONG(index)];
  return (void)self, rb_ary_new_from_args(3, LONG2NUM(entry->calls_back), LONG2NUM(entry->exits), LONG2NUM(entry->declined_calls));
}

/* These do what the source's syntax does, whatever methods the application has changed. */
static VALUE allocate(VALUE self, VALUE klass) { return (void)self, rb_obj_alloc(klass); }
static VALUE freeze(VALUE self, VALUE object) { return (void)self, rb_obj_freeze(object); }
static VALUE text_of(VALUE self, VALUE value) { return (void)self, rb_obj_as_string(value); }
static VALUE class_of(VALUE self, VALUE value) { return (void)self, is_watched(value, CLASS_OF(value)) ? CLASS_OF(value) : Qnil; }
static VALUE is_plainly_allocated(VALUE self, VALUE klass, VALUE model) { return (void)self, box_bool(rb_get_alloc_func(klass) == rb_get_alloc_func(model)); }

/* The key is an index for a Struct or a Range, and else the name of an instance variable, which may be hidden. */
static VALUE part_of(VALUE self, VALUE object, VALUE key) {
  return (void)self, is_fixnum(key) ? range_part(object, unbox_fixnum(key)) : rb_ivar_get(object, SYM2ID(key));
}

static VALUE set_part(VALUE self, VALUE object, VALUE key, VALUE value) {
  return (void)self, is_fixnum(key) ? rb_struct_aset(object, key, value) : rb_ivar_set(object, SYM2ID(key), value);
}

static void mark_caches(void *unused) {
  (void)unused;
  rb_gc_mark(abnormal.result), rb_gc_mark(abnormal.error);
  rb_gc_mark_locations(&classes[0].exact, &classes[counts.classes].exact);
  rb_gc_mark_locations(constants, constants + counts.constants);
  for (long index = 0; index < counts.entries; index++) rb_gc_mark(entries[index].declined);
  for (Site *site = sites; site < sites + counts.sites; site++) {
    for (int way = 0; way < site->way_count; way++) rb_gc_mark(site->ways[way].klass);
  }
}

static int note_flags(VALUE key, VALUE hash, VALUE place) { return (void)key, *(VALUE *)place = RBASIC(hash)->flags, ST_STOP; }

static bool has_known_hash_flags(void) {
  VALUE hash = rb_eval_string("::Hash.new {}"), iterated = 0;
  rb_hash_aset(hash, Qnil, hash);
  rb_hash_foreach(hash, note_flags, (VALUE)&iterated);
  VALUE wanted = HAS_DEFAULT_PROC | IS_ITERATED;
  return (iterated & IS_ITERATED) && (RBASIC(hash)->flags & wanted) == HAS_DEFAULT_PROC && !(RBASIC(rb_hash_new())->flags & wanted);
}

/* It fills a Hash until that is large, with a deletion on the way. */
static bool finds_pairs(void) {
  VALUE made = rb_hash_new();
  Hash *hash = RBASIC(made);
  for (long count = 1; count <= 12; count++) {
    rb_hash_aset(made, box_fixnum(count), box_fixnum(-count));
    if (count % 4 == 3) rb_hash_delete(made, box_fixnum(count - 1));
    if (hash->flags & IS_LARGE_HASH && large_table(hash)->num_entries != RHASH_SIZE(made)) return false;
    long place = -1;
    for (long key = 1; key <= count; key++) {
      if (key % 4 == 2 && key < count) continue;
      if ((place = hash_next_place(hash, place)) < 0) return false;
      if (hash_key_at(hash, place) != box_fixnum(key) || hash_value_at(hash, place) != box_fixnum(-key)) return false;
    }
  }
  return hash->flags & IS_LARGE_HASH;
}

static bool has_known_representations(void) {
  const double samples[] = {0.0, -1.5, 3.25, 0x1.8p-255, 0x1.fp256};
  for (size_t index = 0; index < sizeof samples / sizeof *samples; index++) {
    VALUE made = DBL2NUM(samples[index]);
    if (made != box_float(samples[index]) || unbox_tagged_float(made) != samples[index]) return false;
  }
  return has_known_hash_flags() && rb_ascii8bit_encindex() == BINARY && rb_utf8_encindex() == UTF_8 && rb_usascii_encindex() == US_ASCII;
}

void define_support(VALUE module) {
  static const rb_data_type_t type = {.wrap_struct_name = "pyrope", .function = {.dmark = mark_caches}};
  if (!has_known_representations()) rb_raise(rb_eLoadError, "Pyrope does not know how this Ruby keeps its values");
  has_known_pairs = finds_pairs();
  rb_gc_register_mark_object(module);
  rb_gc_register_mark_object(TypedData_Wrap_Struct(0, &type, &bridge));
  rb_define_singleton_method(module, "forget", forget, 0);
  rb_define_singleton_method(module, "basic?", is_basic, 2);
  rb_define_singleton_method(module, "raise_again", raise_again, 1);
  rb_define_singleton_method(module, "jump_again", jump_again, 1);
  rb_define_singleton_method(module, "keep_literals", keep_literals, 3);
  rb_define_singleton_method(module, "accounts", accounts, 1);
  rb_define_singleton_method(module, "hush", hush, 1);
  rb_define_singleton_method(module, "copy_literal", copy, 2);
  rb_define_singleton_method(module, "environment", environment, -1);
  rb_define_singleton_method(module, "allocate", allocate, 1);
  rb_define_singleton_method(module, "frozen", freeze, 1);
  rb_define_singleton_method(module, "text_of", text_of, 1);
  rb_define_singleton_method(module, "watched_class_of", class_of, 1);
  rb_define_singleton_method(module, "allocates_like?", is_plainly_allocated, 2);
  rb_define_singleton_method(module, "part_of", part_of, 2);
  rb_define_singleton_method(module, "set_part", set_part, 3);
  define_hooks(module);
  define_fields();
  define_entries(module);
}
