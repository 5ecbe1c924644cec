#include "platform/processor.h"

#include <ucontext.h>

const void *interrupted_address(const void *state) {
#if defined(__x86_64__)
  return (const void *)((const ucontext_t *)state)->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
  return (const void *)((const ucontext_t *)state)->uc_mcontext.pc;
#else
#error "Reading a signal's state is not written for this processor."
#endif
}
