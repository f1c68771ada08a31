// RUN: ropt --lower-affine %s | golden

func.func @accesses(%m: memref<?x?xf32>, %tag: memref<1xi32>, %n: index) {
  affine.for %i = 0 to %n step 2 {
    %x = affine.load %m[%i floordiv 8, %i mod 8] : memref<?x?xf32>
    affine.store %x, %m[symbol(%n) - %i, %i mod 3] : memref<?x?xf32>
    %v = affine.vector_load %m[%i, %i] : memref<?x?xf32>, vector<4xf32>
    affine.vector_store %v, %m[%i, %i + 4] : memref<?x?xf32>, vector<4xf32>
    affine.dma_start %m[%i, 0], %m[0, %i], %tag[0], %n : memref<?x?xf32>, memref<?x?xf32>, memref<1xi32>
    affine.dma_wait %tag[0], %n : memref<1xi32>
  } {note}
  return
}

func.func @product(%x: f32, %n: index) -> f32 {
  %product = affine.parallel (%i) = (0) to (min(%n, 10)) reduce ("mulf") -> f32 {
    affine.yield %x : f32
  }
  return %product : f32
}
