func.func @total(%count: i64, %scale: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %total = scf.for %i = %zero to %count step %one iter_args(%sum = %zero) -> i64 : i64 {
    %square = arith.muli %i, %i {hole.marker = "scaled_square"} : i64
    %scaled = arith.muli %square, %scale {hole.marker = "scaled_square"} : i64
    %next = arith.addi %sum, %scaled : i64
    scf.yield %next : i64
  }
  return %total : i64
}

func.func @main() {
  %count = arith.constant 4 : i64
  %scale = arith.constant 3 : i64
  %total = call @total(%count, %scale) : (i64, i64) -> i64
  // CHECK: 42
  vector.print %total : i64
  return
}
