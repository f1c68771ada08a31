// Integers of two words and halves, between C and compiled code. GCC 12 has no `_Float16` on RISC-V, where
// the C side boxes one in a `float` as the ABI does.

func.func private @take(i64, i128, i64, i64, i128, i64, i128, i128) -> i128
func.func private @take_half(f32, f16) -> f16

// CHECK: 1 2:3 4 5 6:7 8 9:10 11:13
// CHECK: 21:22
func.func @relay(%a: i64, %b: i128, %c: i64, %d: i64, %e: i128, %f: i64, %g: i128, %h: i128) -> i128 {
  %one = arith.constant 1 : i128
  %more = arith.addi %h, %one : i128
  %got = call @take(%a, %b, %c, %d, %e, %f, %g, %more) : (i64, i128, i64, i64, i128, i64, i128, i128) -> i128
  %result = arith.addi %got, %one : i128
  return %result : i128
}

// CHECK: 1.5 4400
// CHECK: c200
func.func @relay_half(%a: f16, %b: f32) -> f16 {
  %twice = arith.addf %a, %a : f16
  %got = call @take_half(%b, %twice) : (f32, f16) -> f16
  %result = arith.negf %got : f16
  return %result : f16
}

// CHECK: -4 4
func.func @odd(%a: i3) -> (i3 {llvm.signext}) {
  %twice = arith.addi %a, %a : i3
  return %twice : i3
}

func.func @odd_unsigned(%a: i3) -> (i3 {llvm.zeroext}) {
  %twice = arith.addi %a, %a : i3
  return %twice : i3
}
