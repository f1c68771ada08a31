// RUN: ropt --lower-affine --split-input-file --verify-diagnostics %s

func.func @downward() {
  // expected-error @+1 {{only if its steps are positive}}
  affine.parallel (%i) = (0) to (4) step (-1) {
  }
  return
}

// -----

func.func @short(%from: memref<2x4xi32>, %to: memref<4xi32, 1>, %tag: memref<1xi32>, %n: index) {
  // expected-error @+1 {{needs an index for each dimension}}
  affine.dma_start %from[0], %to[0], %tag[0], %n : memref<2x4xi32>, memref<4xi32, 1>, memref<1xi32>
  return
}
