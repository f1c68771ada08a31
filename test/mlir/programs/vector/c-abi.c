#include <stdint.h>
#include <stdio.h>

typedef int32_t Ints __attribute__((vector_size(16)));
typedef double Reals __attribute__((vector_size(16)));

#define MANY Ints a, Reals b, Ints c, Ints d, Ints e, Ints f, Ints g, Ints h, float i, Ints j, Reals k
#define LAST(number) (Ints){0, 0, 0, number}

Reals relay(MANY);

Reals weigh(MANY) {
  printf("%d %d %d %d %d %d %d %d %g %g %g\n", a[3], c[3], d[3], e[3], f[3], g[3], h[3], j[3], i, b[0], k[0]);
  return b;
}

int main(void) {
  Reals sum = relay(LAST(1), (Reals){2, 1}, LAST(2), LAST(3), LAST(4), LAST(5), LAST(6), LAST(7), 0.5f, LAST(9),
                    (Reals){8.5, -4});
  printf("%g %g\n", sum[0], sum[1]);
  return 0;
}
