#include <stdint.h>
#include <stdio.h>

typedef struct { int32_t *allocated, *aligned; intptr_t offset, size, stride; } List;
typedef struct { intptr_t rank; List *fields; } Unranked;
typedef struct { int16_t first; List second; } Pair;

int32_t imported[4] = {10, 20, 30, 40};

// The bytes are declared as `int`, to see how the caller extended them.
void flattened(int32_t *allocated, int32_t *aligned, intptr_t offset, intptr_t size,
               intptr_t stride, int with_sign, int with_zeros) {
  printf("flattened %d %d %d %d %d %d\n", (int)offset, (int)size, (int)stride,
         aligned[offset + stride], with_sign, with_zeros);
}

List returned(void) { return (List){imported, imported + 1, 0, 3, 1}; }

int32_t _mlir_ciface_by_pointer(float number, List *row, Unranked *any) {
  printf("by pointer %g %d %d %d\n", number, row->aligned[row->offset], (int)any->rank,
         (int)any->fields->size);
  return 2;
}

void _mlir_ciface_written(Pair *results, int32_t skipped) {
  *results = (Pair){-skipped, {imported, imported + skipped, 0, 4 - skipped, 1}};
}
