// Allocas that may share a slot, beside some that only look as if they could.

func.func private @fill(%m: memref<4xi64>, %value: i64) attributes {no_inline} {
  affine.for %i = 0 to 4 {
    affine.store %value, %m[%i] : memref<4xi64>
  }
  return
}

// The first is read in each round, though its last use comes before the second's first.
func.func @live_round_a_loop(%at: index, %rounds: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i64
  %kept = memref.alloca() : memref<4xi64>
  %scratch = memref.alloca() : memref<4xi64>
  memref.store %seven, %kept[%at] : memref<4xi64>
  %total = scf.for %i = %c0 to %rounds step %c1 iter_args(%sum = %seven) -> i64 {
    %value = memref.load %kept[%c1] : memref<4xi64>
    %more = arith.addi %sum, %value : i64
    memref.store %more, %scratch[%at] : memref<4xi64>
    %back = memref.load %scratch[%c1] : memref<4xi64>
    scf.yield %back : i64
  }
  return %total : i64
}

func.func @live_round_branches(%at: index, %end: i64) -> i64 {
  %c1 = arith.constant 1 : index
  %five = arith.constant 5 : i64
  %kept = memref.alloca() : memref<4xi64>
  %scratch = memref.alloca() : memref<4xi64>
  memref.store %five, %kept[%at] : memref<4xi64>
  cf.br ^read(%five : i64)
^done:
  return %back : i64
^write:
  memref.store %more, %scratch[%at] : memref<4xi64>
  %back = memref.load %scratch[%c1] : memref<4xi64>
  %goes_on = arith.cmpi slt, %back, %end : i64
  cf.cond_br %goes_on, ^read(%back : i64), ^done
^read(%sum: i64):
  %value = memref.load %kept[%c1] : memref<4xi64>
  %more = arith.addi %sum, %value : i64
  cf.br ^write
}

// The first outlives its last direct use, in a view and in the memref that holds it.
func.func @live_elsewhere(%at: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i64
  %twenty = arith.constant 20 : i64
  %more = arith.constant 300 : i64
  %holder = memref.alloca() : memref<memref<4xi64>>
  %held = memref.alloca() : memref<4xi64>
  %viewed = memref.alloca() : memref<4xi64>
  memref.store %one, %held[%at] : memref<4xi64>
  memref.store %held, %holder[] : memref<memref<4xi64>>
  memref.store %twenty, %viewed[%at] : memref<4xi64>
  %view = memref.subview %viewed[1] [2] [1] : memref<4xi64> to memref<2xi64, strided<[1], offset: 1>>
  %late = memref.alloca() : memref<4xi64>
  memref.store %more, %late[%at] : memref<4xi64>
  %c = memref.load %late[%c1] : memref<4xi64>
  %b = memref.load %view[%c0] : memref<2xi64, strided<[1], offset: 1>>
  %again = memref.load %holder[] : memref<memref<4xi64>>
  %a = memref.load %again[%c1] : memref<4xi64>
  %ab = arith.addi %a, %b : i64
  %abc = arith.addi %ab, %c : i64
  return %abc : i64
}

// These do share. The load from the first must not wait until after the store to the second.
func.func @one_after_another(%at: index, %x: i64) -> i64 {
  %c1 = arith.constant 1 : index
  %first = memref.alloca_scope -> i64 {
    %m = memref.alloca() : memref<4xi64>
    func.call @fill(%m, %x) : (memref<4xi64>, i64) -> ()
    %value = memref.load %m[%c1] : memref<4xi64>
    memref.alloca_scope.return %value : i64
  }
  %larger = memref.alloca() {alignment = 64} : memref<8xi64>
  %square = arith.muli %x, %x : i64
  memref.store %square, %larger[%at] : memref<8xi64>
  %sum = arith.addi %square, %first : i64
  %second = memref.load %larger[%c1] : memref<8xi64>
  %all = arith.addi %sum, %second : i64
  return %all : i64
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %ten = arith.constant 10 : i64
  %end = arith.constant 22 : i64
  // CHECK: 28
  %a = call @live_round_a_loop(%c1, %c3) : (index, index) -> i64
  vector.print %a : i64
  // CHECK: 25
  %b = call @live_round_branches(%c1, %end) : (index, i64) -> i64
  vector.print %b : i64
  // CHECK: 321
  %c = call @live_elsewhere(%c1) : (index) -> i64
  vector.print %c : i64
  // CHECK: 210
  %d = call @one_after_another(%c1, %ten) : (index, i64) -> i64
  vector.print %d : i64
  return
}
