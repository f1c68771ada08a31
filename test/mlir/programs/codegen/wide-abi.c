#include <stdint.h>
#include <stdio.h>

typedef unsigned __int128 Wide;
#define WIDE(high, low) ((Wide)(high) << 64 | (low))
#define WORDS(wide) (long)((wide) >> 64), (long)(wide)

#ifdef __riscv
typedef float Half;
#elif defined __aarch64__
typedef __fp16 Half;
#else
typedef _Float16 Half;
#endif
typedef union { uint32_t bits; Half half; } Bits;
#define HALF(value) ((Bits){0xffff0000 | (value)}.half)
#define BITS(value) ((Bits){.half = (value)}.bits & 0xffff)

Wide relay(long, Wide, long, long, Wide, long, Wide, Wide);
Half relay_half(Half, float);
int odd(int), odd_unsigned(int);

Wide take(long a, Wide b, long c, long d, Wide e, long f, Wide g, Wide h) {
  printf("%ld %ld:%ld %ld %ld %ld:%ld %ld %ld:%ld %ld:%ld\n", a, WORDS(b), c, d, WORDS(e), f, WORDS(g), WORDS(h));
  return WIDE(21, 21);
}

Half take_half(float a, Half b) {
  printf("%g %x\n", a, BITS(b));
  return HALF(0x4200);
}

int main(void) {
  Wide wide = relay(1, WIDE(2, 3), 4, 5, WIDE(6, 7), 8, WIDE(9, 10), WIDE(11, 12));
  printf("%ld:%ld\n", WORDS(wide));
  printf("%x\n", BITS(relay_half(HALF(0x4000), 1.5)));
  printf("%d %d\n", odd(0x52), odd_unsigned(0x52));
}
