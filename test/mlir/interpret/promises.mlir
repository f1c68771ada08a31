// A pass is not blamed for a run that breaks a promise of an affine op.
// RUN: ropt --check-passes --canonicalize --split-input-file --verify-diagnostics %s

func.func @digits(%a: index, %b: index) -> index {
  // expected-remark @below {{this op breaks a promise that they may rely on, and line 1 of its output was "3\n"}}
  %joined = affine.linearize_index disjoint [%a, %b] by (4, 8) : index
  %split:2 = affine.delinearize_index %joined into (8) : index, index
  return %split#0 : index
}
func.func @main() {
  %two = arith.constant 2 : index
  %eleven = arith.constant 11 : index
  %0 = call @digits(%two, %eleven) : (index, index) -> index
  vector.print %0 : index
  return
}

// -----

func.func @row(%n: index) -> index {
  // expected-remark @below {{this op breaks a promise}}
  %split:2 = affine.delinearize_index %n into (1, 8) : index, index
  return %split#0 : index
}
func.func @main() {
  %eight = arith.constant 8 : index
  %0 = call @row(%eight) : (index) -> index
  vector.print %0 : index
  return
}

// -----

func.func @twice_halved(%n: index) -> index {
  // expected-remark @below {{this op breaks a promise}}
  %twice = affine.apply affine_map<()[n] -> (n * 2)>()[%n]
  %half = affine.apply affine_map<()[n] -> (n floordiv 2)>()[%twice]
  return %half : index
}
func.func @main() {
  %large = arith.constant 0x4000000000000000 : index
  %0 = call @twice_halved(%large) : (index) -> index
  vector.print %0 : index
  return
}

// -----

// Without `@main`, the arguments that keep the promises are compared, so there is no remark.
func.func @digits(%a: index, %b: index) -> (index, index) {
  %joined = affine.linearize_index disjoint [%a, %b] by (4, 8) : index
  %split:2 = affine.delinearize_index %joined into (1, 8) : index, index
  return %split#0, %split#1 : index, index
}
