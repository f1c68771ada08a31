// RUN: placeholder-opt --hide %s | placeholder-opt | FileCheck %s
// RUN: placeholder-opt --hide --lower-to-target --target=x86_64 -O0 %s \
// RUN:   | FileCheck %s --check-prefix=ASSEMBLY --implicit-check-not=div --implicit-check-not=mul
// RUN: placeholder-opt --hide --lower-to-target --target=riscv64 %s | FileCheck %s --check-prefix=RISCV
// RUN: placeholder-opt --hide --check-passes loop.mlir -o /dev/null
// RUN: sed 's/"second"/".abort"/' %s | not placeholder-opt --hide 2>&1 | FileCheck %s --check-prefix=NAME

// A value flows in once, also if only a nested op uses it, and out only if something outside uses it.
// CHECK: scf.for %[[I:[^ ]*]] =
// CHECK-NEXT: %[[OUT:.*]]:2 = hole.placeholder "first"(%[[I]], %arg1, %arg2) : (i64, i64, i1) -> (i64, i64) {
// CHECK-NEXT: ^bb0(%[[A:.*]]: i64, %[[B:.*]]: i64, %[[C:.*]]: i1):
// CHECK-NEXT: %[[SQUARE:.*]] = arith.muli %[[A]], %[[A]]
// CHECK-NEXT: %[[INNER:.*]] = arith.divsi %[[SQUARE]], %[[B]]
// CHECK-NEXT: %[[CHOSEN:.*]] = scf.if %[[C]]
// CHECK-NEXT: scf.yield %[[INNER]]
// CHECK-NEXT: else
// CHECK-NEXT: scf.yield %[[B]]
// CHECK: hole.yield %[[SQUARE]], %[[CHOSEN]]
// CHECK: hole.placeholder "second"(%[[OUT]]#1, %arg3) : (i64, memref<i64>) -> () {
// CHECK: scf.yield %[[OUT]]#0

// ASSEMBLY: first %{{r[a-z0-9]+}}, %{{r[a-z0-9]+}}, %
// ASSEMBLY: second %

// RISCV: first {{[a-z][0-9]+}}, {{[a-z][0-9]+}},

// NAME: error: `hole.placeholder` needs a marker of letters

func.func @flows(%count: i64, %divisor: i64, %flag: i1, %cell: memref<i64>) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %last = scf.for %i = %zero to %count step %one iter_args(%before = %zero) -> i64 : i64 {
    %square = arith.muli %i, %i {hole.marker = "first"} : i64
    %inner = arith.divsi %square, %divisor {hole.marker = "first"} : i64
    %chosen = scf.if %flag -> i64 {
      scf.yield %inner : i64
    } else {
      scf.yield %divisor : i64
    } {hole.marker = "first"}
    memref.store %chosen, %cell[] {hole.marker = "second"} : memref<i64>
    scf.yield %square : i64
  }
  return %last : i64
}
