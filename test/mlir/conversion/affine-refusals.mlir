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

// -----

func.func @flat(%row: memref<64xi32>) -> vector<2x4xi32> {
  // expected-error @+1 {{needs a memref of rank 2 or more}}
  %tile = affine.vector_load %row[8] : memref<64xi32>, vector<2x4xi32>
  return %tile : vector<2x4xi32>
}

// -----

func.func @spaced(%column: memref<16xi32, strided<[3]>>, %lanes: vector<4xi32>) {
  // expected-error @+1 {{innermost stride is 1}}
  affine.vector_store %lanes, %column[0] : memref<16xi32, strided<[3]>>, vector<4xi32>
  return
}
