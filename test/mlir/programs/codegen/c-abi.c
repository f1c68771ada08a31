#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define MANY int8_t a, float b, uint16_t c, double d, int32_t e, int64_t f, float g, double h, \
  bool i, int64_t j, double k, double l, double m, double n, float o, int32_t p, double q, uint8_t r

typedef struct { int8_t a; double b; int32_t c; } Triple;
typedef struct { int32_t c; double b; int8_t a; } Reversed;
typedef struct { int64_t a; double b; } Pair;
typedef struct { double b; int64_t a; } Swapped;

double relay(MANY);
Reversed reverse_triple(int32_t seed);
Swapped reverse_pair(int64_t seed);
int32_t narrow(int64_t wide);

double weigh(MANY) {
  printf("%d %g %d %g %d %ld %g %g %d %ld %g %g %g %g %g %d %g %d\n", a, b, c, d, e, (long)f, g, h, i,
         (long)j, k, l, m, n, o, p, q, r);
  return 42;
}

Triple make_triple(int32_t seed) { return (Triple){seed, seed / 4.0, 3 * seed}; }
Pair make_pair(int64_t seed) { return (Pair){3 * seed, 0.5}; }
void see_all_bits(int32_t byte, int32_t half, int32_t bit) { printf("%d %d %d\n", byte, half, bit); }

int main(void) {
  printf("%g\n", relay(-2, 2, 65535, 5, 6, -7, 8, 9, true, 11, 12, 13, 14, 15, 15, 17, 17, 255));
  Reversed triple = reverse_triple(10);
  printf("%d %g %d\n", triple.c, triple.b, triple.a);
  Swapped pair = reverse_pair(7);
  printf("%g %ld\n", pair.b, (long)pair.a);
  printf("%d\n", narrow(0x123456789abcfefe));
}
