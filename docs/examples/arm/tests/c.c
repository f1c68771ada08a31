#include <stdint.h>
#include <stdio.h>

int64_t relay(int32_t a, int64_t b, int32_t c, int64_t d, int8_t e, intptr_t size);

int64_t show(int32_t a, int64_t b, int32_t c, int64_t d, int8_t e, intptr_t f) {
  printf("%d %lld %d %lld %d %d\n", a, (long long)b, c, (long long)d, e, (int)f);
  return 2 * b;
}

void fill(int32_t *allocated, int32_t *aligned, intptr_t offset, intptr_t size, intptr_t stride) {
  for (intptr_t i = 0; i < size; i++) aligned[offset + i * stride] = size;
}

int main(void) { printf("%lld\n", (long long)relay(1, 0x200000002, 3, -4, -5, 3001)); }
