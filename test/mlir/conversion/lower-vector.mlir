// RUN: ropt --lower %s | FileCheck %s

// CHECK-LABEL: func.func @rows(
// CHECK-SAME: %[[A:.*]]: vector<3xi8>, %[[B:.*]]: vector<3xi8>, %{{.*}}: vector<1xi8>)
// CHECK-NEXT: arith.addi %[[A]], %[[A]] overflow<nsw> : vector<3xi8>
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %[[B]], %[[B]] overflow<nsw> : vector<3xi8>
// CHECK-NEXT: return %[[SUM]]
func.func @rows(%m: vector<2x3xi8>, %z: vector<ui8>) -> vector<3xi8> {
  %0 = arith.addi %m, %m overflow<nsw> : vector<2x3xi8>
  %1 = vector.extract %0[1] : vector<3xi8> from vector<2x3xi8>
  return %1 : vector<3xi8>
}

// CHECK-LABEL: func.func @square(
// CHECK-COUNT-8: vector.shuffle
// CHECK-NEXT: return
func.func @square(%m: vector<4x4xf32>) -> vector<4x4xf32> {
  %0 = vector.transpose %m, [1, 0] : vector<4x4xf32> to vector<4x4xf32>
  return %0 : vector<4x4xf32>
}

// A transfer that is known to stay in bounds needs no mask.
// CHECK-LABEL: func.func @transfers(
// CHECK-NOT: mem.masked_load
// CHECK: mem.load {{.*}} -> vector<4xf32>
// CHECK: arith.cmpi slt, {{.*}} : vector<4xi32>
// CHECK: mem.masked_store
// CHECK-NEXT: return
func.func @transfers(%m: memref<8xf32>, %i: index, %pad: f32) {
  %four = arith.constant 4 : index
  %0 = vector.transfer_read %m[%four], %pad : memref<8xf32>, vector<4xf32>
  vector.transfer_write %0, %m[%i] : vector<4xf32>, memref<8xf32>
  return
}
