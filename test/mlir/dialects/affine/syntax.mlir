// RUN: ropt %s | ropt | golden
// RUN: ropt --mlir-print-op-generic %s | ropt | golden

#pair = affine_map<(i)[n] -> (i, n - 1)>

func.func @control(%n: index, %x: f32) {
  affine.for %i = -2 to %n step 3 {
    %sum = affine.for %j = max #pair(%i)[%n] to min #pair(%i)[%n] iter_args(%a = %x) -> f32 {
      affine.yield %a : f32
    } {note}
    affine.if affine_set<(i)[n] : (i <= n)>(%i)[%n] {} else {}
  }
  %sum = affine.parallel (%i, %j) = (max(0, %n), 1) to (symbol(%n), min(%n + 1, 4)) step (2, 1)
      reduce ("addf") -> f32 {
    affine.yield %x : f32
  }
  return
}

func.func @indices(%i: index, %n: index) {
  %a = affine.apply affine_map<(i)[n] -> (i ceildiv n)>(%i)[%n]
  %b = affine.min #pair(%i)[%n]
  %c = affine.max #pair(%i)[%n] {note}
  %d:3 = affine.delinearize_index %i into (%n, 4) : index, index, index
  %e = affine.linearize_index disjoint [%d#0, %d#1] by (2, %n) : index
  %f = affine.linearize_index [%d#0, %d#1] by (5) : index
  return
}

func.func @memory(%m: memref<8x?xf32>, %tag: memref<1xi32>, %n: index) {
  affine.for %i = 0 to 8 {
    %half = arith.shrsi %n, %n : index
    %x = affine.load %m[%i, symbol(%half) - %i] : memref<8x?xf32>
    affine.store %x, %m[%i mod 2, 3] {note} : memref<8x?xf32>
    %v = affine.vector_load %m[%i, 0] : memref<8x?xf32>, vector<4xf32>
    affine.vector_store %v, %m[0, %i] : memref<8x?xf32>, vector<4xf32>
    affine.prefetch %m[%i + 1, 0], write, locality<2>, instr : memref<8x?xf32>
    affine.dma_start %m[%i, 0], %m[0, %i], %tag[0], %n, %n, %n : memref<8x?xf32>, memref<8x?xf32>, memref<1xi32>
    affine.dma_wait %tag[0], %n : memref<1xi32>
  }
  return
}
