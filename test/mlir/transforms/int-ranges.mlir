// RUN: ropt --check-passes --int-range-optimizations %s | FileCheck %s

// CHECK-LABEL: @counters
// CHECK: affine.for %[[I:.*]] = 0 to 4
// CHECK: %[[AT:.*]] = affine.apply
// CHECK-NEXT: %[[TRUE:.*]] = arith.constant true
// CHECK-NEXT: memref.store %[[TRUE]], %{{.*}}[%[[AT]]]
func.func @counters(%flags: memref<16xi1>, %n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %four = arith.constant 4 : index
  %size = arith.constant 16 : index
  %end = arith.minui %n, %four : index
  affine.for %i = 0 to 4 {
    scf.for %j = %zero to %end step %one {
      %at = affine.apply affine_map<(i) -> (i * 5)>(%i)
      %fits = arith.cmpi ult, %j, %four : index
      %wrapped = arith.remui %at, %size : index
      memref.store %fits, %flags[%wrapped] : memref<16xi1>
    }
  }
  return
}

// A count that only grows stays positive if it promises not to wrap.
// CHECK-LABEL: @wrapping
// CHECK: %[[TRUE:.*]] = arith.constant true
// CHECK: %[[UNKNOWN:.*]] = arith.cmpi
// CHECK: return %[[TRUE]], %[[UNKNOWN]]
func.func @wrapping(%n: index) -> (i1, i1) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %r:2 = affine.for %i = 0 to %n iter_args(%a = %zero, %b = %zero) -> (i8, i8) {
    %c = arith.addi %a, %one overflow<nsw> : i8
    %d = arith.addi %b, %one : i8
    affine.yield %c, %d : i8, i8
  }
  %first = arith.cmpi sge, %r#0, %zero : i8
  %second = arith.cmpi sge, %r#1, %zero : i8
  return %first, %second : i1, i1
}

// Without a target, `index` may have 32 bits, where the product wraps to 0.
// CHECK-LABEL: @either_width
// CHECK: index.cmp
func.func @either_width() -> i1 {
  %zero = index.constant 0
  %big = index.constant 65536
  %square = index.mul %big, %big
  %is_zero = index.cmp eq(%square, %zero)
  return %is_zero : i1
}
