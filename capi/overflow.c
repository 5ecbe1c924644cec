/* C that recurses without end, as on input that is nested too deeply, raises SystemStackError as it does in CRuby.
 *
 * Extensions check no limit, so they run into the page below the stack. The signal's handler goes to the guard of the
 * running Call, which has room to raise.
 */
#include <signal.h>

#include "boundary.h"

/* How far below the stated limit a stack may really end. */
#define DEEPEST_END (64UL << 20)

static char handler_stack[64 * 1024];
static struct sigaction former_action;

static void on_fault(int signal, siginfo_t *details, void *unused) {
  (void)unused;
  uintptr_t address = (uintptr_t)details->si_addr, call = (uintptr_t)pyrope_call;
  bool is_our_thread = stack_pointer() - (uintptr_t)handler_stack < sizeof handler_stack;
  bool is_overflow = details->si_code > 0 && context.stack_limit - address < DEEPEST_END;
  bool is_in_c = call > address && call < (uintptr_t)context.stack_top && pyrope_call->running == pyrope_call;
  if (is_our_thread && is_overflow && is_in_c && !capi_is_collecting) {
    context.pending = UNDEFINED;
    capi_unwind();
  }
  sigaction(signal, &former_action, NULL);
  raise(signal);
}

void capi_overflow_boot(void) {
#ifndef __SANITIZE_ADDRESS__ /* which reports faults itself */
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
  struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  sigaction(SIGSEGV, &action, &former_action);
#else
  (void)on_fault;
#endif
}

void capi_reach_guard(Call *call) {
  call->running = NULL;
  if (context.pending == UNDEFINED) raise_stack_overflow(call->frame);
}
