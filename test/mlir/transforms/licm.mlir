// RUN: ropt --loop-invariant-code-motion %s | golden

// Each op goes as far out as its operands allow. The load stays, and so does the division that may trap.
func.func @nest(%m: memref<?xindex>, %a: index, %b: index, %flag: i1) {
  affine.for %i = 0 to 8 {
    scf.for %j = %a to %b step %a {
      %c0 = arith.constant 0 : index
      %c3 = arith.constant 3 : index
      %size = memref.dim %m, %c0 : memref<?xindex>
      %third = arith.divsi %size, %c3 : index
      %row = arith.muli %i, %third : index
      %risky = arith.divsi %a, %b : index
      %first = memref.load %m[%c0] : memref<?xindex>
      %sum = arith.addi %first, %risky : index
      scf.if %flag {
        %at = arith.addi %row, %a : index
        memref.store %sum, %m[%at] : memref<?xindex>
      }
    }
  }
  return
}

// A mask governs the op in it, which therefore stays.
func.func @masked(%n: index, %mask: vector<4xi1>, %v: vector<4xi32>, %m: memref<i32>) {
  affine.for %i = 0 to %n {
    %sum = vector.mask %mask { vector.reduction <add>, %v : vector<4xi32> into i32 } : vector<4xi1> -> i32
    memref.store %sum, %m[] : memref<i32>
  }
  return
}
