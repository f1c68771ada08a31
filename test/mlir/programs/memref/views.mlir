// Views of known rank, with static and dynamic numbers.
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
  %c8 = arith.constant 8 : index
  %n1 = func.call @opaque(%c1) : (index) -> index
  %n2 = func.call @opaque(%c2) : (index) -> index
  %n3 = func.call @opaque(%c3) : (index) -> index
  %n4 = func.call @opaque(%c4) : (index) -> index
  %m = memref.get_global @numbers : memref<3x4xi32>

  %fixed = memref.subview %m[1, 1] [2, 2] [1, 2] : memref<3x4xi32> to memref<2x2xi32, strided<[4, 2], offset: 5>>
  %shown1 = memref.cast %fixed : memref<2x2xi32, strided<[4, 2], offset: 5>> to !matrix
  // CHECK: 11 13; 21 23;
  func.call @show(%shown1) : (!matrix) -> ()
  %part = memref.subview %m[0, %n1] [%n2, %n3] [%n2, %n1] : memref<3x4xi32> to !matrix
  // CHECK: 1 2 3; 21 22 23;
  func.call @show(%part) : (!matrix) -> ()
  %backward = memref.subview %m[2, 3] [2, 2] [-1, -3] : memref<3x4xi32> to memref<2x2xi32, strided<[-4, -3], offset: 11>>
  %shown2 = memref.cast %backward : memref<2x2xi32, strided<[-4, -3], offset: 11>> to !matrix
  // CHECK: 23 20; 13 10;
  func.call @show(%shown2) : (!matrix) -> ()
  %column = memref.subview %part[0, 2] [2, 1] [1, 1] : !matrix to memref<2xi32, strided<[?], offset: ?>>
  %below = memref.load %column[%n1] : memref<2xi32, strided<[?], offset: ?>>
  // CHECK: 23
  vector.print %below : i32

  %turned = memref.transpose %part (i, j) -> (j, i) : !matrix to !matrix
  // CHECK: 1 21; 2 22; 3 23;
  func.call @show(%turned) : (!matrix) -> ()
  %size = memref.dim %turned, %n1 : !matrix
  // CHECK: 2
  vector.print %size : index
  %rank = memref.rank %turned : !matrix
  // CHECK: 2
  vector.print %rank : index

  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %part
      : !matrix -> memref<i32>, index, index, index, index, index
  // CHECK: 1
  vector.print %offset : index
  // CHECK: 3
  vector.print %sizes#1 : index
  // CHECK: 8
  vector.print %strides#0 : index
  %again = memref.reinterpret_cast %base to offset: [%n2], sizes: [2, %n2], strides: [%n4, 5]
      : memref<i32> to memref<2x?xi32, strided<[?, 5], offset: ?>>
  %shown3 = memref.cast %again : memref<2x?xi32, strided<[?, 5], offset: ?>> to !matrix
  // CHECK: 2 13; 12 23;
  func.call @show(%shown3) : (!matrix) -> ()

  %open = memref.cast %m : memref<3x4xi32> to memref<?x?xi32>
  %flat = memref.collapse_shape %open [[0, 1]] : memref<?x?xi32> into memref<?xi32>
  %tall = memref.expand_shape %flat [[0, 1]] output_shape [%n4, %n3] : memref<?xi32> into memref<?x?xi32>
  %shown4 = memref.cast %tall : memref<?x?xi32> to !matrix
  // CHECK: 0 1 2; 3 10 11; 12 13 20; 21 22 23;
  func.call @show(%shown4) : (!matrix) -> ()
  // The inner dimension has size 1 only at run time, so the outer stride is the one that counts.
  %thin = memref.subview %m[0, %n2] [%n3, %n1] [%n1, %n1] : memref<3x4xi32> to !matrix
  %joined = memref.collapse_shape %thin [[0, 1]] : !matrix into memref<?xi32, strided<[?], offset: ?>>
  %last = memref.load %joined[%c2] : memref<?xi32, strided<[?], offset: ?>>
  // CHECK: 22
  vector.print %last : i32
  %one = memref.subview %m[2, 1] [1, 1] [1, 1] : memref<3x4xi32> to memref<i32, strided<[], offset: 9>>
  %boxed = memref.expand_shape %one [] output_shape [1, 1]
      : memref<i32, strided<[], offset: 9>> into memref<1x1xi32, strided<[1, 1], offset: 9>>
  %shown5 = memref.cast %boxed : memref<1x1xi32, strided<[1, 1], offset: 9>> to !matrix
  // CHECK: 21;
  func.call @show(%shown5) : (!matrix) -> ()

  %shape = memref.alloca() : memref<2xi16>
  %two = arith.constant 2 : i16
  %six = arith.constant 6 : i16
  memref.store %two, %shape[%c0] : memref<2xi16>
  memref.store %six, %shape[%c1] : memref<2xi16>
  %wide = memref.reshape %m(%shape) : (memref<3x4xi32>, memref<2xi16>) -> memref<?x?xi32>
  %shown6 = memref.cast %wide : memref<?x?xi32> to !matrix
  // CHECK: 0 1 2 3 10 11; 12 13 20 21 22 23;
  func.call @show(%shown6) : (!matrix) -> ()

  %is_small = arith.cmpi ult, %n1, %n2 : index
  %chosen = arith.select %is_small, %turned, %part : !matrix
  %a, %b = memref.distinct_objects %chosen, %shape : !matrix, memref<2xi16>
  %promised = memref.assume_alignment %a, 4 : !matrix
  // CHECK: 1 21; 2 22; 3 23;
  func.call @show(%promised) : (!matrix) -> ()

  %far = memref.memory_space_cast %m : memref<3x4xi32> to memref<3x4xi32, 7>
  %next = arith.addi %n1, %c2 : index
  %there = memref.load %far[%n2, %next] : memref<3x4xi32, 7>
  // CHECK: 23
  vector.print %there : i32

  %bytes = memref.alloc() : memref<16xi8>
  %words = memref.view %bytes[%c8][%n2] : memref<16xi8> to memref<?xi32>
  %pattern = arith.constant 0x3fc00000 : i32
  memref.store %pattern, %words[%c1] : memref<?xi32>
  %c15 = arith.constant 15 : index
  %top = memref.load %bytes[%c15] : memref<16xi8>
  // CHECK: 63
  vector.print %top : i8
  %floats = arith.bitcast %words : memref<?xi32> to memref<?xf32>
  %float = memref.load %floats[%c1] : memref<?xf32>
  // CHECK: 1.5
  vector.print %float : f32
  %start = memref.extract_aligned_pointer_as_index %bytes : memref<16xi8> -> index
  %shifted = memref.extract_aligned_pointer_as_index %words : memref<?xi32> -> index
  %gap = arith.subi %shifted, %start : index
  // CHECK: 8
  vector.print %gap : index
  %indices = memref.view %bytes[%c0][] : memref<16xi8> to memref<2xindex>
  memref.store %n3, %indices[%c0] : memref<2xindex>
  %integers = arith.index_cast %indices : memref<2xindex> to memref<2xi64>
  %integer = memref.load %integers[%c0] : memref<2xi64>
  // CHECK: 3
  vector.print %integer : i64
  memref.dealloc %bytes : memref<16xi8>
  return
}
