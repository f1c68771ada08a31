// RUN: ropt --mlir-print-debuginfo --mlir-print-local-scope %s | FileCheck %s

// The op in a mask is written without its location.
// CHECK: vector<4xf32> into f32 } : vector<4xi1> -> f32 loc("outer")
func.func @sum(%lanes: vector<4xf32>, %mask: vector<4xi1>) -> f32 {
  %sum = vector.mask %mask { vector.reduction <add>, %lanes : vector<4xf32> into f32 loc("inner") }
    : vector<4xi1> -> f32 loc("outer")
  return %sum : f32
}
