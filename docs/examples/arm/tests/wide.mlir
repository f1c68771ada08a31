// The target has no rule for any op on `i64`.
func.func @factorial(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  %end = arith.addi %n, %one : i64
  %product = scf.for %i = %one to %end step %one iter_args(%so_far = %one) -> i64 : i64 {
    %next = arith.muli %so_far, %i : i64
    scf.yield %next : i64
  }
  return %product : i64
}

func.func @show(%a: i64, %b: i64) {
  %quotient = arith.divsi %a, %b : i64
  %remainder = arith.remsi %a, %b : i64
  %difference = arith.subi %b, %a : i64
  %count = arith.constant 37 : i64
  %shifted = arith.shrsi %difference, %count : i64
  %zeros = math.ctlz %b : i64
  %least = arith.minui %a, %difference : i64
  // CHECK: -2432894709492
  // CHECK-NEXT: 511524
  // CHECK-NEXT: -17701692
  // CHECK-NEXT: 0
  // CHECK-NEXT: 2432902008176640000
  vector.print %quotient : i64
  vector.print %remainder : i64
  vector.print %shifted : i64
  vector.print %zeros : i64
  vector.print %least : i64
  return
}

func.func @main() {
  %twenty = arith.constant 20 : i64
  %divisor = arith.constant -1000003 : i64
  %product = call @factorial(%twenty) : (i64) -> i64
  call @show(%product, %divisor) : (i64, i64) -> ()
  return
}
