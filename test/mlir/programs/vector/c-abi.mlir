// C and these functions pass each other vectors, more than there are registers for.
// ONLY: x86_64 aarch64

!ints = vector<4xi32>
!reals = vector<2xf64>

func.func private @weigh(!ints, !reals, !ints, !ints, !ints, !ints, !ints, !ints, f32, !ints, !reals) -> !reals

// CHECK: 9 1 2 3 4 5 6 7 0.5 8.5 2
// CHECK: 10.5 -3
func.func @relay(%a: !ints, %b: !reals, %c: !ints, %d: !ints, %e: !ints, %f: !ints, %g: !ints, %h: !ints,
    %i: f32, %j: !ints, %k: !reals) -> !reals {
  %sum = call @weigh(%j, %k, %a, %c, %d, %e, %f, %g, %i, %h, %b)
      : (!ints, !reals, !ints, !ints, !ints, !ints, !ints, !ints, f32, !ints, !reals) -> !reals
  %all = arith.addf %sum, %b : !reals
  return %all : !reals
}
