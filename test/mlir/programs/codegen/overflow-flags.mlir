// An index at the ends of its range. Each element is its own distance from the middle of the array, so a
// function gives the index that it used.
// The interpreter refuses an index below zero.
// EXCEPT: interpret

!view = memref<?xi32, strided<[1], offset: ?>>

func.func @signed_step(%a: !view, %i: i8) -> i32 attributes {no_inline} {
  %k = arith.constant 3 : i8
  %j = arith.addi %i, %k overflow<nsw> : i8
  %at = arith.index_cast %j : i8 to index
  %x = memref.load %a[%at] : !view
  return %x : i32
}

func.func @signed_back(%a: !view, %i: i8) -> i32 attributes {no_inline} {
  %k = arith.constant 3 : i8
  %j = arith.subi %i, %k overflow<nsw> : i8
  %at = arith.index_cast %j : i8 to index
  %x = memref.load %a[%at] : !view
  return %x : i32
}

func.func @mirrored(%a: !view, %i: i8) -> i32 attributes {no_inline} {
  %k = arith.constant -1 : i8
  %j = arith.subi %k, %i overflow<nsw> : i8
  %at = arith.index_cast %j : i8 to index
  %x = memref.load %a[%at] : !view
  return %x : i32
}

func.func @unsigned_step(%a: !view, %i: i8) -> i32 attributes {no_inline} {
  %k = arith.constant -56 : i8
  %j = arith.addi %k, %i overflow<nuw> : i8
  %at = arith.index_castui %j : i8 to index
  %x = memref.load %a[%at] : !view
  return %x : i32
}

func.func @unsigned_back(%a: !view, %i: i8) -> i32 attributes {no_inline} {
  %k = arith.constant -126 : i8
  %j = arith.subi %i, %k overflow<nuw> : i8
  %at = arith.index_castui %j : i8 to index
  %x = memref.load %a[%at] : !view
  return %x : i32
}

func.func @wrapping_step(%a: !view, %i: i8) -> i32 attributes {no_inline} {
  %k = arith.constant 3 : i8
  %j = arith.addi %i, %k : i8
  %at = arith.index_cast %j : i8 to index
  %x = memref.load %a[%at] : !view
  return %x : i32
}

func.func @only_unsigned(%a: !view, %i: i8) -> i32 attributes {no_inline} {
  %k = arith.constant 3 : i8
  %j = arith.addi %i, %k overflow<nuw> : i8
  %at = arith.index_cast %j : i8 to index
  %x = memref.load %a[%at] : !view
  return %x : i32
}

func.func @only_signed(%a: !view, %i: i8) -> i32 attributes {no_inline} {
  %k = arith.constant 3 : i8
  %j = arith.addi %i, %k overflow<nsw> : i8
  %at = arith.index_castui %j : i8 to index
  %x = memref.load %a[%at] : !view
  return %x : i32
}

func.func @scaled(%a: !view, %i: i8) -> i32 attributes {no_inline} {
  %k = arith.constant -2 : i8
  %one = arith.constant 1 : i8
  %next = arith.addi %i, %one overflow<nsw> : i8
  %j = arith.muli %next, %k overflow<nsw> : i8
  %at = arith.index_cast %j : i8 to index
  %x = memref.load %a[%at] : !view
  return %x : i32
}

// The inner sum may wrap, and does.
func.func @shifted(%a: !view, %i: i8) -> i32 attributes {no_inline} {
  %one = arith.constant 1 : i8
  %next = arith.addi %i, %one : i8
  %j = arith.shli %next, %one overflow<nuw> : i8
  %at = arith.index_castui %j : i8 to index
  %x = memref.load %a[%at] : !view
  return %x : i32
}

// The greatest index of 32 bits, brought back into the array.
func.func @far(%a: !view, %i: i32) -> i32 attributes {no_inline} {
  %k = arith.constant 7 : i32
  %j = arith.addi %i, %k overflow<nuw> : i32
  %at = arith.index_castui %j : i32 to index
  %back = arith.constant -4294967290 : index
  %near = arith.addi %at, %back : index
  %x = memref.load %a[%near] : !view
  return %x : i32
}

