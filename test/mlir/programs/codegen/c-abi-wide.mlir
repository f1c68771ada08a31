// `i128` is C's `__int128`, in registers and on the stack, in both directions.

func.func private @weigh(i64, i128, i64, i64, i64, i128, i64, i64, i64, i128) -> i128

// CHECK: 2:4 -7:9 13:0 1 4 5 6 9 10 11
// CHECK: -4:0 done
func.func @relay(%a: i64, %b: i128, %c: i64, %more: i64, %most: i64, %d: i128, %e: i64, %last: i64,
    %after: i64, %f: i128) -> i128 {
  %one = arith.constant 1 : i128
  %b2 = arith.addi %b, %one : i128
  %d2 = arith.addi %d, %one : i128
  %f2 = arith.addi %f, %one : i128
  %weight = call @weigh(%a, %b2, %c, %more, %most, %d2, %e, %last, %after, %f2)
      : (i64, i128, i64, i64, i64, i128, i64, i64, i64, i128) -> i128
  %result = arith.addi %weight, %one : i128
  return %result : i128
}
