// What `ropt --run` links in: the printing and timing functions that programs written for
// mlir-runner declare. All are weak, so a program's own definition wins.

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

#define WEAK __attribute__((weak))

// `shape` holds the sizes, and then the strides.
struct ranked { char *allocated, *aligned; int64_t offset, shape[]; };
struct unranked { int64_t rank; struct ranked *ranked; };
struct element { int64_t size; void (*print)(const void *); };

static void print_list(const char *name, const int64_t *values, int64_t count) {
  printf(" %s = [", name);
  for (int64_t i = 0; i < count; i++) printf(i ? ", %" PRId64 : "%" PRId64, values[i]);
  printf("]");
}

static void print_from(struct unranked memref, struct element element, int64_t dim, int64_t at) {
  const int64_t *shape = memref.ranked->shape;
  if (dim == memref.rank) {
    element.print(memref.ranked->aligned + at * element.size);
    return;
  }
  printf("[");
  for (int64_t i = 0; i < shape[dim]; i++) {
    if (i) printf(", %s%*s", dim + 1 < memref.rank ? "\n" : "", (int)dim + 1, "");
    print_from(memref, element, dim + 1, at + i * shape[memref.rank + dim]);
  }
  printf("]");
}

static void print_memref(struct unranked memref, struct element element) {
  const struct ranked *ranked = memref.ranked;
  printf("Unranked Memref base@ = %p rank = %" PRId64 " offset = %" PRId64,
         (void *)ranked->aligned, memref.rank, ranked->offset);
  print_list("sizes", ranked->shape, memref.rank);
  print_list("strides", ranked->shape + memref.rank, memref.rank);
  printf(" data = \n%s", memref.rank ? "" : "[");
  print_from(memref, element, 0, ranked->offset);
  printf("%s\n", memref.rank ? "" : "]");
}

// The bits of a float of 16, which not every C compiler has a type for.
static double from_half(uint16_t bits, int fraction_bits) {
  int top = 0x7fff >> fraction_bits, exponent = (bits >> fraction_bits) & top;
  int one = 1 << fraction_bits, fraction = bits & (one - 1);
  double size = exponent == top ? (fraction ? NAN : INFINITY)
                                : ldexp(exponent ? one + fraction : 2 * fraction, exponent - top / 2 - fraction_bits);
  return bits >> 15 ? -size : size;
}

// `SHOWN` is what is printed for `value`.
#define MEMREF_PRINTERS(NAME, TYPE, FORMAT, SHOWN)                            \
  static void print_##NAME##_at(const void *at) {                             \
    TYPE value = *(const TYPE *)at;                                           \
    printf(FORMAT, SHOWN);                                                    \
  }                                                                           \
  WEAK void printMemref##NAME(int64_t rank, struct ranked *ranked) {          \
    print_memref((struct unranked){rank, ranked},                             \
                 (struct element){sizeof(TYPE), print_##NAME##_at});          \
  }                                                                           \
  WEAK void _mlir_ciface_printMemref##NAME(struct unranked *memref) {         \
    print_memref(*memref, (struct element){sizeof(TYPE), print_##NAME##_at}); \
  }

#define PRINTERS(NAME, TYPE, FORMAT)                                          \
  WEAK void print##NAME(TYPE value) { printf(FORMAT, value); }                \
  MEMREF_PRINTERS(NAME, TYPE, FORMAT, value)

PRINTERS(F32, float, "%g")
PRINTERS(F64, double, "%g")
PRINTERS(I32, int32_t, "%" PRId32)
PRINTERS(I64, int64_t, "%" PRId64)
PRINTERS(Ind, uint64_t, "%" PRIu64)
MEMREF_PRINTERS(I16, int16_t, "%d", value)
MEMREF_PRINTERS(F16, uint16_t, "%g", from_half(value, 10))
MEMREF_PRINTERS(BF16, uint16_t, "%g", from_half(value, 7))

WEAK void printU64(uint64_t value) { printf("%" PRIu64, value); }
WEAK void printOpen(void) { printf("( "); }
WEAK void printClose(void) { printf(" )"); }
WEAK void printComma(void) { printf(", "); }
WEAK void printNewline(void) { printf("\n"); }

WEAK double rtclock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}
