// RUN: ropt --check-passes --canonicalize --mlir-print-local-scope %s | golden

func.func @composition(%m: memref<64x8xi32>, %x: i32) {
  %c2 = arith.constant 2 : index
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 4 {
      %flat = affine.apply affine_map<(d0, d1)[s0] -> (d0 * 4 + d1 + s0 - 2)>(%i, %j)[%c2]
      %row = affine.apply affine_map<(d0) -> (d0 floordiv 4)>(%flat)
      %column = affine.apply affine_map<(d0) -> (d0 mod 4)>(%flat)
      affine.store %x, %m[%row + %flat, %column] : memref<64x8xi32>
    }
  }
  return
}

func.func @sums(%a: i8, %b: i8) -> (index, index, index, index) {
  %x = arith.index_cast %a : i8 to index
  %y = arith.index_castui %b : i8 to index
  %whole = affine.apply affine_map<(d0) -> (d0 mod 3 + (d0 floordiv 3) * 3)>(%x)
  %twice = affine.apply affine_map<(d0, d1) -> ((d0 floordiv 2) floordiv 3 + d1 + d0 - d1)>(%x, %y)
  %open = affine.apply affine_map<(d0, d1) -> ((d0 * 4 + d1) floordiv 4)>(%x, %y)
  %zero = affine.apply affine_map<(d0)[s0] -> ((d0 - d0 mod s0) mod s0)>(%x)[%y]
  return %whole, %twice, %open, %zero : index, index, index, index
}

func.func @extremes(%a: i8, %b: i8) -> (index, index) {
  %x = arith.index_cast %a : i8 to index
  %y = arith.index_cast %b : i8 to index
  %inner = affine.min affine_map<(d0) -> (d0, 16)>(%x)
  %outer = affine.min affine_map<(d0, d1) -> (d0, d1, 8)>(%inner, %y)
  %one = affine.max affine_map<(d0) -> (d0 + 1, d0 + 3)>(%x)
  return %outer, %one : index, index
}

func.func @bounds_and_conditions(%m: memref<16xindex>) {
  %c4 = arith.constant 4 : index
  affine.for %i = 0 to 16 step 4 {
    %end = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%i)[%c4]
    affine.for %j = affine_map<(d0) -> (d0)>(%i) to min affine_map<(d0) -> (d0, 100)>(%end) {
      affine.if affine_set<(d0, d1) : (d0 - d1 >= 0)>(%j, %c4) {
        affine.store %j, %m[%j + %i mod 2] : memref<16xindex>
      } else {
      }
    }
  }
  affine.parallel (%i) = (0) to (%c4) {
    affine.for %once = 3 to 4 {
      affine.if affine_set<(d0) : (d0 - 3 == 0)>(%once) {
        affine.store %once, %m[%i] : memref<16xindex>
      }
    }
  }
  return
}

// Once the addition is gone, the product has two dimensions, which `affine.apply` may not take.
func.func @symbol_turns_dimension() {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 3 {
    %same = arith.addi %i, %c0 : index
    %square = affine.apply affine_map<(d0)[s0] -> (d0 * s0)>(%i)[%same]
    vector.print %square : index
  }
  return
}

func.func @digits(%a: i3, %b: i6) -> (index, index, index, index, index, index) {
  %c8 = arith.constant 8 : index
  %x = arith.index_castui %a : i3 to index
  %y = arith.index_castui %b : i6 to index
  %joined = affine.linearize_index disjoint [%x, %y] by (8, 64) : index
  %split:4 = affine.delinearize_index %joined into (8, 1, %c8, 8) : index, index, index, index
  %parts:3 = affine.delinearize_index %y into (2, 4) : index, index, index
  %again = affine.linearize_index [%parts#0, %parts#1, %parts#2] by (2, 4) : index
  %sum = affine.apply affine_map<(d0, d1, d2) -> (d0 * 8 + d1 * 4 + d2 + 1)>(%parts#0, %parts#1, %parts#2)
  return %split#0, %split#1, %split#2, %split#3, %again, %sum : index, index, index, index, index, index
}

func.func @some_digits(%a: i7) -> index {
  %c0 = arith.constant 0 : index
  %x = arith.index_castui %a : i7 to index
  %d:3 = affine.delinearize_index %x into (3, 5) : index, index, index
  %r = affine.linearize_index [%c0, %d#1, %d#2, %d#0] by (3, 5, 9) : index
  return %r : index
}

memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>

func.func @constant_memory(%m: memref<4xi32>) -> (i32, i32) {
  %table = memref.get_global @table : memref<2x2xi32>
  %a = affine.load %table[1, 0] : memref<2x2xi32>
  %any = memref.cast %m : memref<4xi32> to memref<?xi32>
  %b = affine.load %any[2] : memref<?xi32>
  return %a, %b : i32, i32
}
