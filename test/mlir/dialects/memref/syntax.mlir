// RUN: ropt %s | golden
// RUN: ropt --mlir-print-op-generic %s | ropt | golden

memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 16 : i64}
memref.global @blank : memref<f32> = uninitialized
memref.global @elsewhere : memref<3xi8, 2>

func.func @memory(%n: index, %x: f32) -> f32 {
  %heap = memref.alloc(%n) {alignment = 64} : memref<?xf32>
  %stack = memref.alloca()[%n] : memref<4xf32, strided<[?]>>
  %grown = memref.realloc %heap(%n) : memref<?xf32> to memref<?xf32>
  %table = memref.get_global @table : memref<2xi32>
  memref.store %x, %grown[%n] {nontemporal = true} : memref<?xf32>
  memref.prefetch %grown[%n], write, locality<2>, data : memref<?xf32>
  memref.copy %grown, %stack : memref<?xf32> to memref<4xf32, strided<[?]>>
  memref.dma_start %grown[%n], %stack[%n], %n, %table[%n], %n, %n
      : memref<?xf32>, memref<4xf32, strided<[?]>>, memref<2xi32>
  memref.dma_wait %table[%n], %n : memref<2xi32>
  %old = memref.atomic_rmw maximumf %x, %grown[%n] : (f32, memref<?xf32>) -> f32
  %older = memref.generic_atomic_rmw %grown[%n] : memref<?xf32> {
  ^body(%current: f32):
    memref.atomic_yield %old : f32
  }
  memref.alloca_scope {
  }
  %result = memref.alloca_scope -> f32 {
    %element = memref.load %grown[%n] {alignment = 4} : memref<?xf32>
    memref.alloca_scope.return %element : f32
  }
  memref.dealloc %grown : memref<?xf32>
  return %result : f32
}

func.func @views(%m: memref<4x?xf32>, %bytes: memref<?xi8>, %shape: memref<1xi32>, %n: index) {
  %any = memref.cast %m : memref<4x?xf32> to memref<*xf32>
  %far = memref.memory_space_cast %any : memref<*xf32> to memref<*xf32, 1>
  %rank = memref.rank %far : memref<*xf32, 1>
  %size = memref.dim %any, %n : memref<*xf32>
  %address = memref.extract_aligned_pointer_as_index %m : memref<4x?xf32> -> index
  %parts:6 = memref.extract_strided_metadata %m : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
  %aligned = memref.assume_alignment %m, 32 : memref<4x?xf32>
  %apart:2 = memref.distinct_objects %m, %bytes : memref<4x?xf32>, memref<?xi8>
  %list = memref.reinterpret_cast %any to offset: [0], sizes: [%n], strides: [1]
      : memref<*xf32> to memref<?xf32, strided<[1]>>
  %rows = memref.expand_shape %list [[0, 1]] output_shape [%n, 2] : memref<?xf32, strided<[1]>> into memref<?x2xf32>
  %row = memref.subview %m[%n, 0] [1, %n] [1, 2] : memref<4x?xf32> to memref<?xf32, strided<[2], offset: ?>>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<4x?xf32> into memref<?xf32>
  %turned = memref.transpose %m (i, j) -> (j, i) : memref<4x?xf32> to memref<?x4xf32, strided<[1, ?]>>
  %floats = memref.view %bytes[%n][%n] : memref<?xi8> to memref<?x2xf64>
  %reshaped = memref.reshape %m(%shape) : (memref<4x?xf32>, memref<1xi32>) -> memref<?xf32>
  return
}
