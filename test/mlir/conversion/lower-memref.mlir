// RUN: ropt --lower %s | golden

// Static numbers fold, and all constants end up in one last offset.
func.func @neighbour(%m: memref<8x16xf32, strided<[16, 1], offset: 3>>, %i: index, %j: index) -> f32 {
  %c1 = arith.constant 1 : index
  %right = arith.addi %j, %c1 : index
  %element = memref.load %m[%i, %right] : memref<8x16xf32, strided<[16, 1], offset: 3>>
  return %element : f32
}

// A loop carries only the pointers and the dynamic size. Its alloca is a slot of the frame.
func.func @carried(%m: memref<?x4xi8, 5>, %n: index, %x: i8) {
  %last = scf.for %i = %n to %n step %n iter_args(%own = %m) -> memref<?x4xi8, 5> {
    %scratch = memref.alloca() : memref<i8>
    memref.store %x, %scratch[] : memref<i8>
    scf.yield %own : memref<?x4xi8, 5>
  }
  return
}

// Attributes stay with their arguments, and each call gets those of its callee.
func.func private @narrow(memref<i8>, i8 {llvm.signext}) -> (i1 {llvm.zeroext})
func.func @caller(%m: memref<i8>, %x: i8) -> ((memref<i8>, i8) -> i1) {
  %ignored = call @narrow(%m, %x) : (memref<i8>, i8) -> i1
  %address = constant @narrow : (memref<i8>, i8) -> i1
  return %address : (memref<i8>, i8) -> i1
}
