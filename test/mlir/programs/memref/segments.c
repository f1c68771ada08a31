#include <asm/prctl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

// A pointer into the segment is an offset from its base, so these would fault as ordinary addresses.
#define IN_SEGMENT(first, size) (void *)(4 * (first)), (void *)(4 * (first)), 0, size, 1
#define MEMREF void *, void *, intptr_t, intptr_t, intptr_t

int32_t sum(MEMREF);
void scale(MEMREF, int32_t factor);
void copy_out(MEMREF, MEMREF);
void copy_in(MEMREF, MEMREF);
void copy_within(MEMREF, MEMREF);
int32_t pick(MEMREF, MEMREF, _Bool first);
int32_t count(MEMREF);
void lanes(MEMREF);

static int32_t segment[32];

static void show(const int32_t *values, int size) {
  for (int i = 0; i < size; i++) printf(i ? " %d" : "%d", values[i]);
  puts("");
}

int main(void) {
  int32_t plain[10];
  for (int i = 0; i < 32; i++) segment[i] = i;
  if (syscall(SYS_arch_prctl, ARCH_SET_GS, segment)) return 1;

  printf("%d\n", sum(IN_SEGMENT(2, 20)));
  scale(IN_SEGMENT(0, 10), 3);
  show(segment, 11);
  copy_out(IN_SEGMENT(1, 10), plain, plain, 0, 10, 1);
  show(plain, 10);
  copy_in(plain, plain, 0, 10, 1, IN_SEGMENT(20, 10));
  copy_within(IN_SEGMENT(20, 4), IN_SEGMENT(16, 4));
  show(segment + 15, 8);
  printf("%d %d\n", pick(IN_SEGMENT(1, 1), IN_SEGMENT(2, 1), 1), pick(IN_SEGMENT(1, 1), IN_SEGMENT(2, 1), 0));
  printf("%d", count(IN_SEGMENT(31, 1)));
  printf(" %d\n", segment[31]);
  for (int i = 0; i < 32; i++) segment[i] = i;
  lanes(IN_SEGMENT(8, 16));
  show(segment + 8, 16);
}
