#include <stdio.h>

typedef float Four __attribute__((vector_size(16)));

#define MANY Four a, Four b, Four c, Four d, Four e, Four f, Four g, double h, float i, Four j

Four relay(MANY);

__attribute__((noinline)) static double half(double x) {
  __asm__ volatile("" ::: "memory");
  return x / 2;
}
static double (*volatile opaque)(double) = half;

// It keeps doubles in the registers that it must preserve, and so gives back only their low halves.
Four weigh(MANY) {
  double p = opaque(h), q = opaque(p), r = opaque(q), s = opaque(r), t = opaque(s);
  printf("%g %g %g %g %g %g\n", a[0], g[3], p + q + r + s + t, i, j[0], j[3]);
  return b + c + d + e + f;
}

int main(void) {
  Four one = {1, 2, 3, 4};
  Four result = relay(one, one, one, one, one, one, one * 2, 32, 5, one * 10);
  printf("%g %g %g %g\n", result[0], result[1], result[2], result[3]);
}
