// RUN: ropt --canonicalize %s | FileCheck %s

// The last digit is plainly not below its basis, so it still counts.
// CHECK: arith.constant 4 : index
func.func @constant_digit() -> index {
  %c2 = arith.constant 2 : index
  %number = affine.linearize_index disjoint [%c2, %c2] by (1) : index
  return %number : index
}

// Even a disjoint number may start with a negative digit, so a radix of 1 does not make that 0.
// CHECK: affine.linearize_index disjoint [%arg0, %arg1] by (1, 8)
func.func @negative_digit(%a: index, %b: index) -> index {
  %number = affine.linearize_index disjoint [%a, %b] by (1, 8) : index
  return %number : index
}
