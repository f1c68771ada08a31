#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

void fixed(intptr_t at), dynamic(intptr_t bytes), recursive(intptr_t depth);

// From the lowest address up: memory that is not the stack's, one page of guard, and the stack.
enum { BELOW = 1 << 20, STACK = 1 << 16 };
static char *memory, handlers_stack[1 << 16];
static sigjmp_buf stopped;

static void stop(int signal) { siglongjmp(stopped, signal); }

void touch(char *allocated, char *aligned) { aligned[0] = 1; }

static void overflow(const char *name, void (*function)(intptr_t), intptr_t argument) {
  ucontext_t here, there;
  getcontext(&there);
  there.uc_stack = (stack_t){.ss_sp = memory + BELOW + getpagesize(), .ss_size = STACK};
  there.uc_link = &here;
  makecontext(&there, (void (*)(void))function, 1, argument);
  int signal = sigsetjmp(stopped, 1);
  if (!signal) swapcontext(&here, &there);
  int changed = 0;
  for (int i = 0; i < BELOW; i++) changed += memory[i] != 0;
  printf("%s: %s, %d bytes changed\n", name, signal ? "stopped" : "ran on", changed);
}

int main(void) {
  memory = mmap(0, BELOW + getpagesize() + STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory + BELOW, getpagesize(), PROT_NONE);
  sigaltstack(&(stack_t){.ss_sp = handlers_stack, .ss_size = sizeof handlers_stack}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = stop, .sa_flags = SA_ONSTACK}, 0);
  overflow("fixed", fixed, 0);
  overflow("dynamic", dynamic, 300000);
  overflow("small", dynamic, 30000);
  overflow("recursive", recursive, 50);
}
