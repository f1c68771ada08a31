// RUN: ropt --lower-to-target --target=riscv64 %s | FileCheck %s

// The argument, the constants and the `w` forms are all extended, and so are the block arguments.
// CHECK-LABEL: counted:
// CHECK-NOT:   sext.w
// CHECK:       .size counted
func.func @counted(%limit: i32, %seed: i32) -> i64 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %last = scf.for %i = %zero to %limit step %one iter_args(%x = %seed) -> i32 : i32 {
    %product = arith.muli %x, %x : i32
    %mixed = arith.xori %product, %i : i32
    %least = arith.minsi %mixed, %limit : i32
    scf.yield %least : i32
  }
  %wide = arith.extsi %last : i32 to i64
  return %wide : i64
}

// A truncation is not extended.
// CHECK-LABEL: truncated:
// CHECK:       sext.w a0, a0
// CHECK-NEXT:  ret
func.func @truncated(%x: i64) -> i32 {
  %low = arith.trunci %x : i64 to i32
  return %low : i32
}

// CHECK-LABEL: promised:
// CHECK-NOT:   {{andi|slli}}
// CHECK:       ret
func.func @promised(%a: i8 {llvm.zeroext}, %b: i16 {llvm.signext}) -> i64 {
  %x = arith.extui %a : i8 to i64
  %y = arith.extsi %b : i16 to i64
  %sum = arith.addi %x, %y : i64
  return %sum : i64
}

// CHECK-LABEL: not_promised:
// CHECK:       andi a0, a0, 255
func.func @not_promised(%a: i8 {llvm.signext}) -> i64 {
  %x = arith.extui %a : i8 to i64
  return %x : i64
}

// CHECK-LABEL: constants:
// CHECK-DAG:   srli {{.*}}, 24
// CHECK-DAG:   slli {{.*}}, 44
// CHECK-NOT:   ld
// CHECK:       ret
func.func @constants() -> (i64, i64) {
  %mask = arith.constant 0xffffffffff : i64
  %high = arith.constant 0x300000000000 : i64
  return %mask, %high : i64, i64
}
