// Copies between layouts, and transfers by DMA.
!matrix = memref<?x?xi32, strided<[?, ?], offset: ?>>

// Prints a matrix on one line, with a semicolon after each row.
func.func private @show(%m: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : !matrix
  %columns = memref.dim %m, %c1 : !matrix
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %element = memref.load %m[%i, %j] : !matrix
      vector.print str " "
      vector.print %element : i32 punctuation <no_punctuation>
    }
    vector.print str ";"
  }
  vector.print punctuation <newline>
  return
}

memref.global "private" constant @numbers : memref<3x4xi32> =
    dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

// The optimizer cannot know what this gives.
memref.global @cell : memref<index> = uninitialized
func.func @opaque(%n: index) -> index attributes {no_inline} {
  %cell = memref.get_global @cell : memref<index>
  memref.store %n, %cell[] : memref<index>
  %same = memref.load %cell[] : memref<index>
  return %same : index
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %n0 = func.call @opaque(%c0) : (index) -> index
  %n2 = func.call @opaque(%c2) : (index) -> index
  %n3 = func.call @opaque(%c3) : (index) -> index
  %n4 = func.call @opaque(%c4) : (index) -> index
  %m = memref.get_global @numbers : memref<3x4xi32>
  %t = memref.alloc(%n3, %n4) : memref<?x?xi32>
  memref.copy %m, %t : memref<3x4xi32> to memref<?x?xi32>
  %shown1 = memref.cast %t : memref<?x?xi32> to !matrix
  // CHECK: 0 1 2 3; 10 11 12 13; 20 21 22 23;
  func.call @show(%shown1) : (!matrix) -> ()

  // Rows are contiguous, but do not follow each other.
  %corner = memref.subview %m[1, 2] [2, 2] [1, 1] : memref<3x4xi32> to memref<2x2xi32, strided<[4, 1], offset: 6>>
  %top = memref.subview %t[0, 0] [2, 2] [1, 1] : memref<?x?xi32> to memref<2x2xi32, strided<[?, 1]>>
  memref.copy %corner, %top : memref<2x2xi32, strided<[4, 1], offset: 6>> to memref<2x2xi32, strided<[?, 1]>>
  %shown2 = memref.cast %t : memref<?x?xi32> to !matrix
  // CHECK: 12 13 2 3; 22 23 12 13; 20 21 22 23;
  func.call @show(%shown2) : (!matrix) -> ()

  %turned = memref.transpose %m (i, j) -> (j, i) : memref<3x4xi32> to memref<4x3xi32, strided<[1, 4]>>
  %u = memref.alloca() : memref<4x3xi32>
  memref.copy %turned, %u : memref<4x3xi32, strided<[1, 4]>> to memref<4x3xi32>
  %shown3 = memref.cast %u : memref<4x3xi32> to !matrix
  // CHECK: 0 10 20; 1 11 21; 2 12 22; 3 13 23;
  func.call @show(%shown3) : (!matrix) -> ()

  %none = memref.subview %turned[0, 0] [%n0, 2] [1, 1] : memref<4x3xi32, strided<[1, 4]>> to memref<?x2xi32, strided<[1, 4]>>
  %nowhere = memref.subview %t[0, 0] [%n0, 2] [1, 1] : memref<?x?xi32> to memref<?x2xi32, strided<[?, 1]>>
  memref.copy %none, %nowhere : memref<?x2xi32, strided<[1, 4]>> to memref<?x2xi32, strided<[?, 1]>>
  %single = memref.subview %m[1, 1] [1, 1] [1, 1] : memref<3x4xi32> to memref<i32, strided<[], offset: 5>>
  %last = memref.subview %t[2, 3] [1, 1] [1, 1] : memref<?x?xi32> to memref<i32, strided<[], offset: ?>>
  memref.copy %single, %last : memref<i32, strided<[], offset: 5>> to memref<i32, strided<[], offset: ?>>
  %shown4 = memref.cast %t : memref<?x?xi32> to !matrix
  // CHECK: 12 13 2 3; 22 23 12 13; 20 21 22 11;
  func.call @show(%shown4) : (!matrix) -> ()

  %any_corner = memref.cast %corner : memref<2x2xi32, strided<[4, 1], offset: 6>> to memref<*xi32>
  %spread = memref.subview %u[0, 0] [2, 2] [3, 2] : memref<4x3xi32> to memref<2x2xi32, strided<[9, 2]>>
  %any_spread = memref.cast %spread : memref<2x2xi32, strided<[9, 2]>> to memref<*xi32>
  memref.copy %any_corner, %any_spread : memref<*xi32> to memref<*xi32>
  %shown5 = memref.cast %u : memref<4x3xi32> to !matrix
  // CHECK: 12 10 13; 1 11 21; 2 12 22; 22 13 23;
  func.call @show(%shown5) : (!matrix) -> ()
  %square = memref.alloca() : memref<2x2xi32>
  memref.copy %any_spread, %square : memref<*xi32> to memref<2x2xi32>
  %shown6 = memref.cast %square : memref<2x2xi32> to !matrix
  // CHECK: 12 13; 22 23;
  func.call @show(%shown6) : (!matrix) -> ()

  %tag = memref.alloca() : memref<1xi32>
  %fast = memref.alloc() : memref<1x5xi32, 1>
  %seen = memref.memory_space_cast %fast : memref<1x5xi32, 1> to memref<1x5xi32>
  memref.dma_start %m[%c0, %c2], %fast[%c0, %c0], %c5, %tag[%c0] : memref<3x4xi32>, memref<1x5xi32, 1>, memref<1xi32>
  memref.dma_wait %tag[%c0], %c5 : memref<1xi32>
  %shown7 = memref.cast %seen : memref<1x5xi32> to !matrix
  // CHECK: 2 3 10 11 12;
  func.call @show(%shown7) : (!matrix) -> ()
  memref.dma_start %m[%c0, %c1], %fast[%c0, %c0], %c5, %tag[%c0], %n4, %n2
      : memref<3x4xi32>, memref<1x5xi32, 1>, memref<1xi32>
  memref.dma_wait %tag[%c0], %c5 : memref<1xi32>
  %shown8 = memref.cast %seen : memref<1x5xi32> to !matrix
  // CHECK: 1 2 11 12 21;
  func.call @show(%shown8) : (!matrix) -> ()
  memref.dma_start %fast[%c0, %c1], %u[%c0, %c1], %c4, %tag[%c0], %c3, %c1
      : memref<1x5xi32, 1>, memref<4x3xi32>, memref<1xi32>
  memref.dma_wait %tag[%c0], %c4 : memref<1xi32>
  %shown9 = memref.cast %u : memref<4x3xi32> to !matrix
  // CHECK: 12 2 13; 1 11 21; 2 12 22; 22 21 23;
  func.call @show(%shown9) : (!matrix) -> ()
  memref.dealloc %fast : memref<1x5xi32, 1>
  memref.dealloc %t : memref<?x?xi32>
  return
}
