// Every form of `vector.print` that takes no vector.
func.func @main() {
  %v0 = arith.constant true
  // CHECK: 1
  vector.print %v0 : i1
  %v1 = arith.constant 200 : i8
  // CHECK: -56
  vector.print %v1 : i8
  %v2 = arith.constant -300 : i16
  // CHECK: -300
  vector.print %v2 : i16
  %v3 = arith.constant -70000 : i32
  // CHECK: -70000
  vector.print %v3 : i32
  %v4 = arith.constant -9223372036854775808 : i64
  // CHECK: -9223372036854775808
  vector.print %v4 : i64
  %v5 = arith.constant -1 : index
  // CHECK: 18446744073709551615
  vector.print %v5 : index
  %v6 = arith.constant 0.1 : f32
  // CHECK: 0.1
  vector.print %v6 : f32
  %v7 = arith.constant 1234567.0 : f64
  // CHECK: 1.23457e+06
  vector.print %v7 : f64
  %v8 = arith.constant -0.0 : f64
  // CHECK: -0
  vector.print %v8 : f64
  %v9 = arith.constant 0xFF800000 : f32
  // CHECK: -inf
  vector.print %v9 : f32
  %v10 = arith.constant 0x7FF8000000000000 : f64
  // CHECK: nan
  vector.print %v10 : f64
  %v11 = arith.constant 0xFFF8000000000000 : f64
  // CHECK: -nan
  vector.print %v11 : f64

  // CHECK: ( -56, 0.1 )100%d "sure" \ é
  vector.print punctuation <open>
  vector.print %v1 : i8 punctuation <comma>
  vector.print %v6 : f32 punctuation <no_punctuation>
  vector.print punctuation <close>
  vector.print str "100%d \"sure\" \\ é"
  vector.print str ""
  vector.print punctuation <newline>
  return
}
