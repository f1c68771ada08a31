#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { double *allocated, *aligned; intptr_t offset, sizes[2], strides[2]; } Matrix;
typedef struct { int8_t *allocated, *aligned; intptr_t offset, size, stride; } Bytes;
typedef struct { intptr_t rank; Matrix *fields; } Unranked;
typedef struct { int8_t first; Unranked second; float third; } Several;

double element(intptr_t i, double *allocated, double *aligned, intptr_t offset, intptr_t rows,
               intptr_t columns, intptr_t row_stride, intptr_t column_stride, intptr_t j);
double _mlir_ciface_element(intptr_t i, Matrix *m, intptr_t j);
Bytes make(intptr_t size, int8_t last);
void _mlir_ciface_make(Bytes *result, intptr_t size, int8_t last);
void _mlir_ciface_describe(Several *results, Unranked *m);
extern int32_t exported[2];

static void show_and_free(const char *label, Bytes bytes) {
  printf("%s %d %d %d %d\n", label, (int)((intptr_t)bytes.aligned % 64 + bytes.offset),
         (int)bytes.size, (int)bytes.stride, bytes.aligned[bytes.size - 1]);
  free(bytes.allocated);
}

int main(void) {
  double data[16];
  for (int i = 0; i < 16; i++) data[i] = i;
  Matrix m = {NULL, data, 1, {2, 3}, {7, 2}};
  printf("flattened %g\n", element(1, NULL, data, 1, 2, 3, 7, 2, 2));
  printf("by pointer %g\n", _mlir_ciface_element(1, &m, 2));

  show_and_free("returned", make(3, -2));
  Bytes bytes;
  _mlir_ciface_make(&bytes, 4, -3);
  show_and_free("written", bytes);

  Several results;
  _mlir_ciface_describe(&results, &(Unranked){2, &m});
  printf("several %d %d %d %g\n", results.first, (int)results.second.rank,
         (int)results.second.fields->sizes[1], results.third);
  free(results.second.fields);

  printf("global %d\n", exported[1]);
  return 0;
}
