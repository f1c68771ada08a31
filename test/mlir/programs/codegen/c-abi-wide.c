#include <stdint.h>
#include <stdio.h>

typedef __int128 Wide;

// `b` comes after an odd number of registers, `d` meets the last one or none, and `f` follows a single
// word on the stack.
#define MANY int64_t a, Wide b, int64_t c, int64_t more, int64_t most, Wide d, int64_t e, int64_t last, \
  int64_t after, Wide f

Wide relay(MANY);

static void show(Wide value) { printf("%ld:%lu ", (long)(value >> 64), (unsigned long)value); }
static Wide wide(int64_t high, uint64_t low) { return (Wide)high * ((Wide)1 << 64) + low; }

Wide weigh(MANY) {
  show(b), show(d), show(f);
  printf("%ld %ld %ld %ld %ld %ld %ld\n", (long)a, (long)c, (long)more, (long)most, (long)e, (long)last, (long)after);
  return wide(-5, UINT64_MAX);
}

int main(void) {
  show(relay(1, wide(2, 3), 4, 5, 6, wide(-7, 8), 9, 10, 11, wide(12, UINT64_MAX)));
  puts("done");
}
