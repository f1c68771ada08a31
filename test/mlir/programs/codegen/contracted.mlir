// The products are exact, so a target that fuses them prints the same as one that does not.
func.func @fused(%a: f64, %b: f64, %c: f64) {
  %0 = arith.mulf %a, %b fastmath<contract> : f64
  %sum = arith.addf %c, %0 fastmath<contract> : f64
  %1 = arith.mulf %a, %c fastmath<contract> : f64
  %less = arith.subf %1, %b fastmath<contract> : f64
  %2 = arith.mulf %b, %c fastmath<contract> : f64
  %from = arith.subf %a, %2 fastmath<contract> : f64
  // CHECK: 22
  // CHECK-NEXT: 16
  // CHECK-NEXT: -32
  vector.print %sum : f64
  vector.print %less : f64
  vector.print %from : f64
  return
}

// Only the product may be fused, so it is rounded, and its last bit is lost.
func.func @apart(%a: f32, %c: f32) {
  %square = arith.mulf %a, %a fastmath<contract> : f32
  %rest = arith.subf %square, %c : f32
  // CHECK-NEXT: 0
  vector.print %rest : f32
  return
}

func.func @main() {
  %a = arith.constant 3.0 : f64
  %b = arith.constant 5.0 : f64
  %c = arith.constant 7.0 : f64
  call @fused(%a, %b, %c) : (f64, f64, f64) -> ()
  %odd = arith.constant 4097.0 : f32
  %rounded = arith.constant 16785408.0 : f32
  call @apart(%odd, %rounded) : (f32, f32) -> ()
  return
}
