// C sets the base of `gs`, and these functions read, write and copy through it.
// ONLY: x86_64

!segment = memref<?xi32, 256>

func.func private @element(%m: !segment, %i: index) -> i32 {
  %value = memref.load %m[%i] : !segment
  return %value : i32
}

// CHECK: 230
func.func @sum(%m: !segment) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %size = memref.dim %m, %c0 : !segment
  %total = affine.for %i = 0 to %size iter_args(%so_far = %zero) -> i32 {
    %value = func.call @element(%m, %i) : (!segment, index) -> i32
    %more = arith.addi %so_far, %value : i32
    affine.yield %more : i32
  }
  return %total : i32
}

// CHECK: 0 3 6 9 12 15 18 21 24 27 10
func.func @scale(%m: !segment, %factor: i32) {
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : !segment
  affine.for %i = 0 to %size {
    %value = affine.load %m[%i] : !segment
    %scaled = arith.muli %factor, %value : i32
    affine.store %scaled, %m[%i] : !segment
  }
  return
}

// CHECK: 3 6 9 12 15 18 21 24 27 10
func.func @copy_out(%from: !segment, %to: memref<?xi32>) {
  memref.copy %from, %to : !segment to memref<?xi32>
  return
}

func.func @copy_in(%from: memref<?xi32>, %to: !segment) {
  memref.copy %from, %to : memref<?xi32> to !segment
  return
}

// CHECK: 15 3 6 9 12 3 6 9
func.func @copy_within(%from: memref<4xi32, 256>, %to: memref<4xi32, 256>) {
  memref.copy %from, %to : memref<4xi32, 256> to memref<4xi32, 256>
  return
}

// CHECK: 3 6
func.func @pick(%a: !segment, %b: !segment, %first: i1) -> i32 {
  cf.cond_br %first, ^read(%a : !segment), ^read(%b : !segment)
^read(%m: !segment):
  %value = affine.load %m[0] : !segment
  return %value : i32
}

// CHECK: 31 36
func.func @count(%m: !segment) -> i32 {
  %c0 = arith.constant 0 : index
  %five = arith.constant 5 : i32
  %old = memref.atomic_rmw addi %five, %m[%c0] : (i32, !segment) -> i32
  return %old : i32
}

// CHECK: 31 9 29 27 12 13 14 15 12 -1 14 -1 20 21 22 23
func.func @lanes(%m: memref<16xi32, 256>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %backwards = arith.constant dense<[15, 13, 11, 8]> : vector<4xi32>
  %all = arith.constant dense<true> : vector<4xi1>
  %most = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %some = arith.constant dense<[true, false, true, false]> : vector<4xi1>
  %none = arith.constant dense<-1> : vector<4xi32>
  %front = vector.load %m[%c0] : memref<16xi32, 256>, vector<4xi32>
  %back = vector.gather %m[%c0] [%backwards], %all, %none : memref<16xi32, 256>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %sum = arith.addi %front, %back : vector<4xi32>
  vector.maskedstore %m[%c0], %most, %sum : memref<16xi32, 256>, vector<4xi1>, vector<4xi32>
  %middle = vector.maskedload %m[%c4], %some, %none : memref<16xi32, 256>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %view = memref.subview %m[8] [4] [1] : memref<16xi32, 256> to memref<4xi32, strided<[1], offset: 8>, 256>
  vector.store %middle, %view[%c0] : memref<4xi32, strided<[1], offset: 8>, 256>, vector<4xi32>
  return
}