func.func @main() {
  %all = memref.alloca() : memref<512xi32>
  %half = arith.constant 256 : i32
  affine.for %at = 0 to 512 {
    %narrow = arith.index_cast %at : index to i32
    %distance = arith.subi %narrow, %half : i32
    affine.store %distance, %all[%at] : memref<512xi32>
  }
  %middle = arith.constant 256 : index
  %a = memref.reinterpret_cast %all to offset: [%middle], sizes: [%middle], strides: [1] : memref<512xi32> to !view
  %i1 = arith.constant 124 : i8
  %x1 = call @signed_step(%a, %i1) : (!view, i8) -> i32
  // CHECK: 127
  vector.print %x1 : i32
  %i2 = arith.constant -128 : i8
  %x2 = call @signed_step(%a, %i2) : (!view, i8) -> i32
  // CHECK: -125
  vector.print %x2 : i32
  %i3 = arith.constant -125 : i8
  %x3 = call @signed_back(%a, %i3) : (!view, i8) -> i32
  // CHECK: -128
  vector.print %x3 : i32
  %i4 = arith.constant 127 : i8
  %x4 = call @signed_back(%a, %i4) : (!view, i8) -> i32
  // CHECK: 124
  vector.print %x4 : i32
  %i5 = arith.constant 127 : i8
  %x5 = call @mirrored(%a, %i5) : (!view, i8) -> i32
  // CHECK: -128
  vector.print %x5 : i32
  %i6 = arith.constant -128 : i8
  %x6 = call @mirrored(%a, %i6) : (!view, i8) -> i32
  // CHECK: 127
  vector.print %x6 : i32
  %i7 = arith.constant 55 : i8
  %x7 = call @unsigned_step(%a, %i7) : (!view, i8) -> i32
  // CHECK: 255
  vector.print %x7 : i32
  %i8 = arith.constant 0 : i8
  %x8 = call @unsigned_step(%a, %i8) : (!view, i8) -> i32
  // CHECK: 200
  vector.print %x8 : i32
  %i9 = arith.constant -126 : i8
  %x9 = call @unsigned_back(%a, %i9) : (!view, i8) -> i32
  // CHECK: 0
  vector.print %x9 : i32
  %i10 = arith.constant -1 : i8
  %x10 = call @unsigned_back(%a, %i10) : (!view, i8) -> i32
  // CHECK: 125
  vector.print %x10 : i32
  %i11 = arith.constant 127 : i8
  %x11 = call @wrapping_step(%a, %i11) : (!view, i8) -> i32
  // CHECK: -126
  vector.print %x11 : i32
  %i12 = arith.constant 127 : i8
  %x12 = call @only_unsigned(%a, %i12) : (!view, i8) -> i32
  // CHECK: -126
  vector.print %x12 : i32
  %i13 = arith.constant -1 : i8
  %x13 = call @only_signed(%a, %i13) : (!view, i8) -> i32
  // CHECK: 2
  vector.print %x13 : i32
  %i14 = arith.constant 63 : i8
  %x14 = call @scaled(%a, %i14) : (!view, i8) -> i32
  // CHECK: -128
  vector.print %x14 : i32
  %i15 = arith.constant -64 : i8
  %x15 = call @scaled(%a, %i15) : (!view, i8) -> i32
  // CHECK: 126
  vector.print %x15 : i32
  %i16 = arith.constant -1 : i8
  %x16 = call @shifted(%a, %i16) : (!view, i8) -> i32
  // CHECK: 0
  vector.print %x16 : i32
  %i17 = arith.constant 126 : i8
  %x17 = call @shifted(%a, %i17) : (!view, i8) -> i32
  // CHECK: 254
  vector.print %x17 : i32
  %i18 = arith.constant -8 : i32
  %x18 = call @far(%a, %i18) : (!view, i32) -> i32
  // CHECK: 5
  vector.print %x18 : i32
  return
}
