func.func @squares(%range: !range.of<i32>) -> i32 {
  %sum = range.sum %range : !range.of<i32> {
  ^bb0(%i: i32):
    %square = arith.muli %i, %i : i32
    range.yield %square : i32
  }
  return %sum : i32
}

func.func @main() {
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c6 = arith.constant 6 : i32
  %c9 = arith.constant 9 : i32
  %low = range.make %c1 to %c6 : i32
  %high = range.make %c3 to %c9 : i32
  %both = range.overlap %low, %high : !range.of<i32>
  %sum = call @squares(%both) : (!range.of<i32>) -> i32
  // CHECK: 50
  vector.print %sum : i32
  return
}
