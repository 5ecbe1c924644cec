// Configures wasm2c's output and runtime. The build includes this file before each of theirs.
#pragma once

// Explicit checks, since signal handlers belong to the Ruby program. Mapped memory costs nothing until it is used.
#define WASM_RT_USE_MMAP 1
#define WASM_RT_MEMCHECK_BOUNDS_CHECK 1
#define WASM_RT_STACK_DEPTH_COUNT 1
#define WASM_RT_MAX_CALL_STACK_DEPTH 20000
#define WASM_RT_TRAP_HANDLER prism_trap
