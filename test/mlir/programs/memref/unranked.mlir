// Memrefs whose rank is known only at run time.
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

func.func @erase(%m: memref<?x?xi32>) -> (memref<*xi32>, index) attributes {no_inline} {
  %any = memref.cast %m : memref<?x?xi32> to memref<*xi32>
  %rank = memref.rank %any : memref<*xi32>
  return %any, %rank : memref<*xi32>, index
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %n1 = func.call @opaque(%c1) : (index) -> index
  %n2 = func.call @opaque(%c2) : (index) -> index
  %n3 = func.call @opaque(%c3) : (index) -> index
  %m = memref.get_global @numbers : memref<3x4xi32>
  %open = memref.cast %m : memref<3x4xi32> to memref<?x?xi32>
  %any, %rank = func.call @erase(%open) : (memref<?x?xi32>) -> (memref<*xi32>, index)
  // This call overwrites the frame in which the first result was made.
  %heap = memref.alloc(%n1, %n2) : memref<?x?xi32>
  %other:2 = func.call @erase(%heap) : (memref<?x?xi32>) -> (memref<*xi32>, index)
  // CHECK: 2
  vector.print %rank : index
  %columns = memref.dim %any, %n1 : memref<*xi32>
  // CHECK: 4
  vector.print %columns : index
  %shown1 = memref.cast %any : memref<*xi32> to !matrix
  // CHECK: 0 1 2 3; 10 11 12 13; 20 21 22 23;
  func.call @show(%shown1) : (!matrix) -> ()
  %a = memref.extract_aligned_pointer_as_index %heap : memref<?x?xi32> -> index
  %b = memref.extract_aligned_pointer_as_index %other#0 : memref<*xi32> -> index
  %same = arith.cmpi eq, %a, %b : index
  // CHECK: 1
  vector.print %same : i1
  memref.dealloc %other#0 : memref<*xi32>

  %far = memref.memory_space_cast %any : memref<*xi32> to memref<*xi32, 3>
  %list = memref.reinterpret_cast %far to offset: [1], sizes: [3], strides: [4]
      : memref<*xi32, 3> to memref<3xi32, strided<[4], offset: 1>, 3>
  %third = memref.load %list[%n2] : memref<3xi32, strided<[4], offset: 1>, 3>
  // CHECK: 21
  vector.print %third : i32

  %shape = memref.alloca(%n2) : memref<?xindex>
  memref.store %c6, %shape[%c0] : memref<?xindex>
  memref.store %c2, %shape[%c1] : memref<?xindex>
  %tall = memref.reshape %any(%shape) : (memref<*xi32>, memref<?xindex>) -> memref<*xi32>
  %shown2 = memref.cast %tall : memref<*xi32> to !matrix
  // CHECK: 0 1; 2 3; 10 11; 12 13; 20 21; 22 23;
  func.call @show(%shown2) : (!matrix) -> ()

  // What one iteration made must survive the next.
  %older, %newer = scf.for %i = %c1 to %n3 step %c1 iter_args(%x = %any, %y = %any) -> (memref<*xi32>, memref<*xi32>) {
    %row = memref.subview %m[%i, 0] [1, 4] [1, 1] : memref<3x4xi32> to memref<1x4xi32, strided<[4, 1], offset: ?>>
    %erased = memref.cast %row : memref<1x4xi32, strided<[4, 1], offset: ?>> to memref<*xi32>
    scf.yield %y, %erased : memref<*xi32>, memref<*xi32>
  }
  %shown3 = memref.cast %older : memref<*xi32> to !matrix
  // CHECK: 10 11 12 13;
  func.call @show(%shown3) : (!matrix) -> ()
  %shown4 = memref.cast %newer : memref<*xi32> to !matrix
  // CHECK: 20 21 22 23;
  func.call @show(%shown4) : (!matrix) -> ()
  return
}
