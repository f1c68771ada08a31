// Small functions are compiled together, and each must still get stack memory of its own.
// RUN: ropt --lower-to-target --target=x86_64 --stop-after=legalize --verify-each %s | FileCheck %s

// CHECK-LABEL: @first
// CHECK: mem.alloca
func.func @first(%m: memref<64xf32>, %at: index) -> f32 {
  %c0 = arith.constant 0 : index
  %row = vector.load %m[%c0] : memref<64xf32>, vector<64xf32>
  %twice = arith.addf %row, %row : vector<64xf32>
  %lane = vector.extract %twice[%at] : f32 from vector<64xf32>
  return %lane : f32
}

// CHECK-LABEL: @second
// CHECK: mem.alloca
func.func @second(%m: memref<64xf32>, %at: index) -> f32 {
  %c0 = arith.constant 0 : index
  %row = vector.load %m[%c0] : memref<64xf32>, vector<64xf32>
  %twice = arith.addf %row, %row : vector<64xf32>
  %lane = vector.extract %twice[%at] : f32 from vector<64xf32>
  return %lane : f32
}
