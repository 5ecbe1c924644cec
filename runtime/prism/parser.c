// Starts Prism's WebAssembly instance on first use, and runs it on stacks that are deep enough for any nesting
// that the call-depth limit lets through.
#include "wasm_config.h"

#include "parser.h"

#include <stdbool.h>
#include <string.h>
#include <sys/resource.h>

#include "platform/memory.h"
#include "platform/stack_switch.h"
#include "prism_wasm.h"

enum {
  C_STACK_SIZE = 32 << 20,
  WASM_STACK_SIZE = 32 << 20,
};

static w2c_prism instance;
static bool is_instantiated;
static u32 result_buffer;

static char *c_stack;
static void *caller_stack_pointer;

static struct {
  PrismJob kind;
  const char *source, *options, *result;
  size_t source_length, options_length, result_length;
} job;

static void leave_c_stack(void) {
  void *abandoned;
  stack_switch(&abandoned, caller_stack_pointer);
}

// The instance's state is unknown after a trap, so the next parse starts a new one.
void prism_trap(wasm_rt_trap_t code) {
  (void)code;
  job.result = NULL;
  leave_c_stack();
}

// These three stand in for wasm2c's, which would reserve 4 GB whatever the process is allowed.
void wasm_rt_allocate_memory(wasm_rt_memory_t *memory, u64 pages, u64 max_pages, bool is64, u32 page_size) {
  struct rlimit limit;
  u64 room = max_pages * page_size;
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / 16 < room) room = limit.rlim_cur / 16;
  max_pages = (room > 2 * WASM_STACK_SIZE ? room : 2 * WASM_STACK_SIZE) / page_size;
  u8 *data;
  while (!(data = memory_reserve_forbidden(max_pages * page_size))) {
    if ((max_pages -= max_pages / 4) * page_size <= WASM_STACK_SIZE) wasm_rt_trap(WASM_RT_TRAP_EXHAUSTION);
  }
  *memory = (wasm_rt_memory_t){.data = data, .page_size = page_size, .max_pages = max_pages, .is64 = is64};
  memory->data_end = data + max_pages * page_size;
  if (wasm_rt_grow_memory(memory, pages) == (u64)-1) wasm_rt_trap(WASM_RT_TRAP_EXHAUSTION);
}

u64 wasm_rt_grow_memory(wasm_rt_memory_t *memory, u64 added) {
  u64 pages = memory->pages;
  if (added > memory->max_pages - pages) return (u64)-1;
  if (!memory_allow(memory->data + memory->size, added * memory->page_size)) return (u64)-1;
  memory->pages += added;
  memory->size = memory->pages * memory->page_size;
  return pages;
}

void wasm_rt_free_memory(wasm_rt_memory_t *memory) { memory_release(memory->data, memory->data_end - memory->data); }

static u32 allocate(size_t size) {
  u32 address = w2c_prism_malloc(&instance, (u32)size);
  if (address == 0) wasm_rt_trap(WASM_RT_TRAP_EXHAUSTION);
  return address;
}

static u32 copy_in(const char *bytes, size_t length) {
  u32 address = allocate(length + 1);
  memcpy(instance.w2c_memory.data + address, bytes, length);
  instance.w2c_memory.data[address + length] = 0;
  return address;
}

static void instantiate(void) {
  wasm_rt_init();
  wasm2c_prism_instantiate(&instance, NULL);
  is_instantiated = true;
  w2c_prism_0x5Finitialize(&instance);
  result_buffer = allocate(w2c_prism_pm_buffer_sizeof(&instance));
  w2c_prism_pm_buffer_init(&instance, result_buffer);
  // The first global is the stack pointer. Prism's own 64 KB overflow at 150 nested brackets.
  instance.w2c_g0 = (allocate(WASM_STACK_SIZE) + WASM_STACK_SIZE) & ~15u;
}

static void write_answer(u32 answer) { w2c_prism_pm_buffer_append_byte(&instance, result_buffer, answer & 255); }

static void serialize(u32 source, u32 length, u32 options) {
  w2c_prism *prism = &instance;
  switch (job.kind) {
  case PRISM_PARSE: return w2c_prism_pm_serialize_parse(prism, result_buffer, source, length, options);
  case PRISM_LEX: return w2c_prism_pm_serialize_lex(prism, result_buffer, source, length, options);
  case PRISM_PARSE_LEX: return w2c_prism_pm_serialize_parse_lex(prism, result_buffer, source, length, options);
  case PRISM_COMMENTS: return w2c_prism_pm_serialize_parse_comments(prism, result_buffer, source, length, options);
  case PRISM_SUCCESS: return write_answer(w2c_prism_pm_parse_success_p(prism, source, length, options));
  case PRISM_IS_LOCAL: return write_answer(w2c_prism_pm_string_query_local(prism, source, length, options));
  case PRISM_IS_CONSTANT: return write_answer(w2c_prism_pm_string_query_constant(prism, source, length, options));
  case PRISM_IS_METHOD_NAME: return write_answer(w2c_prism_pm_string_query_method_name(prism, source, length, options));
  }
}

static void run_job(void) {
  if (!is_instantiated) instantiate();
  w2c_prism_pm_buffer_free(&instance, result_buffer);
  w2c_prism_pm_buffer_init(&instance, result_buffer);
  u32 source = copy_in(job.source, job.source_length);
  u32 options = copy_in(job.options, job.options_length);
  serialize(source, (u32)job.source_length, options);
  w2c_prism_free(&instance, source);
  w2c_prism_free(&instance, options);
  job.result_length = w2c_prism_pm_buffer_length(&instance, result_buffer);
  job.result = (const char *)instance.w2c_memory.data + w2c_prism_pm_buffer_value(&instance, result_buffer);
  leave_c_stack();
}

void prism_release(void) {
  if (is_instantiated) wasm2c_prism_free(&instance);
  is_instantiated = false;
}

void prism_shut_down(void) {
  prism_release();
  if (c_stack) memory_release(c_stack, C_STACK_SIZE);
  caller_stack_pointer = c_stack = NULL;
  memset(&instance, 0, sizeof instance);
  memset(&job, 0, sizeof job);
}

const char *prism_run(PrismJob kind, const char *source, size_t source_length, const char *options,
                      size_t options_length, size_t *result_length) {
  if (!c_stack && !(c_stack = memory_reserve(NULL, C_STACK_SIZE))) return NULL;
  job.kind = kind;
  job.source = source;
  job.source_length = source_length;
  job.options = options;
  job.options_length = options_length;
  stack_switch(&caller_stack_pointer, stack_prepare(c_stack + C_STACK_SIZE, run_job));
  if (job.result == NULL) prism_release();
  *result_length = job.result_length;
  return job.result;
}

const char *prism_parse(const char *source, size_t source_length, const char *options, size_t options_length,
                        size_t *result_length) {
  return prism_run(PRISM_PARSE, source, source_length, options, options_length, result_length);
}
