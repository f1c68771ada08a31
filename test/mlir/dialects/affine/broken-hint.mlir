// RUN: ropt --canonicalize %s | FileCheck %s

// The last digit is plainly not below its basis, so it still counts.
// CHECK: arith.constant 4 : index
func.func @constant_digit() -> index {
  %c2 = arith.constant 2 : index
  %number = affine.linearize_index disjoint [%c2, %c2] by (1) : index
  return %number : index
}
