#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unwind.h>

int32_t large(intptr_t size);
int32_t sometimes(char *allocated, char *aligned, intptr_t offset, intptr_t size, intptr_t stride, int32_t which);

static _Unwind_Reason_Code count(struct _Unwind_Context *frame, void *total) {
  ++*(int *)total;
  return _URC_NO_REASON;
}

__attribute__((noinline)) static int depth(void) {
  volatile int total = 0;
  _Unwind_Backtrace(count, (void *)&total);
  return total;
}

static int depth_of_main;

// Fills the buffer, which shows if it overlaps anything, and counts the frames between here and `main`.
int32_t count_frames(char *allocated, char *aligned, intptr_t offset, intptr_t size, intptr_t stride) {
  memset(aligned + offset, 0xff, size);
  return depth() - depth_of_main - 1;
}

int main(void) {
  depth_of_main = depth();
  printf("%d\n", large(20000));
  char byte;
  for (int i = 0; i < 4; i++) printf(i < 3 ? "%d " : "%d\n", sometimes(&byte, &byte, 0, 1, 1, i < 3 ? i : -7));
}
