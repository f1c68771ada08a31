// RUN: ropt --lower-to-target --target=x86_64 --cpu=x86-64-v3 --stop-after=legalize %s | FileCheck %s
// RUN: ropt --lower-to-target --target=x86_64 --cpu=x86-64-v3 --explain %s -o %t.s 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: ropt --lower-to-target --target=x86_64 --cpu=x86-64-v3 --explain ../programs/vector/loops.mlir -o %t.s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOOPS

// LOOPS-COUNT-2: remark: the loop runs without masks for as long as all lanes are in bounds
// LOOPS: remark: the loop becomes {{[0-9]+}} loops: it carries more vectors than 16 registers hold

// CHECK-LABEL: @three_lanes(
// CHECK: mem.load %{{.*}} -> i32
// CHECK: simd.load_low %{{.*}} bytes 8
// CHECK-COUNT-3: arith.divsi %{{.*}} : i32
// CHECK-NOT: arith.divsi
// WHY: remark: vector<3xi32> becomes vector<4xi32>
// WHY: remark: `arith.divsi` on vector<3xi32> is done lane by lane: the table of x86-64-v3 has no entry for `arith.divsi` on vector<4xi32>
func.func @three_lanes(%in: memref<3xi32>, %a: vector<3xi32>) -> vector<3xi32> {
  %c0 = arith.constant 0 : index
  %b = vector.load %in[%c0] : memref<3xi32>, vector<3xi32>
  %0 = arith.addi %a, %b : vector<3xi32>
  %1 = arith.divsi %a, %0 : vector<3xi32>
  return %1 : vector<3xi32>
}

// A mask goes from its comparison to its blend as it is.
// CHECK-LABEL: @choose(
// CHECK-NEXT: %[[LOW:.*]] = simd.cmpf ult, %arg0, %arg2 : vector<4xf64> -> vector<4xi64>
// CHECK-NEXT: %[[HIGH:.*]] = simd.cmpf ult, %arg1, %arg3
// CHECK-NEXT: simd.blend %[[LOW]], %arg4, %arg6
// CHECK-NEXT: simd.blend %[[HIGH]], %arg5, %arg7
// CHECK-NEXT: return
// WHY: remark: `arith.select` on vector<8xi64> is done register by register: x86-64-v3 has no register class for that type
func.func @choose(%a: vector<8xf64>, %b: vector<8xf64>, %c: vector<8xi64>, %d: vector<8xi64>) -> vector<8xi64> {
  %mask = arith.cmpf ult, %a, %b : vector<8xf64>
  %0 = arith.select %mask, %c, %d : vector<8xi1>, vector<8xi64>
  return %0 : vector<8xi64>
}

// CHECK-LABEL: @squared_distance(
// CHECK: %[[STEP:.*]] = arith.subi %{{.*}} : vector<16xi16>
// CHECK-NEXT: simd.dot_pairs %[[STEP]], %[[STEP]]
// CHECK-NOT: arith.muli
// CHECK: return
func.func @squared_distance(%a: vector<16xi8>, %b: vector<16xi8>) -> i32 {
  %0 = arith.extui %a : vector<16xi8> to vector<16xi32>
  %1 = arith.extui %b : vector<16xi8> to vector<16xi32>
  %2 = arith.subi %0, %1 : vector<16xi32>
  %3 = arith.muli %2, %2 : vector<16xi32>
  %4 = vector.reduction <add>, %3 : vector<16xi32> into i32
  return %4 : i32
}

// CHECK-LABEL: @mean(
// CHECK-NOT: xi32>
// CHECK: arith.mului_extended %{{.*}} : vector<16xi16>
// CHECK-NOT: xi32>
// CHECK: return
func.func @mean(%a: vector<16xi8>, %b: vector<16xi8>) -> vector<16xi8> {
  %nine = arith.constant dense<9> : vector<16xi32>
  %0 = arith.extui %a : vector<16xi8> to vector<16xi32>
  %1 = arith.extui %b : vector<16xi8> to vector<16xi32>
  %2 = arith.addi %0, %1 : vector<16xi32>
  %3 = arith.divui %2, %nine : vector<16xi32>
  %4 = arith.trunci %3 : vector<16xi32> to vector<16xi8>
  return %4 : vector<16xi8>
}

// CHECK-LABEL: @transpose(
// CHECK-COUNT-8: vector.shuffle %{{.*}} [{{0, 4, 1, 5|2, 6, 3, 7}}]
// CHECK-NEXT: return
func.func @transpose(%a: vector<4x4xf32>) -> vector<4x4xf32> {
  %0 = vector.transpose %a, [1, 0] : vector<4x4xf32> to vector<4x4xf32>
  return %0 : vector<4x4xf32>
}
