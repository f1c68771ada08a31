// Few trips, but each is long.
func.func @doubled(%x: i32) {
  %ones = arith.constant dense<1> : vector<100000xi32>
  %last = affine.for %i = 0 to 1000 iter_args(%sum = %ones) -> vector<100000xi32> {
    %next = arith.addi %sum, %sum : vector<100000xi32>
    affine.yield %next : vector<100000xi32>
  }
  return
}
