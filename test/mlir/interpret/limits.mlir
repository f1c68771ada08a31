// RUN: ropt --interpret --split-input-file --verify-diagnostics %s
// RUN: ropt --canonicalize --split-input-file %s | FileCheck %s
// RUN: ropt --check-passes --cse %S/inputs/long-vector.mlir 2>&1 | FileCheck %s --check-prefix=FUEL
// FUEL: remark: the pass `cse` and those after it are not checked: no function can be run

// CHECK-LABEL: @main
// CHECK: arith.constant 8191 : i8192
func.func @main() {
  %one = arith.constant 1 : i8192
  %zeros = math.ctlz %one : i8192
  vector.print %zeros : i8192
  return
}

// -----

// CHECK-LABEL: @main
// CHECK: math.ipowi
func.func @main() {
  %byte = arith.constant 3 : i8
  // expected-error @below {{cannot interpret: `arith.extui` has an integer past the limit of 8192 bits}}
  %three = arith.extui %byte : i8 to i16777215
  %ones = arith.constant -1 : i16777215
  %large = arith.shrui %ones, %three : i16777215
  %power = math.ipowi %three, %large : i16777215
  vector.print %power : i16777215
  return
}

// -----

// Whether the flag would still hold is not worked out.
// CHECK-LABEL: @scaled
// CHECK-NOT: overflow
func.func @scaled(%x: i16777215) -> i16777215 {
  %factor = arith.constant -3 : i16777215
  %once = arith.muli %x, %factor overflow<nsw, nuw> : i16777215
  %twice = arith.muli %once, %factor overflow<nsw, nuw> : i16777215
  return %twice : i16777215
}
func.func @main() { return }
