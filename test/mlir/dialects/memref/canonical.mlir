// RUN: ropt --check-passes --canonicalize --mlir-print-local-scope %s | golden

memref.global "private" constant @table : memref<3xi32> = dense<[5, 6, 7]>
memref.global "private" @state : memref<3xi32> = dense<1>

func.func @only_constant_globals() -> (i32, i32) {
  %c2 = arith.constant 2 : index
  %table = memref.get_global @table : memref<3xi32>
  %state = memref.get_global @state : memref<3xi32>
  %a = memref.load %table[%c2] : memref<3xi32>
  %b = memref.load %state[%c2] : memref<3xi32>
  return %a, %b : i32, i32
}

func.func @sizes(%a: i4, %x: f32) -> (index, index, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %n = arith.index_castui %a : i4 to index
  %m = memref.alloc(%c4, %n) : memref<?x?xf32>
  %rows = memref.dim %m, %c0 : memref<?x?xf32>
  %columns = memref.dim %m, %c1 : memref<?x?xf32>
  memref.store %x, %m[%c1, %c0] : memref<?x?xf32>
  %y = memref.load %m[%c1, %c0] : memref<?x?xf32>
  memref.dealloc %m : memref<?x?xf32>
  return %rows, %columns, %y : index, index, f32
}

// Memory whose address is stored may be read through that.
func.func @never_read(%source: memref<4xf32>, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %dead = memref.alloc() : memref<4xf32>
  memref.copy %source, %dead : memref<4xf32> to memref<4xf32>
  memref.store %x, %dead[%c0] : memref<4xf32>
  memref.dealloc %dead : memref<4xf32>
  memref.copy %source, %source : memref<4xf32> to memref<4xf32>
  %escapes = memref.alloca() : memref<f32>
  %cell = memref.alloca() : memref<memref<f32>>
  memref.store %x, %escapes[] : memref<f32>
  memref.store %escapes, %cell[] : memref<memref<f32>>
  %again = memref.load %cell[] : memref<memref<f32>>
  %y = memref.load %again[] : memref<f32>
  return %y : f32
}

func.func @windows(%m: memref<4x6xi32>) -> (i32, i32, index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %any = memref.cast %m : memref<4x6xi32> to memref<?x?xi32>
  %whole = memref.subview %m[0, 0] [4, 6] [1, 1] : memref<4x6xi32> to memref<4x6xi32, strided<[6, 1]>>
  %row = memref.subview %any[%c2, %c1] [1, %c2] [1, %c2] : memref<?x?xi32> to memref<?xi32, strided<[?], offset: ?>>
  %a = memref.load %row[%c1] : memref<?xi32, strided<[?], offset: ?>>
  %flat = memref.reinterpret_cast %whole to offset: [%c2], sizes: [%c2], strides: [1]
    : memref<4x6xi32, strided<[6, 1]>> to memref<?xi32, strided<[1], offset: ?>>
  %b = memref.load %flat[%c1] : memref<?xi32, strided<[1], offset: ?>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %row
    : memref<?xi32, strided<[?], offset: ?>> -> memref<i32>, index, index, index
  return %a, %b, %offset : i32, i32, index
}

// The offset is not written into the op, where it would not verify.
func.func @out_of_bounds_when_run(%m: memref<4xi32>, %c: i1) {
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  scf.if %c {
    %part = memref.subview %m[%c9] [1] [1] : memref<4xi32> to memref<1xi32, strided<[1], offset: ?>>
    %x = memref.load %part[%c0] : memref<1xi32, strided<[1], offset: ?>>
    vector.print %x : i32
  }
  return
}

func.func @taken_apart_and_rebuilt(%m: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<?xi32> -> memref<i32>, index, index, index
  %same = memref.reinterpret_cast %base to offset: [%offset], sizes: [%size], strides: [%stride]
    : memref<i32> to memref<?xi32, strided<[?], offset: ?>>
  %x = memref.load %same[%c0] : memref<?xi32, strided<[?], offset: ?>>
  return %x : i32
}

func.func @regroupings(%m: memref<2x3x4xi32>) -> (i32, i32, i32) {
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %flat = memref.collapse_shape %m [[0, 1, 2]] : memref<2x3x4xi32> into memref<24xi32>
  %joined = memref.expand_shape %flat [[0, 1]] output_shape [6, 4] : memref<24xi32> into memref<6x4xi32>
  %a = memref.load %joined[%c1, %c1] : memref<6x4xi32>
  %any = memref.cast %flat : memref<24xi32> to memref<?xi32>
  %crossed = memref.expand_shape %any [[0, 1]] output_shape [4, %c6] : memref<?xi32> into memref<4x?xi32>
  %b = memref.load %crossed[%c1, %c1] : memref<4x?xi32>
  %vague = memref.cast %m : memref<2x3x4xi32> to memref<?x3x4xi32>
  %rows = memref.collapse_shape %vague [[0], [1, 2]] : memref<?x3x4xi32> into memref<?x12xi32>
  %c = memref.load %rows[%c1, %c6] : memref<?x12xi32>
  return %a, %b, %c : i32, i32, i32
}

func.func @transposes(%m: memref<2x3x4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.transpose %m (i, j, k) -> (j, k, i) : memref<2x3x4xi32> to memref<3x4x2xi32, strided<[4, 1, 12]>>
  %b = memref.transpose %a (i, j, k) -> (j, i, k)
    : memref<3x4x2xi32, strided<[4, 1, 12]>> to memref<4x3x2xi32, strided<[1, 4, 12]>>
  %x = memref.load %b[%c1, %c0, %c1] : memref<4x3x2xi32, strided<[1, 4, 12]>>
  return %x : i32
}

func.func @scopes(%c: i1, %x: i32) {
  memref.alloca_scope {
    vector.print %x : i32
  }
  scf.if %c {
    memref.alloca_scope {
      %cell = memref.alloca() : memref<i32>
      memref.store %x, %cell[] : memref<i32>
      %y = memref.load %cell[] : memref<i32>
      vector.print %y : i32
    }
  }
  return
}

func.func @views(%bytes: memref<16xi8>) -> (i16, index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %any = memref.cast %bytes : memref<16xi8> to memref<?xi8>
  %words = memref.view %any[%c2][%c2] : memref<?xi8> to memref<?xi16>
  %x = memref.load %words[%c0] : memref<?xi16>
  %shape = memref.alloca() : memref<1xindex>
  %c16 = arith.constant 16 : index
  memref.store %c16, %shape[%c0] : memref<1xindex>
  %reshaped = memref.reshape %bytes(%shape) : (memref<16xi8>, memref<1xindex>) -> memref<?xi8>
  memref.store %c2, %shape[%c0] : memref<1xindex>
  %size = memref.dim %reshaped, %c0 : memref<?xi8>
  return %x, %size : i16, index
}
