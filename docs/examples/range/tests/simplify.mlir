// RUN: range-opt --canonicalize %s | FileCheck %s
// RUN: range-opt --check-passes --canonicalize --cse --lower carried.mlir
// RUN: range-opt --mlir-print-op-generic carried.mlir | range-opt | diff - <(range-opt carried.mlir)
// RUN: test "$(range-opt --version)" = 'range-opt 1.0' && range-opt --help | grep 'Usage: range-opt'

// CHECK-LABEL: func.func @folded
// CHECK-NEXT: %[[THREE:.*]] = arith.constant 3 : i32
// CHECK-NEXT: return %[[THREE]]
func.func @folded() -> i32 {
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c6 = arith.constant 6 : i32
  %c9 = arith.constant 9 : i32
  %low = range.make %c1 to %c6 : i32
  %high = range.make %c3 to %c9 : i32
  %both = range.overlap %low, %high : !range.of<i32>
  %start = range.start %both : !range.of<i32>
  %end = range.end %both : !range.of<i32>
  %count = range.count %start to %end : i32
  return %count : i32
}

// CHECK-LABEL: func.func @rebuilt
// CHECK-NEXT: return %arg0
func.func @rebuilt(%range: !range.of<i8>) -> !range.of<i8> {
  %start = range.start %range : !range.of<i8>
  %end = range.end %range : !range.of<i8>
  %copy = range.make %start to %end : i8
  %same = range.overlap %copy, %range : !range.of<i8>
  return %same : !range.of<i8>
}

// CHECK-LABEL: func.func @empty
// CHECK-NEXT: %[[ZERO:.*]] = arith.constant 0 : i8
// CHECK-NEXT: return %[[ZERO]]
func.func @empty(%bound: i8) -> i8 {
  %range = range.make %bound to %bound : i8
  %sum = range.sum %range : !range.of<i8> {
  ^bb0(%i: i8):
    range.yield %i : i8
  }
  return %sum : i8
}
