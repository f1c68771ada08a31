// C calls compiled functions, with flattened memrefs and through `llvm.emit_c_interface`.
!matrix = memref<?x?xf64, strided<[?, ?], offset: ?>>

memref.global @exported : memref<2xi32> = dense<[6, 7]>

// CHECK: flattened 12
// CHECK: by pointer 12
func.func @element(%i: index, %m: !matrix, %j: index) -> f64 attributes {llvm.emit_c_interface} {
  %element = memref.load %m[%i, %j] : !matrix
  return %element : f64
}

// CHECK: returned 0 3 1 -2
// CHECK: written 0 4 1 -3
func.func @make(%size: index, %last: i8 {llvm.signext}) -> memref<?xi8> attributes {llvm.emit_c_interface} {
  %c1 = arith.constant 1 : index
  %m = memref.alloc(%size) {alignment = 64} : memref<?xi8>
  %end = arith.subi %size, %c1 : index
  memref.store %last, %m[%end] : memref<?xi8>
  return %m : memref<?xi8>
}

// CHECK: several 5 2 3 0.5
func.func @describe(%m: memref<*xf64>) -> (i8, memref<*xf64>, f32) attributes {llvm.emit_c_interface} {
  %five = arith.constant 5 : i8
  %half = arith.constant 0.5 : f32
  return %five, %m, %half : i8, memref<*xf64>, f32
}

// CHECK: global 7
