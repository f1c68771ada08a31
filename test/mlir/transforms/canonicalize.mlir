// RUN: ropt --allow-unregistered-dialect --split-input-file --canonicalize %s | FileCheck %s --check-prefixes=CHECK,APART
// RUN: ropt --allow-unregistered-dialect --split-input-file --canonicalize=region-simplify=aggressive %s \
// RUN:   | FileCheck %s --check-prefixes=CHECK,MERGED
// RUN: not ropt --canonicalize=region-simplify=much %s 2>&1 | FileCheck %s --check-prefix=OPTION

// OPTION: `region-simplify` of `canonicalize` cannot be `much`

// CHECK-LABEL: @equal_blocks
// APART: cf.cond_br
// APART-COUNT-2: "other.work"
// MERGED-NEXT: "other.work"
// MERGED-NEXT: return
func.func @equal_blocks(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  %a = "other.work"(%x) : (i32) -> i32
  return %a : i32
^right:
  %b = "other.work"(%x) : (i32) -> i32
  return %b : i32
}

// Constants gather at the start, but do not leave an op that may be isolated.
// CHECK-LABEL: @constants
// CHECK-NEXT: %[[SEVEN:.*]] = arith.constant 7
// CHECK-NEXT: scf.if
// CHECK-NEXT: "other.use"(%[[SEVEN]], %[[SEVEN]])
// CHECK: "other.region"
// CHECK-NEXT: arith.constant 7
func.func @constants(%c: i1) {
  scf.if %c {
    %a = arith.constant 7 : i32
    %b = arith.constant 7 : i32
    "other.use"(%a, %b) : (i32, i32) -> ()
  }
  "other.region"() ({
    %a = arith.constant 7 : i32
    "other.use"(%a) : (i32) -> ()
  }) : () -> ()
  return
}

// CHECK-LABEL: @casts_cancel
// CHECK-NEXT: return %arg0
func.func @casts_cancel(%x: i64) -> i64 {
  %halves:2 = builtin.unrealized_conversion_cast %x : i64 to i32, i32
  %whole = builtin.unrealized_conversion_cast %halves#0, %halves#1 : i32, i32 to i64
  return %whole : i64
}

// -----

// In a graph region a value may depend on itself.
// CHECK: %[[OWN:.*]] = arith.addi %[[OWN]], %c0_i32
%zero = arith.constant 0 : i32
%own = arith.addi %own, %zero : i32
"other.use"(%own) : (i32) -> ()

// -----

// A name means the global of the nearest module.
// CHECK-LABEL: @reads_inner
// CHECK-NEXT: arith.constant 2
memref.global constant @table : memref<i32> = dense<1>
module @inner {
  memref.global constant @table : memref<i32> = dense<2>
  func.func @reads_inner() -> i32 {
    %table = memref.get_global @table : memref<i32>
    %x = memref.load %table[] : memref<i32>
    return %x : i32
  }
}
