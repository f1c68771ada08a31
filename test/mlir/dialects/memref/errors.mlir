// RUN: ropt --split-input-file --verify-diagnostics %s

func.func @f() {
  // expected-error @+1 {{0 sizes for 1 dynamic}}
  %r = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{0 symbols for a layout that has 1}}
  %r = memref.alloca() : memref<2xf32, strided<[?]>>
  return
}

// -----

// expected-error @+1 {{frees stack memory}}
%r = memref.alloca() : memref<f32>

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{element type}}
  %r = memref.realloc %m : memref<2xf32> to memref<4xi32>
  return
}

// -----

// expected-error @+1 {{static shape}}
memref.global @g : memref<?xf32>

// -----

// expected-error @+1 {{needs the elements}}
"memref.global"() <{sym_name = "g", type = memref<2xf32>, initial_value = dense<1.0> : tensor<3xf32>}> : () -> ()

// -----

memref.global @g : memref<2xf32>
func.func @f() {
  // expected-error @+1 {{the global's type}}
  %r = memref.get_global @g : memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %i: index) {
  // expected-error @+1 {{1 indices for a memref of rank 2}}
  %r = memref.load %m[%i] : memref<4x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %i: index) {
  // expected-error @+1 {{locality from 0 to 3}}
  memref.prefetch %m[%i, %i], read, locality<4>, data : memref<4x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %n: memref<4x5xf32>) {
  // expected-error @+1 {{one shape}}
  memref.copy %m, %n : memref<4x4xf32> to memref<4x5xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %i: index, %x: f32) {
  // expected-error @+1 {{does not work on f32}}
  %r = memref.atomic_rmw addi %x, %m[%i, %i] : (f32, memref<4x4xf32>) -> f32
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %i: index, %x: f32) {
  // expected-error @+1 {{has effects}}
  %r = memref.generic_atomic_rmw %m[%i, %i] : memref<4x4xf32> { ^b(%y: f32): memref.store %y, %m[%i, %i] : memref<4x4xf32> memref.atomic_yield %y : f32 }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{yields (index) where (f32)}}
  %r = memref.alloca_scope -> f32 { memref.alloca_scope.return %i : index }
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %i: index) {
  // expected-error @+1 {{an index for each dimension}}
  memref.dma_start %m[%i], %m[%i, %i], %i, %m[%i, %i] : memref<4x4xf32>, memref<4x4xf32>, memref<4x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @+1 {{power of two}}
  %r = memref.assume_alignment %m, 12 : memref<4x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @+1 {{needs 6 results}}
  %r:4 = memref.extract_strided_metadata %m : memref<4x4xf32> -> memref<f32>, index, index, index
  return
}

// -----

func.func @f(%m: memref<1xf32, strided<[4]>>) {
  // expected-error @+1 {{cannot change the strides}}
  %r = memref.cast %m : memref<1xf32, strided<[4]>> to memref<1xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @+1 {{address space}}
  %r = memref.cast %m : memref<4x4xf32> to memref<4x4xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @+1 {{shape or the layout}}
  %r = memref.memory_space_cast %m : memref<4x4xf32> to memref<?x4xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @+1 {{the given offset}}
  %r = memref.reinterpret_cast %m to offset: [1], sizes: [2], strides: [1] : memref<4x4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @+1 {{memref<2x2xf32, strided<[4, 1], offset: 5>>}}
  %r = memref.subview %m[1, 1] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @+1 {{past the 4 elements of dimension 1}}
  %r = memref.subview %m[0, 0] [1, 3] [1, 2] : memref<4x4xf32> to memref<3xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<8xi8>, %i: index) {
  // expected-error @+1 {{identity layout}}
  %r = memref.view %m[%i][] : memref<8xi8> to memref<1xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %s: memref<2xindex>) {
  // expected-error @+1 {{just 1 sizes}}
  %r = memref.reshape %m(%s) : (memref<4x4xf32>, memref<2xindex>) -> memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @+1 {{sizes in group 1}}
  %r = memref.expand_shape %m [[0], [1, 2]] output_shape [4, 2, 3] : memref<4x4xf32> into memref<4x2x3xf32>
  return
}

// -----

func.func @f(%m: memref<2x2xf32, strided<[4, 1]>>) {
  // expected-error @+1 {{does not follow it in memory}}
  %r = memref.collapse_shape %m [[0, 1]] : memref<2x2xf32, strided<[4, 1]>> into memref<4xf32, strided<[1]>>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @+1 {{permutation}}
  %r = memref.transpose %m (i, j) -> (i, i) : memref<4x4xf32> to memref<4x4xf32>
  return
}
