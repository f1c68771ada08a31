// The heap, layouts, and memrefs as elements.
// The optimizer cannot know what this gives.
memref.global @cell : memref<index> = uninitialized
func.func @opaque(%n: index) -> index attributes {no_inline} {
  %cell = memref.get_global @cell : memref<index>
  memref.store %n, %cell[] : memref<index>
  %same = memref.load %cell[] : memref<index>
  return %same : index
}

#padded = affine_map<(i, j)[row, first] -> (i * row + j * 2 + first)>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %c255 = arith.constant 255 : index
  %n0 = func.call @opaque(%c0) : (index) -> index
  %n2 = func.call @opaque(%c2) : (index) -> index
  %n3 = func.call @opaque(%c3) : (index) -> index
  %n9 = func.call @opaque(%c9) : (index) -> index
  %seven = arith.constant 7 : i64
  %eight = arith.constant 8 : i64

  %aligned = memref.alloc(%n3) {alignment = 256} : memref<?xi64>
  %on_stack = memref.alloca() {alignment = 256} : memref<3xi64>
  %a = memref.extract_aligned_pointer_as_index %aligned : memref<?xi64> -> index
  %b = memref.extract_aligned_pointer_as_index %on_stack : memref<3xi64> -> index
  %both = arith.ori %a, %b : index
  %low = arith.andi %both, %c255 : index
  // CHECK: 0
  vector.print %low : index

  memref.store %seven, %aligned[%c2] : memref<?xi64>
  memref.store %eight, %aligned[%c0] : memref<?xi64>
  memref.prefetch %aligned[%c1], write, locality<3>, data : memref<?xi64>
  memref.prefetch %aligned[%c1], read, locality<0>, data : memref<?xi64>
  memref.prefetch %aligned[%c1], read, locality<1>, instr : memref<?xi64>
  %grown = memref.realloc %aligned(%n9) : memref<?xi64> to memref<?xi64>
  %kept = memref.load %grown[%c2] : memref<?xi64>
  // CHECK: 7
  vector.print %kept : i64
  %shrunk = memref.realloc %grown {alignment = 64} : memref<?xi64> to memref<1xi64>
  %first = memref.load %shrunk[%c0] : memref<1xi64>
  // CHECK: 8
  vector.print %first : i64

  %empty = memref.alloc(%n0) : memref<2x?xf32>
  memref.dealloc %empty : memref<2x?xf32>

  %mapped = memref.alloc(%n2)[%n9, %n3] : memref<?x3xi64, #padded>
  memref.store %seven, %mapped[%c1, %c2] : memref<?x3xi64, #padded>
  %raw = memref.reinterpret_cast %mapped to offset: [0], sizes: [17], strides: [1]
      : memref<?x3xi64, #padded> to memref<17xi64>
  %c16 = arith.constant 16 : index
  %found = memref.load %raw[%c16] : memref<17xi64>
  // CHECK: 7
  vector.print %found : i64
  memref.dealloc %mapped : memref<?x3xi64, #padded>
  %strided = memref.alloca()[%n2, %n9] : memref<2xi64, strided<[?], offset: ?>>
  memref.store %eight, %strided[%c1] : memref<2xi64, strided<[?], offset: ?>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %strided
      : memref<2xi64, strided<[?], offset: ?>> -> memref<i64>, index, index, index
  // CHECK: 2
  vector.print %offset : index
  // CHECK: 9
  vector.print %stride : index

  %lists = memref.alloc() : memref<2xmemref<?xi64>>
  %short = memref.cast %shrunk : memref<1xi64> to memref<?xi64>
  %long = memref.cast %on_stack : memref<3xi64> to memref<?xi64>
  memref.store %short, %lists[%c0] : memref<2xmemref<?xi64>>
  memref.store %long, %lists[%c1] : memref<2xmemref<?xi64>>
  %copies = memref.alloca() : memref<2xmemref<?xi64>>
  memref.copy %lists, %copies : memref<2xmemref<?xi64>> to memref<2xmemref<?xi64>>
  %second = memref.load %copies[%c1] : memref<2xmemref<?xi64>>
  %length = memref.dim %second, %c0 : memref<?xi64>
  // CHECK: 3
  vector.print %length : index
  %inner = memref.load %copies[%n0] : memref<2xmemref<?xi64>>
  %element = memref.load %inner[%c0] : memref<?xi64>
  // CHECK: 8
  vector.print %element : i64
  memref.dealloc %inner : memref<?xi64>
  memref.dealloc %lists : memref<2xmemref<?xi64>>
  return
}
