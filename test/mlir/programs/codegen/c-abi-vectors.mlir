// Vectors of 16 bytes are passed as C passes them, and all their lanes outlast a call.
// ONLY: x86_64 aarch64

!four = vector<4xf32>

func.func private @weigh(!four, !four, !four, !four, !four, !four, !four, f64, f32, !four) -> !four

// CHECK: 1 8 31 5 11 44
// CHECK: 18 36 54 72
func.func @relay(%a: !four, %b: !four, %c: !four, %d: !four, %e: !four, %f: !four, %g: !four, %h: f64,
    %i: f32, %j: !four) -> !four {
  %j2 = arith.addf %j, %a : !four
  %weight = call @weigh(%a, %b, %c, %d, %e, %f, %g, %h, %i, %j2)
      : (!four, !four, !four, !four, !four, !four, !four, f64, f32, !four) -> !four
  %more = arith.addf %weight, %j2 : !four
  %result = arith.addf %more, %g : !four
  return %result : !four
}
