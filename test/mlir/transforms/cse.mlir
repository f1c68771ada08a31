// RUN: ropt --check-passes --cse %s | FileCheck %s

// CHECK-LABEL: @common_flags
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %arg0, %arg1 overflow<nsw> : i8
// CHECK-NEXT: return %[[SUM]], %[[SUM]]
func.func @common_flags(%x: i8, %y: i8) -> (i8, i8) {
  %a = arith.addi %x, %y overflow<nsw, nuw> : i8
  %b = arith.addi %y, %x overflow<nsw> : i8
  return %a, %b : i8, i8
}

// CHECK-LABEL: @reads
// CHECK-NEXT: %[[OLD:.*]] = memref.load
// CHECK-NEXT: memref.store
// CHECK-NEXT: %[[NEW:.*]] = memref.load
// CHECK-NEXT: return %[[OLD]], %[[OLD]], %[[NEW]]
func.func @reads(%m: memref<i32>, %x: i32) -> (i32, i32, i32) {
  %a = memref.load %m[] : memref<i32>
  %b = memref.load %m[] : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %c = memref.load %m[] : memref<i32>
  return %a, %b, %c : i32, i32, i32
}

// CHECK-LABEL: @regions
// CHECK: %[[FIRST:.*]] = scf.if
// CHECK: %[[OTHER:.*]] = scf.if
// CHECK: return %[[FIRST]], %[[FIRST]], %[[OTHER]]
func.func @regions(%c: i1, %x: i32, %y: i32) -> (i32, i32, i32) {
  %a = scf.if %c -> i32 { %p = arith.muli %x, %x : i32 scf.yield %p : i32 } else { scf.yield %x : i32 }
  %b = scf.if %c -> i32 { %p = arith.muli %x, %x : i32 scf.yield %p : i32 } else { scf.yield %x : i32 }
  %d = scf.if %c -> i32 { %p = arith.muli %x, %x : i32 scf.yield %p : i32 } else { scf.yield %y : i32 }
  return %a, %b, %d : i32, i32, i32
}

// CHECK-LABEL: @masked
// CHECK-NEXT: vector.reduction
// CHECK-NEXT: vector.mask {{.*}} vector.reduction
func.func @masked(%mask: vector<2xi1>, %v: vector<2xi32>) -> (i32, i32) {
  %all = vector.reduction <add>, %v : vector<2xi32> into i32
  %some = vector.mask %mask { vector.reduction <add>, %v : vector<2xi32> into i32 } : vector<2xi1> -> i32
  return %all, %some : i32, i32
}
