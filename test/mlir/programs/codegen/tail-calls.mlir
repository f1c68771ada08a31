// Ten million calls deep would overflow the stack, if they were not jumps.
// ONLY: O2

func.func @is_even(%n: i64) -> i32 attributes {no_inline} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %is_zero = arith.cmpi eq, %n, %zero : i64
  %answer = scf.if %is_zero -> i32 {
    %yes = arith.constant 1 : i32
    scf.yield %yes : i32
  } else {
    %less = arith.subi %n, %one : i64
    %even = func.constant @is_even : (i64) -> i32
    %rest = func.call @one_less(%less, %even) : (i64, (i64) -> i32) -> i32
    scf.yield %rest : i32
  }
  return %answer : i32
}

func.func @one_less(%n: i64, %then: (i64) -> i32) -> i32 attributes {no_inline} {
  %one = arith.constant 1 : i64
  %less = arith.subi %n, %one : i64
  %answer = call_indirect %then(%less) : (i64) -> i32
  return %answer : i32
}

// The callee uses its own frame before it reads the caller's, which must still be there.
func.func @read_late(%m: memref<64xi32>, %at: index) -> i32 attributes {no_inline} {
  %none = arith.constant -1 : i32
  %own = memref.alloca() : memref<128xi32>
  affine.for %i = 0 to 128 {
    affine.store %none, %own[%i] : memref<128xi32>
  }
  %a = memref.load %own[%at] : memref<128xi32>
  %b = memref.load %m[%at] : memref<64xi32>
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}

func.func @lends_its_frame(%at: index, %x: i32) -> i32 attributes {no_inline} {
  %m = memref.alloca() : memref<64xi32>
  memref.store %x, %m[%at] : memref<64xi32>
  %sum = call @read_late(%m, %at) : (memref<64xi32>, index) -> i32
  return %sum : i32
}

func.func @main() {
  %deep = arith.constant 10000000 : i64
  // CHECK: 1
  %even = call @is_even(%deep) : (i64) -> i32
  vector.print %even : i32
  %c9 = arith.constant 9 : index
  %x = arith.constant 43 : i32
  // CHECK: 42
  %sum = call @lends_its_frame(%c9, %x) : (index, i32) -> i32
  vector.print %sum : i32
  return
}
