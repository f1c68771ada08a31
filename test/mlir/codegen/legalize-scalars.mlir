// RUN: ropt --lower --legalize --target=x86_64 -O0 %s | FileCheck %s

// The sum needs no clean bits. The shift clears them once, and what it gives is known to be clean.
// CHECK-LABEL: @known_high_bits
// CHECK:       arith.addi %arg0, %arg1 : i32
// CHECK:       arith.andi
// CHECK-NOT:   arith.andi
// CHECK:       return
func.func @known_high_bits(%a: i20, %b: i20) -> i64 {
  %three = arith.constant 3 : i20
  %sum = arith.addi %a, %b overflow<nsw> : i20
  %eighth = arith.shrui %sum, %three : i20
  %root = arith.divui %eighth, %three : i20
  %wide = arith.extui %root : i20 to i64
  return %wide : i64
}

// CHECK-LABEL: @one_product
// CHECK-NOT:   arith.mul
// CHECK:       arith.mului_extended %arg0, %arg1
// CHECK-NOT:   arith.{{mul|add}}
// CHECK:       return
func.func @one_product(%a: i64, %b: i64) -> i128 {
  %x = arith.extui %a : i64 to i128
  %y = arith.extui %b : i64 to i128
  %product = arith.muli %x, %y : i128
  return %product : i128
}

// CHECK-LABEL: @long_products
// CHECK-COUNT-2: call @ropt.multiply.i1024.i64
// CHECK:       func.func private @ropt.multiply.i1024.i64
// CHECK-NOT:   @ropt.multiply.i1024.i64
func.func @long_products(%a: i1024) -> i1024 {
  %square = arith.muli %a, %a : i1024
  %cube = arith.muli %square, %a : i1024
  return %cube : i1024
}

// CHECK: func.func private @ropt.multiply.i8192.i64
func.func @widest_product(%a: i4096) -> i4096 {
  %low, %high = arith.mului_extended %a, %a : i4096
  return %high : i4096
}
