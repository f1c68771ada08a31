// Forms that have a selection rule of their own on some target. Nothing is inlined, so nothing is folded.

func.func @negated_product(%a: f64, %b: f64, %c: f64) -> f64 attributes {no_inline} {
  %minus = arith.negf %a : f64
  %r = math.fma %minus, %b, %c : f64
  return %r : f64
}

func.func @sign(%x: i32) attributes {no_inline} {
  %zero = arith.constant 0 : i32
  %is_negative = arith.cmpi slt, %x, %zero : i32
  scf.if %is_negative {
    vector.print %x : i32
  }
  return
}

func.func @lanes(%x: vector<4xf32>, %n: vector<4xi32>, %factor: f32) attributes {no_inline} {
  %rounded = math.round %x : vector<4xf32>
  vector.print %rounded : vector<4xf32>
  %zeros = arith.constant dense<0> : vector<4xi32>
  %negated = arith.subi %zeros, %n : vector<4xi32>
  vector.print %negated : vector<4xi32>
  %factors = vector.broadcast %factor : f32 to vector<4xf32>
  %scaled = arith.mulf %x, %factors : vector<4xf32>
  vector.print %scaled : vector<4xf32>
  return
}

func.func @main() {
  %two = arith.constant 2.0 : f64
  %ten = arith.constant 10.0 : f64
  %six = call @negated_product(%two, %two, %ten) : (f64, f64, f64) -> f64
  // CHECK: 6
  vector.print %six : f64
  %low = arith.constant -3 : i32
  %high = arith.constant 3 : i32
  call @sign(%high) : (i32) -> ()
  // CHECK-NEXT: -3
  call @sign(%low) : (i32) -> ()
  %x = arith.constant dense<[0.5, -1.5, 2.25, 2.5]> : vector<4xf32>
  %n = arith.constant dense<[1, -2, 0, 7]> : vector<4xi32>
  %four = arith.constant 4.0 : f32
  // CHECK-NEXT: ( 1, -2, 2, 3 )
  // CHECK-NEXT: ( -1, 2, 0, -7 )
  // CHECK-NEXT: ( 2, -6, 9, 10 )
  call @lanes(%x, %n, %four) : (vector<4xf32>, vector<4xi32>, f32) -> ()
  return
}
